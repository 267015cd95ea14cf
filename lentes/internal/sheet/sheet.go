// Package sheet reads a CSV file as people save it, by the columns that it must have.
package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 256 << 20

// titleLines is how far down the header may be.
const titleLines = 20

// Table is a file's rows, without the empty ones.
type Table struct {
	Columns []string // each a Name
	Rows    []Row
}

// Row has one trimmed cell for each column.
type Row struct {
	Cells []string
	Pos   yamldoc.Pos
}

// Cell returns a row's value in a column that Read was asked for.
func (t *Table) Cell(row Row, column string) string {
	return row.Cells[slices.Index(t.Columns, column)]
}

// Column finds a column by name, or by the first of several written "sku/variant_sku". It is -1 if there is none.
func Column(columns []string, names string) int {
	for name := range strings.SplitSeq(names, "/") {
		if at := slices.Index(columns, name); at >= 0 {
			return at
		}
	}
	return -1
}

// Name is the form in which column names are compared: "Proposta de Valor" is proposta_de_valor.
func Name(heading string) string { return strings.Join(textfile.Words(heading), "_") }

// Read finds the header by the required columns, which also tells the separator
// and any title above it, so neither is guessed.
func Read(path string, required ...string) (*Table, error) {
	text, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	at := yamldoc.Pos{File: path, Line: 1, Column: 1}
	for rest := text; len(rest) > 0 && at.Line <= titleLines; at.Line++ {
		line, below, _ := bytes.Cut(rest, []byte("\n"))
		for _, separator := range ",;\t|" {
			header, _ := newReader(line, separator).Read()
			columns := names(header)
			if !slices.ContainsFunc(required, func(name string) bool { return Column(columns, name) < 0 }) {
				return readRows(newReader(below, separator), columns, at)
			}
		}
		rest = below
	}
	first, _, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	at.Line = 1
	return nil, at.Errorf("não há cabeçalho com as colunas %s; o arquivo começa com %.80q", "there is no header with the columns %s; the file starts with %.80q",
		strings.Join(required, ", "), string(first))
}

func newReader(text []byte, separator rune) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.TrimLeadingSpace = separator, -1, separator != '\t'
	return reader
}

func names(header []string) []string {
	columns := make([]string, len(header))
	for i, heading := range header {
		columns[i] = Name(heading)
	}
	return columns
}

func readRows(reader *csv.Reader, columns []string, header yamldoc.Pos) (*Table, error) {
	for columns[len(columns)-1] == "" {
		columns = columns[:len(columns)-1]
	}
	for i, name := range columns {
		if name != "" && slices.Index(columns, name) < i {
			return nil, header.Errorf("a coluna %q aparece duas vezes", "the column %q appears twice", name)
		}
	}
	table := &Table{Columns: columns}
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return table, nil
		}
		at := header
		if fault, ok := errors.AsType[*csv.ParseError](err); ok {
			at.Line += fault.StartLine
			return nil, at.Errorf(`aspas fora de lugar; ponha a célula entre aspas e dobre as de dentro ("")`,
				`a quote is out of place; put the cell in quotes and double those inside it ("")`)
		}
		line, _ := reader.FieldPos(0)
		at.Line += line
		filled := 0
		for i, cell := range cells {
			if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
				filled = i + 1
			}
		}
		switch {
		case filled == 0, isHeaderAgain(cells[:filled], columns):
		case filled > len(columns) || len(cells) < len(columns):
			return nil, at.Errorf("a linha tem %d células, e o cabeçalho tem %d; um texto que contém %q vai entre aspas",
				"the row has %d cells, and the header has %d; text that holds %q goes in quotes", len(cells), len(columns), string(reader.Comma))
		default:
			table.Rows = append(table.Rows, Row{cells[:len(columns)], at})
		}
	}
}

// isHeaderAgain finds where two exports were joined.
func isHeaderAgain(cells, columns []string) bool {
	return strings.EqualFold(cells[0], columns[0]) && slices.Equal(names(cells), columns)
}
