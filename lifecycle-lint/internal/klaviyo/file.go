package klaviyo

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"net/url"
	"slices"

	"example.com/lifecycle/pkg/yamldoc"
)

const (
	fileVersion  = 1
	maxFileBytes = yamldoc.MaxBytes
	removed      = "(removed by lifecycle-lint pull)"
)

// flowFile is the API's reply for one flow, less the dates and links that change
// when the flow does not, plus the names of what it refers to.
type flowFile struct {
	Meta struct {
		Version int               `json:"lifecycle_lint_version"`
		Names   map[string]string `json:"names"`
	} `json:"meta"`
	Data struct {
		Type       string `json:"type"`
		ID         string `json:"id"`
		Attributes struct {
			Name        string `json:"name"`
			Status      string `json:"status"`
			Archived    bool   `json:"archived"`
			TriggerType string `json:"trigger_type"`
			// Kept whole, with whatever Klaviyo adds to it. A map is written in key order.
			Definition map[string]any `json:"definition"`
		} `json:"attributes"`
	} `json:"data"`
}

// render gives the same bytes for the same flow.
func (f *flowFile) render(names map[string]string) ([]byte, error) {
	definition := f.Data.Attributes.Definition
	if definition == nil {
		return nil, errNoDefinition
	}
	actions, _ := definition["actions"].([]any)
	slices.SortStableFunc(actions, func(a, b any) int {
		x, y := fmt.Sprint(member(a, "id")), fmt.Sprint(member(b, "id"))
		return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
	})
	for _, action := range actions {
		if message, ok := member(member(action, "data"), "message").(map[string]any); ok && member(action, "type") == "send-webhook" {
			removeSecrets(message)
		}
	}
	f.Meta.Version, f.Meta.Names = fileVersion, map[string]string{}
	f.collectNames(definition, names)

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	err := encoder.Encode(f)
	return text.Bytes(), err
}

func member(object any, key string) any {
	members, _ := object.(map[string]any)
	return members[key]
}

// removeSecrets keeps only a webhook's host. These files get committed, and
// keys travel in the path, the headers and the body.
func removeSecrets(webhook map[string]any) {
	address, _ := webhook["url"].(string)
	if webhook["url"] = removed; address != "" {
		if parsed, err := url.Parse(address); err == nil && parsed.Host != "" {
			webhook["url"] = parsed.Scheme + "://" + parsed.Host + "/" + removed
		}
	}
	headers, _ := webhook["headers"].(map[string]any)
	for name := range headers {
		headers[name] = removed
	}
	if webhook["body"] != nil {
		webhook["body"] = removed
	}
}

// collectNames takes only the names that this flow uses, so that a new list
// elsewhere in the account changes no file.
func (f *flowFile) collectNames(v any, names map[string]string) {
	switch v := v.(type) {
	case string:
		if name := names[v]; name != "" {
			f.Meta.Names[v] = name
		}
	case []any:
		for _, item := range v {
			f.collectNames(item, names)
		}
	case map[string]any:
		for _, item := range v {
			f.collectNames(item, names)
		}
	}
}
