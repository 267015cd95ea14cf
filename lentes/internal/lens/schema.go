package lens

import (
	_ "embed"
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"

	"example.com/lifecycle/lentes/internal/check"
)

//go:embed schema.json
var schemaWithoutChecks []byte

// Schema returns the JSON Schema of a lens file, for editors.
func Schema() (*jsonschema.Schema, error) {
	var schema jsonschema.Schema
	if err := json.Unmarshal(schemaWithoutChecks, &schema); err != nil {
		return nil, err
	}
	checks, names := schema.Defs["check"], &jsonschema.Schema{}
	for _, kind := range check.Kinds {
		properties := map[string]*jsonschema.Schema{
			"nome":    {Enum: []any{kind.Name}, Description: kind.Doc},
			"familia": {Enum: []any{string(Code)}},
			"id":      {Type: "string", Description: "A name of your own for this check."},
			"campo":   {Type: "string", Description: `Aims the check at a "NAME: value" line or a JSON field.`},
		}
		for _, option := range kind.Options {
			properties[option.Name] = &jsonschema.Schema{Type: option.Type, Description: option.Doc}
		}
		names.Enum = append(names.Enum, kind.Name)
		checks.AnyOf = append(checks.AnyOf, &jsonschema.Schema{
			Type: "object", Required: []string{"nome"}, Properties: properties,
			AdditionalProperties: &jsonschema.Schema{Not: &jsonschema.Schema{}},
		})
	}
	checks.AnyOf = append(checks.AnyOf, names)
	return &schema, nil
}
