package engine

import "strings"

// Kind is what a column holds, whatever the engine calls its type.
type Kind uint8

// The kinds. Date includes dates with a time.
const (
	Text Kind = iota
	Number
	Date
	Boolean
)

func (k Kind) String() string {
	return [...]string{"text", "number", "date", "boolean"}[k]
}

// The types that columns have once they are loaded. Both engines know these names.
const (
	TypeText      = "VARCHAR"
	TypeWhole     = "BIGINT"
	TypeReal      = "DOUBLE"
	TypeDay       = "DATE"
	TypeTimestamp = "TIMESTAMP"
	TypeBoolean   = "BOOLEAN"
)

// Column is a column's name and type.
type Column struct {
	Name   string
	Kind   Kind
	Type   string // one of the Type constants
	Native string // the engine's own type
}

// NewColumn describes a column from the name that an engine gives its type.
func NewColumn(name, native string) Column {
	column := Column{Name: name, Kind: Text, Type: TypeText, Native: strings.ToUpper(native)}
	base, _, _ := strings.Cut(column.Native, "(")
	switch {
	case column.Nested():
	case strings.HasSuffix(base, "INT") || strings.HasSuffix(base, "INTEGER"):
		column.Kind, column.Type = Number, TypeWhole
	case base == "DOUBLE" || base == "FLOAT" || base == "REAL" || base == "DECIMAL":
		column.Kind, column.Type = Number, TypeReal
	case base == "DATE":
		column.Kind, column.Type = Date, TypeDay
	case strings.HasPrefix(base, "TIMESTAMP"):
		column.Kind, column.Type = Date, TypeTimestamp
	case base == "BOOLEAN":
		column.Kind, column.Type = Boolean, TypeBoolean
	}
	return column
}

// Nested reports whether a cell holds several values, or bytes.
func (c Column) Nested() bool {
	base, _, _ := strings.Cut(c.Native, "(")
	switch base {
	case "STRUCT", "MAP", "UNION", "ROW", "ARRAY", "BLOB", "VARBINARY":
		return true
	}
	return strings.HasSuffix(c.Native, "]")
}

// Ident quotes a table's or a column's name.
func Ident(name string) string {
	return `"` + strings.ReplaceAll(name, `"`, `""`) + `"`
}

// Literal quotes text.
func Literal(text string) string {
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Literals quotes texts for an IN list.
func Literals(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Literal(text)
	}
	return strings.Join(quoted, ", ")
}

// AsText casts an expression to text.
func AsText(expr string) string {
	return "CAST(" + expr + " AS VARCHAR)"
}
