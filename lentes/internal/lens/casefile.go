package lens

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/sheet"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

func (r *caseReader) readFile(node *yamldoc.Node) error {
	path := filepath.FromSlash(node.Text)
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(r.lens.Path), path)
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv", ".tsv", ".txt":
		return r.readCSV(path)
	case ".jsonl", ".ndjson":
		return r.readJSONLines(path)
	}
	return node.Pos.Errorf("cases deve ser uma lista ou o caminho de um arquivo .csv ou .jsonl", "cases must be a list, or the path of a .csv or .jsonl file")
}

func (r *caseReader) readInline(list *yamldoc.Node) error {
	for _, node := range list.List() {
		pairs, err := node.Map()
		if err != nil {
			return err
		}
		values := map[string]string{}
		for _, pair := range pairs {
			text := pair.Value.Text
			if pair.Value.Kind == yamldoc.List || pair.Value.Kind == yamldoc.Map {
				text = asJSON(pair.Value)
			}
			if !pair.Value.IsNull() && pair.Key != "checks" {
				if err := r.set(values, pair.Key, text, pair.Pos); err != nil {
					return err
				}
			}
		}
		if err := r.add(values, node.Get("checks"), node.Pos); err != nil {
			return err
		}
	}
	return nil
}

// asJSON writes a list or mapping for the model to read, with its keys in the
// author's order and its numbers as typed.
func asJSON(node *yamldoc.Node) string {
	var parts []string
	switch node.Kind {
	case yamldoc.List:
		for _, item := range node.Items {
			parts = append(parts, asJSON(item))
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case yamldoc.Map:
		for _, pair := range node.Pairs {
			parts = append(parts, quoteJSON(pair.Key)+": "+asJSON(pair.Value))
		}
		return "{" + strings.Join(parts, ", ") + "}"
	case yamldoc.Null:
		return "null"
	}
	if !node.Quoted && json.Valid([]byte(node.Text)) {
		return node.Text
	}
	return quoteJSON(node.Text)
}

func quoteJSON(text string) string {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSpace(quoted.String())
}

func (r *caseReader) readCSV(path string) error {
	table, err := sheet.Read(path, "id")
	if err != nil {
		return err
	}
	r.lens.Cases = make([]Case, 0, len(table.Rows))
	for _, row := range table.Rows {
		values := make(map[string]string, len(row.Cells))
		for i, cell := range row.Cells {
			values[table.Columns[i]] = cell
		}
		if err := r.add(values, nil, row.Pos); err != nil {
			return err
		}
		// A note under the table would otherwise be sent to the model as an empty case.
		if v, c := r.lens.Current(), &r.lens.Cases[len(r.lens.Cases)-1]; len(v.variables) > 0 && strings.TrimSpace(v.Input(c)) == "" {
			return c.lacks(v.variables[0], v.ID, row.Pos)
		}
	}
	// Some blank cells are an optional variable; a blank column is a failed export.
	for _, name := range r.lens.Current().variables {
		if len(table.Rows) > 0 && !slices.ContainsFunc(r.lens.Cases, func(c Case) bool { return c.values[name] != "" }) {
			return table.Rows[0].Pos.Errorf("a coluna %q está vazia em todas as linhas", "the column %q is blank in every row", name)
		}
	}
	return nil
}

func (r *caseReader) readJSONLines(path string) error {
	text, err := textfile.Read(path, sheet.MaxBytes)
	if err != nil {
		return err
	}
	at := yamldoc.Pos{File: path, Column: 1}
	for line := range bytes.Lines(text) {
		if at.Line++; len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		var fields map[string]json.RawMessage
		if err := json.Unmarshal(line, &fields); err != nil {
			return at.Errorf("cada linha deve ser um objeto JSON: %s", "each line must be one JSON object: %s", err)
		}
		values := make(map[string]string, len(fields))
		for key, raw := range fields {
			value := string(raw)
			if value == "null" {
				continue
			}
			_ = json.Unmarshal(raw, &value) // anything but a string stays as JSON
			if err := r.set(values, key, value, at); err != nil {
				return err
			}
		}
		if err := r.add(values, nil, at); err != nil {
			return err
		}
	}
	return nil
}
