package source

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/lifecycle/segment-brief/internal/header"
)

// loadWorkbook loads each visible worksheet that holds a table. A lone one is named after the file.
func (l *Loader) loadWorkbook(ctx context.Context, origin, path string) error {
	book, err := excelize.OpenFile(path, excelize.Options{TmpDir: l.Scratch, UnzipSizeLimit: 4 << 30})
	if err != nil || book.SheetCount == 0 {
		return fmt.Errorf("%s is a zip file but no xlsx workbook; unpack it, or save it as .xlsx or CSV", origin)
	}
	defer book.Close()
	var names []string
	var sheets []*sheet
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		if s, err := newSheet(worksheet{book, name}.rows); err == nil && len(s.names) > 1 && len(s.head) > 0 {
			s.ragged = true
			names, sheets = append(names, name), append(sheets, s)
		}
	}
	if len(sheets) == 0 {
		return fmt.Errorf("%s has no worksheet with a header and rows below it", origin)
	}
	for i, s := range sheets {
		name, where := tableName(origin), origin
		if len(sheets) > 1 {
			name, where = name+"_"+header.Slug(names[i]), origin+" ("+names[i]+")"
		}
		table, err := l.newTable(name, where)
		if err != nil {
			return err
		}
		if err := l.loadSheet(ctx, table, s); err != nil {
			return fmt.Errorf("%s: %w", where, err)
		}
	}
	return nil
}

type worksheet struct {
	book *excelize.File
	name string
}

// rows is the worksheet's rowReader. Cells are read as stored, since a shown number is rounded.
// But a stored date is only a number, so the first rows are also read as shown, to learn which
// columns are formatted as something else. Formatting every row would take twice as long.
func (w worksheet) rows(visit func(row) error) error {
	properties, err := w.book.GetWorkbookProps()
	if err != nil {
		return err
	}
	from1904 := properties.Date1904 != nil && *properties.Date1904
	stored, err := w.book.Rows(w.name)
	if err != nil {
		return err
	}
	defer stored.Close()
	shown, err := w.book.Rows(w.name)
	if err != nil {
		return err
	}
	defer shown.Close()
	formats := map[int]cellFormat{}
	for line := 1; stored.Next(); line++ {
		cells, err := stored.Columns(excelize.Options{RawCellValue: true})
		var looks []string
		if err == nil && line <= sampleRows && shown.Next() {
			looks, err = shown.Columns()
		}
		if err != nil {
			return err
		}
		for i, cell := range cells {
			number, err := strconv.ParseFloat(cell, 64)
			if err != nil {
				continue
			}
			format := formats[i]
			if i < len(looks) {
				format = formatOf(cell, looks[i], number)
				formats[i] = cmp.Or(format, formats[i]) // a code of full length shows no padding
			}
			cells[i] = format.write(cell, number, from1904)
		}
		if err := visit(row{line, cells}); err != nil {
			return err
		}
	}
	return stored.Error()
}

// cellFormat is what a stored number stands for. The zero value is the number itself.
type cellFormat struct {
	date, boolean bool
	digits        int // a code, padded with zeros to this length
}

func formatOf(stored, shown string, number float64) cellFormat {
	_, dayFirst := readDayFirst(shown)
	_, monthFirst := readMonthFirst(shown)
	switch {
	case shown == stored:
		return cellFormat{}
	case isDigits(shown) && isCode(shown):
		return cellFormat{digits: len(shown)}
	}
	return cellFormat{date: dayFirst || monthFirst || number > 60 && showsPartOfDate(shown), boolean: shown == "TRUE" || shown == "FALSE"}
}

func (f cellFormat) write(stored string, number float64, from1904 bool) string {
	switch {
	case f.boolean:
		return strconv.FormatBool(number != 0)
	case f.date:
		if date, err := excelize.ExcelDateToTime(number, from1904); err == nil {
			return date.Round(time.Second).Format(time.DateTime)
		}
	case f.digits > 0:
		return fmt.Sprintf("%0*.0f", f.digits, number)
	}
	return stored
}

// showsPartOfDate recognises formats such as mmm-yy, dd/mm and "Monday, 5 March 2024".
func showsPartOfDate(shown string) bool {
	for _, word := range header.Words(shown) {
		if !isDigits(word) && monthNumber(word) > 0 {
			return true
		}
	}
	return strings.Contains(shown, "/") && len(shown) <= len("mm/yyyy") && !strings.Contains(shown, " ")
}
