package check

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/textfile"
)

// Field returns every value that an output gives for a name: a JSON field, by a
// dotted path, or else its "name: value" lines.
func Field(output, name string) []string {
	body, _ := Unfence(output)
	if isJSON(body) {
		return jsonField(json.RawMessage(body), strings.Split(name, "."))
	}
	var values []string
	lines := strings.Split(body, "\n")
	for i, line := range lines {
		label, value, ok := cutLabel(line)
		if !ok || !sameLabel(label, name) {
			continue
		}
		if value == "" {
			value = blockBelow(lines[i+1:])
		}
		values = append(values, value)
	}
	return values
}

// Unfence returns the text inside a Markdown code fence that wraps all of it.
func Unfence(text string) (body string, fenced bool) {
	text = strings.TrimSpace(text)
	opening, rest, _ := strings.Cut(text, "\n")
	body, closed := strings.CutSuffix(rest, "```")
	if !strings.HasPrefix(opening, "```") || !closed || strings.Contains(strings.Trim(opening, "` \r"), " ") {
		return text, false
	}
	return strings.TrimSpace(body), true
}

func isJSON(text string) bool {
	return text != "" && (text[0] == '{' || text[0] == '[') && json.Valid([]byte(text))
}

// jsonField follows a path. A name applied to an array is applied to each item,
// and an item that lacks it gives a blank, which no check passes.
func jsonField(value json.RawMessage, path []string) []string {
	if len(path) == 0 {
		var text string
		if json.Unmarshal(value, &text) == nil {
			return []string{text}
		}
		return []string{string(value)}
	}
	var object map[string]json.RawMessage
	if json.Unmarshal(value, &object) == nil && object[path[0]] != nil {
		return jsonField(object[path[0]], path[1:])
	}
	var items []json.RawMessage
	_ = json.Unmarshal(value, &items) // anything else has no items
	if i, err := strconv.Atoi(path[0]); err == nil && i >= 0 && i < len(items) {
		return jsonField(items[i], path[1:])
	}
	var values []string
	for _, item := range items {
		found := jsonField(item, path)
		if len(found) == 0 {
			found = []string{""}
		}
		values = append(values, found...)
	}
	return values
}

// prose returns an output's words without JSON's own quotes and escapes, one value a line.
func prose(output string) string {
	body, _ := Unfence(output)
	if !isJSON(body) {
		return output
	}
	var document any
	decoder := json.NewDecoder(strings.NewReader(body))
	decoder.UseNumber()
	if decoder.Decode(&document) != nil {
		return output
	}
	return strings.Join(leaves(nil, document), "\n\n")
}

func leaves(found []string, value any) []string {
	switch value := value.(type) {
	case string:
		found = append(found, value)
	case json.Number:
		found = append(found, value.String())
	case []any:
		for i, item := range value {
			if object, ok := item.(map[string]any); ok { // {"ordem": 1} is list numbering
				maps.DeleteFunc(object, func(key string, field any) bool {
					return field == json.Number(strconv.Itoa(i+1)) && wordSet(" id n numero number ordem order rank posicao position prioridade priority index ").has(key)
				})
			}
			found = leaves(found, item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			found = leaves(found, value[key])
		}
	}
	return found
}

// cutLabel reads "name: value" through the Markdown that models put around it.
func cutLabel(line string) (label, value string, ok bool) {
	if m, listed := readMarker(line); listed && m.style != labelled {
		line = line[m.end:]
	}
	label, value, ok = strings.Cut(line, ":")
	if strings.Count(label, "**") == 1 {
		if rest, closed := strings.CutPrefix(value, "**"); closed {
			value = rest
		} else {
			value = strings.TrimSuffix(strings.TrimSpace(value), "**")
		}
	}
	return strings.Trim(label, " \t*_#`"), strings.TrimSpace(value), ok
}

func sameLabel(label, name string) bool {
	return strings.EqualFold(label, name) || len(label) <= 2*len(name) && slices.Equal(textfile.Words(label), textfile.Words(name))
}

// blockBelow is the value of a label that stands alone on its line: what
// follows, up to the next label.
func blockBelow(lines []string) string {
	const longestLabel = 3 // words
	end := slices.IndexFunc(lines, func(line string) bool {
		if _, listed := readMarker(line); listed || strings.HasPrefix(line, " ") {
			return false
		}
		label, _, ok := cutLabel(line)
		return ok && len(strings.Fields(label)) <= longestLabel
	})
	if end < 0 {
		end = len(lines)
	}
	return strings.Join(lines[:end], "\n")
}
