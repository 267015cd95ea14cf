package source

import (
	"bufio"
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

const (
	headBytes = 256 << 10 // read to find the separator
	tailBytes = 16 << 10  // read to look for a totals row
)

var errNotUTF8 = errors.New("the file is not UTF-8; if Excel saved it on Windows, pass --encoding windows-1252")

// textFile is delimited text.
type textFile struct {
	path      string
	encoding  string // "" for UTF-8, or UTF-16 with a byte order mark
	separator rune   // ' ' means any run of blanks
	oldMac    bool   // lines end in a bare CR
}

func (l *Loader) loadText(ctx context.Context, origin, path string) error {
	table, err := l.newTable(tableName(origin), origin)
	if err != nil {
		return err
	}
	// --encoding is for the files that need it: a folder often holds UTF-8 ones too.
	err = l.loadDelimited(ctx, table, &textFile{path: path})
	if errors.Is(err, errNotUTF8) && l.Read.Encoding != "" {
		err = l.loadDelimited(ctx, table, &textFile{path: path, encoding: l.Read.Encoding})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", origin, err)
	}
	return nil
}

func (l *Loader) loadDelimited(ctx context.Context, table *Table, file *textFile) error {
	if err := file.sniff(); err != nil {
		return err
	}
	sheet, err := newSheet(file.rows)
	if err != nil {
		return err
	}
	sheet.commaSeparated = file.separator == ','
	if sheet.plain() && file.direct(sheet) {
		// DuckDB refuses a fault further down without naming it well, so the careful way follows.
		if err := l.loadCSV(ctx, table, sheet, file.path, file.separator); err == nil || ctx.Err() != nil {
			return err
		}
	}
	return l.loadSheet(ctx, table, sheet)
}

// read lends use the file's content as UTF-8.
func (f *textFile) read(use func(io.Reader) error) error {
	var decoder transform.Transformer = transform.Nop
	if f.encoding != "" {
		encoding, err := htmlindex.Get(f.encoding)
		if err != nil {
			return fmt.Errorf("the encoding %q is unknown; Excel on Windows saves windows-1252", f.encoding)
		}
		decoder = encoding.NewDecoder()
	}
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	decoder = unicode.BOMOverride(decoder)
	if f.oldMac {
		decoder = transform.Chain(decoder, runes.Map(crToLF))
	}
	return use(bufio.NewReaderSize(transform.NewReader(file, decoder), 64<<10))
}

func crToLF(r rune) rune {
	if r == '\r' {
		return '\n'
	}
	return r
}

// sniff finds the separator: the one that cuts the most lines into the same number of cells.
func (f *textFile) sniff() error {
	var head []byte
	err := f.read(func(content io.Reader) (err error) {
		head, err = io.ReadAll(io.LimitReader(content, headBytes))
		return err
	})
	if err != nil {
		return err
	}
	if f.oldMac = !bytes.Contains(head, []byte("\n")); f.oldMac {
		if !utf8.Valid(head[:bytes.LastIndexByte(head, '\r')+1]) && f.encoding == "" {
			return errNotUTF8
		}
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	}
	bestLines, bestWidth := 0, 0
	f.separator = ','
	for _, separator := range ";\t|, " {
		if separator == ' ' && (bestLines > 0 || extension(f.path) == ".csv") {
			break
		}
		var widths []int
		for row := range split(bytes.NewReader(head), separator) {
			if widths = append(widths, len(row.cells)); len(widths) == 200 {
				break
			}
		}
		width, lines := commonest(widths)
		if width > 1 && (lines > bestLines || lines == bestLines && width > bestWidth) {
			f.separator, bestLines, bestWidth = separator, lines, width
		}
	}
	return nil
}

// commonest returns the most frequent value, the greatest on a tie, and its count.
func commonest(values []int) (value, count int) {
	counts := map[int]int{}
	for _, v := range values {
		if counts[v]++; counts[v] > count || counts[v] == count && v > value {
			value, count = v, counts[v]
		}
	}
	return value, count
}

// rows is the file's rowReader.
func (f *textFile) rows(visit func(row) error) error {
	return f.read(func(content io.Reader) error {
		for row, err := range split(content, f.separator) {
			if err == nil {
				err = f.check(row)
			}
			if err == nil {
				err = visit(row)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (f *textFile) check(r row) error {
	for _, cell := range r.cells {
		if !utf8.ValidString(cell) {
			return fmt.Errorf("line %d: %w", r.line, errNotUTF8)
		}
		if strings.IndexByte(cell, 0) >= 0 {
			return fmt.Errorf("line %d holds a NUL byte, as UTF-16 with no byte order mark does: %w", r.line, errNotUTF8)
		}
		if _, rest, found := strings.Cut(cell, "\n"); found && swallowed(rest, f.separator, len(r.cells)) {
			return fmt.Errorf("line %d opens a quote that is never closed, so the next rows would be lost in one cell", r.line)
		}
	}
	return nil
}

// swallowed reports whether the first line of text is a whole row of a table of this width.
func swallowed(text string, separator rune, width int) bool {
	line, _, _ := strings.Cut(text, "\n")
	return strings.Count(line, string(separator)) >= max(width-1, 1) && !strings.Contains(line, string(separator)+" ")
}

// split cuts text into rows.
func split(content io.Reader, separator rune) func(yield func(row, error) bool) {
	return func(yield func(row, error) bool) {
		reader := csv.NewReader(content)
		reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
		reader.TrimLeadingSpace = separator != '\t' // it would eat the tabs around an empty cell
		for {
			cells, err := reader.Read()
			if errors.Is(err, io.EOF) {
				return
			}
			if err != nil {
				yield(row{}, err)
				return
			}
			line, _ := reader.FieldPos(0)
			if !yield(row{line: line, cells: cells}, nil) {
				return
			}
		}
	}
}

// direct reports whether DuckDB can read the file as it is, which only pays on a large one.
func (f *textFile) direct(sheet *sheet) bool {
	file, err := os.Open(f.path)
	if err != nil {
		return false
	}
	defer file.Close()
	tail := make([]byte, tailBytes)
	if _, err := file.Seek(-tailBytes, io.SeekEnd); err != nil {
		return false
	}
	if _, err := io.ReadFull(file, tail); err != nil || bytes.IndexByte(tail, 0) >= 0 {
		return false
	}
	var last []string
	for row := range split(bytes.NewReader(tail[bytes.IndexByte(tail, '\n')+1:]), f.separator) {
		if slices.ContainsFunc(row.cells, func(cell string) bool { return strings.TrimSpace(cell) != "" }) {
			last = row.cells
		}
	}
	spaced := bytes.Contains(tail, []byte(string(f.separator)+` "`))
	return f.encoding == "" && f.separator != ' ' && !f.oldMac && !spaced && !sheet.mayBeFooter(last)
}
