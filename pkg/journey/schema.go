package journey

import "encoding/json"

// schema is the part of JSON Schema, draft 7, that describes the format.
type schema struct {
	Dialect     string            `json:"$schema,omitempty"`
	Ref         string            `json:"$ref,omitempty"`
	Title       string            `json:"title,omitempty"`
	Description string            `json:"description,omitempty"`
	Type        any               `json:"type,omitempty"` // a name or a list of names
	Enum        []any             `json:"enum,omitempty"`
	Examples    []any             `json:"examples,omitempty"`
	Minimum     *float64          `json:"minimum,omitempty"`
	Items       *schema           `json:"items,omitempty"`
	Required    []string          `json:"required,omitempty"`
	Properties  map[string]schema `json:"properties,omitempty"`
	Patterns    map[string]schema `json:"patternProperties,omitempty"`
	Additional  any               `json:"additionalProperties,omitempty"` // a schema, or false
	Definitions map[string]schema `json:"definitions,omitempty"`
}

// Schema returns the JSON Schema of a journey. It describes the plain spelling
// of each value; [Parse] reads others too.
func Schema() []byte {
	root := journeyKeys().schema("A customer journey: who enters, what they receive, and when they leave.")
	root.Dialect, root.Title, root.Required = "http://json-schema.org/draft-07/schema#", "Journey", []string{"id", "steps"}
	step := stepKeys().schema("One thing that happens to a person.")
	step.Required = []string{"type"}
	root.Definitions = map[string]schema{
		"step":   step,
		"filter": filterKeys().schema("A condition on a person."),
		"exit":   exitKeys().schema("A way out of the journey."),
	}
	text, _ := json.MarshalIndent(root, "", "  ") // plain data always encodes
	return append(text, '\n')
}

func (ks keys[T]) schema(doc string) schema {
	s := schema{Description: doc, Type: "object", Properties: map[string]schema{}, Patterns: map[string]schema{"^x-": {}}, Additional: false}
	for _, k := range ks {
		s.Properties[k.name] = k.schema
	}
	return s
}

func anys[T any](items []T) []any {
	boxed := make([]any, len(items))
	for i, item := range items {
		boxed[i] = item
	}
	return boxed
}
