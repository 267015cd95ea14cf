package source

import (
	"strings"

	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
)

// convention is a way of writing that one cell may not show: 01/02/2024, or 1.234.
type convention string

// The conventions, as the flags name them.
const (
	point      convention = "point"
	comma      convention = "comma"
	dayFirst   convention = "dmy"
	monthFirst convention = "mdy"
)

var rivals = map[convention]convention{point: comma, comma: point, dayFirst: monthFirst, monthFirst: dayFirst}

// reading is one way to read every cell of a column.
type reading struct {
	sqlType    string
	convention convention
	parse      func(cell string) (standard string, ok bool)
	// quick is SQL that says when @, DuckDB's own cast of the cell $, can be trusted.
	quick string
	// counted marks dates written as numbers, which only the column's name tells from numbers.
	counted bool
}

func (r *reading) kind() engine.Kind {
	return engine.NewColumn("", r.sqlType).Kind
}

// DuckDB's casts are lenient: they round 10.6, read 05-03-24 as the year 5, and drop an offset.
const (
	quickWhole = "CAST(@ AS VARCHAR) = $"
	quickReal  = "isfinite(@)"
	quickDay   = "strlen($) = 10 AND @ BETWEEN '1000-01-01' AND '9999-12-31'"
	quickTime  = "(strlen($) IN (10, 16, 19, 23) OR suffix($, 'Z') OR strlen($) = 26 AND $[24] >= '0') AND @ BETWEEN '1000-01-01' AND '9999-12-31'"
)

// readings are in order of preference: a column takes the first that fits all its cells.
var readings = []reading{
	{sqlType: engine.TypeDay, parse: asDay(readCompactDate)},
	{sqlType: engine.TypeDay, parse: asDay(readCountedDate), counted: true},
	{sqlType: engine.TypeTimestamp, parse: asTimestamp(readCountedDate), counted: true},
	{sqlType: engine.TypeWhole, parse: readWhole, quick: quickWhole},
	{sqlType: engine.TypeWhole, convention: point, parse: readGroupedWhole(readPoint), quick: quickWhole},
	{sqlType: engine.TypeReal, convention: point, parse: readPoint, quick: quickReal},
	{sqlType: engine.TypeWhole, convention: comma, parse: readGroupedWhole(readComma), quick: quickWhole},
	{sqlType: engine.TypeReal, convention: comma, parse: readComma},
	{sqlType: engine.TypeDay, convention: dayFirst, parse: asDay(readDayFirst), quick: quickDay},
	{sqlType: engine.TypeTimestamp, convention: dayFirst, parse: asTimestamp(readDayFirst), quick: quickTime},
	{sqlType: engine.TypeDay, convention: monthFirst, parse: asDay(readMonthFirst), quick: quickDay},
	{sqlType: engine.TypeTimestamp, convention: monthFirst, parse: asTimestamp(readMonthFirst), quick: quickTime},
}

// evidence is what the cells seen so far say of a column.
type evidence struct {
	isID, isTime bool // by its name
	cells        int
	misfits      []int    // cells that each reading refuses
	firstMisfit  []string // for each reading
	twoWays      string   // a cell that rival conventions read differently
	reais        bool     // some cell is in R$
	codes        bool     // by its name, or by digits that must stay text
	blankWord    string   // a cell such as "n/a"
}

// documents are numbered, and some of their numbers have a letter.
const documents header.Vocabulary = "invoice order pedido fatura nf ticket sku stock no nº num numero number"

func newEvidence(column *Column) *evidence {
	e := &evidence{
		isID: header.ID.In(column.Name) && !header.Time.In(column.Name), isTime: header.Time.In(column.Name),
		codes:   documents.Covers(column.Name),
		misfits: make([]int, len(readings)), firstMisfit: make([]string, len(readings)),
	}
	for _, cell := range column.Sample {
		e.observe(cell)
	}
	return e
}

// hopeless is the number of misfits past which a reading that fits under half of the cells is dropped.
const hopeless = 20

func (e *evidence) observe(cell string) {
	if IsBlank(cell) {
		if e.blankWord == "" {
			e.blankWord = strings.Clone(cell)
		}
		return
	}
	e.cells++
	e.reais = e.reais || strings.Contains(cell, "R$")
	e.codes = e.codes || isCode(cell)
	var last string
	for i, r := range readings {
		standard, ok := "", false
		if e.misfits[i] < hopeless || 2*e.misfits[i] < e.cells {
			standard, ok = r.parse(cell)
		}
		if !ok {
			if e.misfits[i]++; e.misfits[i] == 1 {
				e.firstMisfit[i] = strings.Clone(cell)
			}
			continue
		}
		// Each convention's widest reading takes any cell that the convention does.
		if r.convention != "" && (r.sqlType == engine.TypeReal || r.sqlType == engine.TypeTimestamp) {
			if last != "" && last != standard && e.twoWays == "" {
				e.twoWays = strings.Clone(cell)
			}
			last = standard
		}
	}
}

// fit returns the first reading that takes every cell, other than those of one convention.
func (e *evidence) fit(except convention) *reading {
	for i, r := range readings {
		switch {
		case e.misfits[i] > 0 || r.convention == except && except != "":
		case r.counted && !e.isTime:
		case e.isID && (r.sqlType != engine.TypeWhole || r.convention != ""): // 12E5 and 1.10 are ids as they stand
		case e.cells == 0 && r.sqlType != engine.TypeWhole:
		default:
			return &readings[i]
		}
	}
	return nil
}

// candidates returns the best reading, and its rival where the cells cannot tell the two apart.
func (e *evidence) candidates() (best, rival *reading) {
	if best = e.fit(""); best == nil || best.convention == "" || e.twoWays == "" {
		return best, nil
	}
	return best, e.fit(best.convention)
}

// shows returns the convention that the cells prove, if any.
func (e *evidence) shows() convention {
	if best := e.fit(""); best != nil && best.convention != "" && e.fit(best.convention) == nil {
		return best.convention
	}
	return ""
}

// nearMiss returns the reading that takes most cells, if it takes four in five, and a cell that it refuses.
// Two conventions mixed in one column are a near miss in any proportion.
func (e *evidence) nearMiss() (*reading, string) {
	best, byConvention := -1, map[convention]int{}
	for i, r := range readings {
		if r.convention != "" {
			byConvention[r.convention] = max(byConvention[r.convention], e.cells-e.misfits[i])
			if best < 0 || e.misfits[i] < e.misfits[best] {
				best = i
			}
		}
	}
	own := readings[best].convention
	if e.isID || e.codes || e.misfits[best] == 0 || 5*e.misfits[best] > e.cells && byConvention[own]+byConvention[rivals[own]] < e.cells {
		return nil, ""
	}
	return &readings[best], e.firstMisfit[best]
}
