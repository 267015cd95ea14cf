package source

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/lifecycle/segment-brief/internal/header"
)

// row is a line of a text file or of a worksheet.
type row struct {
	line  int
	cells []string
}

// rowReader passes every row to visit, from the top, until visit fails.
type rowReader func(visit func(row) error) error

// errEnough stops a rowReader early.
var errEnough = errors.New("enough rows")

// sheet is a table inside rows that people laid out: under a title, above a total.
type sheet struct {
	read           rowReader
	names          []string // of the columns
	positions      []int    // of each column's cell in a row
	heading        []string // the header row; nil if there is none
	start          int      // the data begins after this line
	titles         int      // rows above the header that are not blank
	width          int      // cells in a whole row
	head           []row    // the first rows of data
	whole          bool     // head reaches the end
	ragged         bool     // rows end at their last value, as in a workbook
	tidied         bool     // its rows have been through tidy
	commaSeparated bool
}

const (
	headerWithin = 30 // rows
	maxColumns   = 2000
)

func newSheet(read rowReader) (*sheet, error) {
	s := &sheet{read: read}
	err := read(func(r row) error {
		if trim(r.cells) > 0 {
			s.head = append(s.head, r)
		}
		if len(s.head) > sampleRows {
			return errEnough
		}
		return nil
	})
	if s.whole = err == nil; err != nil && !errors.Is(err, errEnough) {
		return nil, err
	}
	if len(s.head) == 0 {
		return nil, errors.New("it is empty")
	}
	s.findHeader()
	s.nameColumns()
	if len(s.names) > maxColumns {
		return nil, fmt.Errorf("it has %d columns, and the limit is %d", len(s.names), maxColumns)
	}
	return s, nil
}

// trim trims cells in place and counts those that are not blank.
func trim(cells []string) (filled int) {
	for i, cell := range cells {
		if cells[i] = strings.TrimSpace(cell); cells[i] != "" {
			filled++
		}
	}
	return filled
}

var (
	valuePattern = regexp.MustCompile(`^(R\$|[$€£])?[\s\x{a0}]*[-+(]?\d[\d\s.,:/+TZ-]*[%)]?$|\S@\S+\.\S`)
	yearPattern  = regexp.MustCompile(`^(19|20)\d\d(-\d\d)?$`)
)

// isValue reports whether a cell is a number, a date or an e-mail, which no column is named.
func isValue(cell string) bool {
	return valuePattern.MatchString(cell) && !yearPattern.MatchString(cell)
}

// labels counts the different cells of a row that could name a column.
func labels(cells []string) int {
	seen := map[string]bool{}
	for _, cell := range cells {
		if cell != "" && !isValue(cell) {
			seen[cell] = true
		}
	}
	return len(seen)
}

// findHeader takes the fullest row of labels above the data for the header.
func (s *sheet) findHeader() {
	top := s.head[:min(len(s.head), headerWithin)]
	filled := make([]int, len(s.head))
	for i, r := range s.head {
		filled[i] = trim(r.cells)
	}
	usual, _ := commonest(filled)
	// The data begins at the first row with a value that is about as full as most.
	data := slices.IndexFunc(top, func(r row) bool {
		return trim(r.cells) > min(2*usual/3, usual-1) && slices.ContainsFunc(r.cells, isValue)
	})
	at := 0
	for i, r := range top {
		blankCorner := i == at+1 && top[at].cells[0] == "" && labels(top[at].cells) == len(r.cells)-1
		aboveData := data < 0 || i < data || !slices.ContainsFunc(r.cells, isValue) && labels(r.cells) > filled[data]
		if aboveData && labels(r.cells) > labels(top[at].cells) && !blankCorner {
			at = i
		}
	}
	headerless := at == data && (at+1 == len(top) || labels(top[at].cells) <= labels(top[at+1].cells)) ||
		at < data && 2*filled[at] <= filled[data]
	if headerless {
		s.titles, s.start, s.head = data, top[data].line-1, s.head[data:]
		return
	}
	s.titles, s.start, s.heading, s.head = at, top[at].line, top[at].cells, s.head[at+1:]
}

// nameColumns keeps the columns that have a name or a value, and makes their names unique.
func (s *sheet) nameColumns() {
	widths := []int{len(s.heading)}
	for _, r := range s.head {
		widths = append(widths, len(r.cells))
	}
	s.width, _ = commonest(widths)
	taken := map[string]bool{}
	for position := range max(s.width, len(s.heading)) {
		name := norm.NFC.String(strings.Join(strings.Fields(cellAt(s.heading, position)), " "))
		if name == "" && !slices.ContainsFunc(s.head, func(r row) bool { return cellAt(r.cells, position) != "" }) {
			continue
		}
		if s.heading != nil && position >= len(s.heading) {
			break // tidy refuses the rows that reach this far
		}
		if name == "" {
			name = fmt.Sprint("column", position+1)
		}
		for base, n := name, 2; taken[strings.ToLower(name)]; n++ {
			name = fmt.Sprint(base, "_", n)
		}
		taken[strings.ToLower(name)] = true
		s.names, s.positions = append(s.names, name), append(s.positions, position)
	}
}

func cellAt(cells []string, position int) string {
	if position < len(cells) {
		return cells[position]
	}
	return ""
}

// plain reports whether the sheet is long, and starts as a bare table would.
func (s *sheet) plain() bool {
	return !s.whole && s.start == 1 && s.heading != nil && len(s.names) == len(s.heading) &&
		!slices.ContainsFunc(s.head, func(r row) bool { return s.isAside(r.cells) })
}

const totalLabel header.Vocabulary = "total totais totals subtotal sub soma somatorio sum grand geral general overall media average count contagem"

// isAside reports whether a row among the data is none of it: the header again, a subtotal or a comment.
func (s *sheet) isAside(cells []string) bool {
	first := cells[0]
	return first == cellAt(s.heading, 0) && slices.Equal(cells, s.heading) ||
		strings.EqualFold(first, "subtotal") || len(cells) == 1 && s.width > 1 && strings.HasPrefix(first, "#")
}

// mayBeFooter reports whether a row, if no data follows it, is a total or a remark.
func (s *sheet) mayBeFooter(cells []string) bool {
	filled := trim(cells)
	if filled == 0 {
		return true
	}
	at := slices.IndexFunc(cells, func(cell string) bool { return cell != "" })
	first := cells[at]
	if first[0] >= '0' && first[0] <= '9' && at == s.positions[0] && filled > 1 { // the common case, told quickly
		return false
	}
	switch {
	case filled == 1 && len(s.names) > 2:
		return strings.Contains(first, " ") || at > s.positions[0] || totalLabel.Covers(first)
	case at > s.positions[0] && labels(cells) == 0: // sums under their columns, with no label
		return 2*filled <= len(s.names) && s.usually(s.positions[0], func(cell string) bool { return cell != "" })
	}
	return startsAsTotal(first) && (filled < len(s.names) || s.usually(at, isValue) || labels(cells) == 1)
}

func startsAsTotal(cell string) bool {
	if !strings.ContainsRune("tsgmacoTSGMACO", rune(cell[0])) || len(cell) > 40 {
		return false
	}
	word, _, _ := strings.Cut(cell, " ")
	return strings.EqualFold(word, "total") || !strings.ContainsAny(cell, "0123456789@") && totalLabel.Covers(cell)
}

// usually reports whether most of a column's first cells pass test.
func (s *sheet) usually(position int, test func(string) bool) bool {
	first, passed := s.head[:min(len(s.head), 20)], 0
	for _, r := range first {
		if test(cellAt(r.cells, position)) {
			passed++
		}
	}
	return 2*passed > len(first)
}
