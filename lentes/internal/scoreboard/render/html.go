package render

import (
	"cmp"
	_ "embed"
	"html/template"
	"io"
	"slices"
	"sync"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/i18n"
)

// casesOnAPage keeps the page of a large lens light enough for a browser.
const casesOnAPage = 300

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string

	pageTemplate = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("page").Funcs(template.FuncMap{"mark": mark}).Parse(pageSource))
	})
)

type page struct {
	Lang    i18n.Lang
	Style   template.CSS
	Status  check.Status
	Heading string
	Notes   []string
	Lenses  []lensView
}

type lensView struct {
	*scoreboard.Lens
	Summary  [][]string // of a comparison
	Readings []string
	Columns  []columnView
	Rows     []rowView
	More     string
}

type columnView struct {
	*scoreboard.Version
	Title, Subtitle, Mark, Standing, CodeTally, JudgeTally string
}

type rowView struct {
	ID, Input string
	Clean     bool
	Cells     []cellView
}

type cellView struct {
	Output   string
	Families []familyView
}

type familyView struct {
	Family  lens.Family
	Results []scoreboard.Result
}

// HTML prints one page that needs nothing else, with versions and cases side by side.
func HTML(w io.Writer, board *scoreboard.Board) error {
	p := page{Lang: board.Lang, Status: board.Status, Heading: conclusion(board).In(board.Lang)}
	for _, l := range board.Lenses {
		var columns []columnView
		for _, v := range l.Versions {
			c := newColumn(v, versionName(v, p.Lang), p.Lang)
			c.Subtitle, c.Mark, c.Standing = modelName(v, p.Lang), versionMark(v), standing(v, p.Lang)
			columns = append(columns, c)
		}
		p.Lenses = append(p.Lenses, newLensView(l, columns, p.Lang))
	}
	return p.write(w, board.Sample())
}

// ComparisonHTML prints the same page with each comparison's two sides as its columns.
func ComparisonHTML(w io.Writer, comparisons []*scoreboard.Comparison, lang i18n.Lang) error {
	p := page{Lang: lang, Heading: comparisons[0].A.Name + " → " + comparisons[0].B.Name}
	if len(comparisons) > 1 {
		p.Heading = lang.T("As respostas de hoje contra as fixtures", "Today's answers against the fixtures")
	}
	sample := false
	for _, c := range comparisons {
		view := newLensView(c.Lens, []columnView{newColumn(c.A.Version, c.A.Name, lang), newColumn(c.B.Version, c.B.Name, lang)}, lang)
		view.Summary, view.Readings = summary(c, lang), readings(c, lang)
		p.Lenses, sample = append(p.Lenses, view), sample || c.A.Sample || c.B.Sample
	}
	return p.write(w, sample)
}

func (p page) write(w io.Writer, sample bool) error {
	p.Style, p.Notes = template.CSS(pageStyle), []string{legend.In(p.Lang)}
	if sample {
		p.Notes = append(p.Notes, sampleNote.In(p.Lang))
	}
	return pageTemplate().Execute(w, p)
}

func newColumn(v *scoreboard.Version, title string, lang i18n.Lang) columnView {
	return columnView{Version: v, Title: title, CodeTally: tally(v.Code, lang), JudgeTally: judgeTally(v, lang)}
}

func newLensView(l *scoreboard.Lens, columns []columnView, lang i18n.Lang) lensView {
	view := lensView{Lens: l, Columns: columns}
	last := columns[len(columns)-1]
	// Rank 0 fails in the last column, which is the one that matters; 2 fails nowhere.
	order, rank := make([]int, len(last.Cases)), make([]int, len(last.Cases))
	for i := range order {
		order[i], rank[i] = i, 2
		if !isClean(last.Cases[i]) {
			rank[i] = 0
		} else if slices.ContainsFunc(columns, func(c columnView) bool { return !isClean(c.Cases[i]) }) {
			rank[i] = 1
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank[a], rank[b]) })
	if more := len(order) - casesOnAPage; more > 0 {
		order, view.More = order[:casesOnAPage], andMore(more, lang)
	}
	for _, i := range order {
		row := rowView{ID: last.Cases[i].ID, Input: last.Cases[i].Input, Clean: rank[i] == 2}
		for _, c := range columns {
			row.Cells = append(row.Cells, newCell(c.Cases[i]))
		}
		view.Rows = append(view.Rows, row)
	}
	return view
}

func isClean(c scoreboard.Case) bool {
	return !slices.ContainsFunc(c.Checks, func(r scoreboard.Result) bool { return r.Status != check.Pass })
}

func newCell(c scoreboard.Case) cellView {
	view := cellView{Output: c.Output}
	for _, family := range []lens.Family{lens.Code, lens.Judge} {
		results := slices.DeleteFunc(slices.Clone(c.Checks), func(r scoreboard.Result) bool { return r.Family != family })
		if len(results) > 0 {
			view.Families = append(view.Families, familyView{family, results})
		}
	}
	return view
}
