// Package guard runs SQL that a model wrote. DuckDB's parser vets the text; then it runs in a
// child process that holds no personal column and is killed at its time or memory limit.
package guard

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/segment-brief/internal/engine"
)

// MaxQueryBytes is the length of the longest query.
const MaxQueryBytes = 20_000

// Statement is what a query refers to.
type Statement struct {
	Tables  []string // as the query spells them, without its own WITH names
	Aliases []string // its WITH names, any of which may also hide a table
	Columns []string
	Catalog bool // it asks which tables or columns exist
	Plain   bool // it holds only columns, constants and comparisons, so its cost is that of one scan
}

// Parse accepts one SELECT that names only tables, and runs nothing.
func Parse(ctx context.Context, db *engine.DB, query string) (*Statement, error) {
	if len(query) > MaxQueryBytes {
		return nil, fmt.Errorf("the query is longer than %d bytes", MaxQueryBytes)
	}
	if strings.ContainsRune(query, 0) {
		return nil, errors.New("the query holds a NUL byte")
	}
	var serialized string
	if err := db.QueryRowContext(ctx, "SELECT json_serialize_sql(?::VARCHAR)::VARCHAR", query).Scan(&serialized); err != nil {
		return nil, err
	}
	var tree struct {
		ErrorType  string `json:"error_type"`
		Message    string `json:"error_message"`
		Statements []any  `json:"statements"`
	}
	err := json.Unmarshal([]byte(serialized), &tree)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the query cannot be checked: %w", err)
	case tree.ErrorType == "parser":
		return nil, fmt.Errorf("the query is not valid SQL: %s", tree.Message)
	case tree.ErrorType != "" && strings.Contains(strings.ToLower(query), "pivot"):
		return nil, errors.New("only a read-only SELECT is allowed, and PIVOT is one only with an IN (…) list of its values")
	case tree.ErrorType != "":
		return nil, errors.New("only a read-only SELECT is allowed: nothing may be written, installed or set")
	case len(tree.Statements) != 1:
		return nil, fmt.Errorf("send exactly one SELECT, not %d statements", len(tree.Statements))
	}
	statement := &Statement{Plain: true}
	if err := statement.walk(tree.Statements[0]); err != nil {
		return nil, err
	}
	statement.Tables = slices.DeleteFunc(statement.Tables, func(name string) bool {
		return slices.ContainsFunc(statement.Aliases, func(alias string) bool { return strings.EqualFold(alias, name) })
	})
	return statement, nil
}

// ParseCondition accepts one condition on a table, and returns the query that applies it.
func ParseCondition(ctx context.Context, db *engine.DB, table, condition string) (*Statement, error) {
	// Only a single expression parses both bare and in brackets: not "a) OR (b", nor "a GROUP BY b".
	if _, err := Parse(ctx, db, "SELECT 1 FROM "+table+" WHERE "+condition); err != nil {
		return nil, err
	}
	return Parse(ctx, db, "SELECT 1 FROM "+table+" WHERE ("+condition+"\n)")
}

// walk visits the parser's tree, whose nodes are of too many kinds to be given types.
func (s *Statement) walk(node any) error {
	children, _ := node.([]any)
	if fields, ok := node.(map[string]any); ok {
		if err := s.visit(fields); err != nil {
			return err
		}
		for _, child := range fields {
			children = append(children, child)
		}
	}
	for _, child := range children {
		if err := s.walk(child); err != nil {
			return err
		}
	}
	return nil
}

var (
	tableFunctions   = []string{"range", "generate_series", "unnest"}
	refusedFunctions = []string{"current_setting", "getenv", "getvariable", "sleep_ms", "write_log", "json_serialize_plan"}
	systemPrefixes   = []string{"pg_", "duckdb_", "sqlite_", "pragma_"}
	plainClasses     = []string{"", "COLUMN_REF", "CONSTANT", "COMPARISON", "CONJUNCTION", "OPERATOR", "BETWEEN"}
	plainCasts       = []string{"BOOLEAN", "DATE", "TIMESTAMP"} // how the parser holds TRUE and DATE '2024-01-01'
)

func (s *Statement) visit(node map[string]any) error {
	class := text(node, "class")
	s.Plain = s.Plain && (slices.Contains(plainClasses, class) || class == "CAST" && slices.Contains(plainCasts, text(node, "cast_type", "id")))
	if names, ok := node["column_names"].([]any); ok && class == "COLUMN_REF" && len(names) > 0 {
		s.Columns = append(s.Columns, fmt.Sprint(names[len(names)-1]))
	}
	if name := strings.ToLower(text(node, "function_name")); slices.Contains(refusedFunctions, name) || isSystem(name) {
		return fmt.Errorf("the function %s is not allowed", name)
	}
	entries, _ := field(node, "cte_map", "map").([]any)
	for _, entry := range entries {
		s.Aliases = append(s.Aliases, text(entry, "key"))
	}
	switch text(node, "type") {
	case "TABLE_FUNCTION":
		name := strings.ToLower(text(node, "function", "function_name"))
		if !slices.Contains(tableFunctions, name) || text(node, "function", "schema") != "" {
			return fmt.Errorf("the table function %s is not allowed: a query reads only the loaded tables, and no file, address or setting", name)
		}
	case "SHOW_REF":
		s.Catalog = true
	case "BASE_TABLE":
		return s.visitTable(text(node, "catalog_name"), strings.ToLower(text(node, "schema_name")), text(node, "table_name"))
	}
	return nil
}

func (s *Statement) visitTable(catalog, schema, name string) error {
	switch lower := strings.ToLower(name); {
	case catalog == "" && schema == "information_schema" && (lower == "tables" || lower == "columns"):
		s.Catalog = true
	case catalog != "" || schema != "" || isSystem(lower) || strings.ContainsAny(name, `./\`):
		return fmt.Errorf("%q is not allowed: a query reads only the loaded tables, by their bare names", strings.TrimLeft(catalog+"."+schema+"."+name, "."))
	default:
		s.Tables = append(s.Tables, name)
	}
	return nil
}

func isSystem(name string) bool {
	return slices.ContainsFunc(systemPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func field(node any, path ...string) any {
	for _, key := range path {
		fields, _ := node.(map[string]any)
		node = fields[key]
	}
	return node
}

func text(node any, path ...string) string {
	value, _ := field(node, path...).(string)
	return value
}
