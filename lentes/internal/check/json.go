package check

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"example.com/lifecycle/pkg/yamldoc"
)

var validJSON = Kind{
	Name: "json_valido",
	Doc:  "The text is one JSON value and fits the schema. A code fence around it fails unless accepted, since a program reading the output would fail too.",
	Options: []Option{
		{"schema", "object", "a JSON Schema (2020-12 or draft 7), written in YAML or JSON; `format` is not enforced"},
		{"aceita_cerca", "boolean", "accept a Markdown code fence around the JSON"},
	},
	Example: Example{
		Options: "schema: {type: object, required: [nome]}",
		Pass:    Subject{Output: `{"nome": "inativos_60d"}`}, Fail: Subject{Output: `{"name": "inativos_60d"}`},
	},
	build: func(node *yamldoc.Node) (test, error) {
		var options struct {
			Schema      *yamldoc.Node `yaml:"schema"`
			AcceptFence bool          `yaml:"aceita_cerca"`
		}
		if err := node.Decode(&options); err != nil {
			return nil, err
		}
		schema, err := readSchema(options.Schema)
		if err != nil {
			return nil, options.Schema.Pos.Errorf("schema inválido: %s", "invalid schema: %s", err)
		}
		return func(s Subject) Result { return checkJSON(s.Output, schema, options.AcceptFence) }, nil
	},
}

func checkJSON(output string, schema *jsonschema.Resolved, acceptFence bool) Result {
	body, fenced := Unfence(output)
	if fenced && !acceptFence {
		return failed("o JSON veio numa cerca de código: %q", "the JSON is inside a code fence: %q", Excerpt(output))
	}
	var value any
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		return failed("%q não é JSON: %s", "%q is not JSON: %s", Excerpt(body), err)
	}
	if err := schema.Validate(value); err != nil {
		return failed("%q não segue o schema: %s", "%q does not fit the schema: %s", Excerpt(body), strings.TrimPrefix(err.Error(), "validating root: "))
	}
	return passed
}

func readSchema(node *yamldoc.Node) (*jsonschema.Resolved, error) {
	var schema jsonschema.Schema
	if !node.IsNull() {
		text := []byte(node.Text) // a schema pasted as JSON text
		if node.Kind == yamldoc.Map {
			text, _ = json.Marshal(node.Any()) // which holds only JSON's own types
		}
		if err := json.Unmarshal(text, &schema); err != nil {
			return nil, err
		}
	}
	if err := checkKeywords(&schema); err != nil {
		return nil, err
	}
	return schema.Resolve(nil)
}

// checkKeywords refuses what JSON Schema would ignore: a mistyped "required" checks nothing.
func checkKeywords(schema *jsonschema.Schema) error {
	if schema == nil {
		return nil
	}
	for _, keyword := range slices.Sorted(maps.Keys(schema.Extra)) {
		if !strings.HasPrefix(keyword, "x-") {
			return fmt.Errorf("unknown keyword %q", keyword)
		}
	}
	for _, inner := range slices.Concat(
		[]*jsonschema.Schema{schema.Items, schema.AdditionalProperties, schema.Contains, schema.Not, schema.If, schema.Then, schema.Else},
		schema.AllOf, schema.AnyOf, schema.OneOf, schema.PrefixItems,
		slices.Collect(maps.Values(schema.Properties)), slices.Collect(maps.Values(schema.Defs)), slices.Collect(maps.Values(schema.Definitions)),
	) {
		if err := checkKeywords(inner); err != nil {
			return err
		}
	}
	return nil
}
