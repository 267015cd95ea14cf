package render

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
)

const casesOnATerminal = 20

// Comparison prints two scores side by side, the cases that got worse first.
func Comparison(w io.Writer, c *scoreboard.Comparison, lang i18n.Lang, style cmdline.Style) error {
	t := &terminal{style: style, lang: lang}
	t.line("%s  %s → %s", style.Bold(c.ID), cmdline.OneLine(c.A.Name), cmdline.OneLine(c.B.Name))
	shown := differing(c)
	for _, i := range shown[:min(len(shown), casesOnATerminal)] {
		t.casePair(c, i)
	}
	if more := len(shown) - casesOnATerminal; more > 0 {
		t.line("\n%s", style.Dim(andMore(more, lang)))
	}
	if same := len(c.Cases) - len(shown); same > 0 {
		t.line("\n%s", style.Dim(lang.T("Mesma resposta e mesmos resultados em %d de %d casos.", "The same answer and results in %d of %d cases.", same, len(c.Cases))))
	}
	t.line("")
	t.table("", "", summary(c, lang))
	t.line("")
	for _, sentence := range readings(c, lang) {
		t.line("%s", cmdline.OneLine(sentence))
	}
	if c.A.Sample || c.B.Sample {
		t.line("%s", style.Dim(sampleNote.In(lang)))
	}
	return t.flush(w)
}

// differing returns the indexes of the cases that are not the same on both sides.
func differing(c *scoreboard.Comparison) []int {
	rank := func(i int) int {
		if slices.ContainsFunc(c.Cases[i].Changes, scoreboard.Change.Worse) {
			return 0
		}
		return 2 - min(1, len(c.Cases[i].Changes))
	}
	var indexes []int
	for i, pair := range c.Cases {
		if !pair.SameText || len(pair.Changes) > 0 {
			indexes = append(indexes, i)
		}
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(rank(a), rank(b)) })
	return indexes
}

func (t *terminal) casePair(c *scoreboard.Comparison, i int) {
	t.line("\n%s", t.style.Bold(cmdline.OneLine(c.Cases[i].ID)))
	width := (min(cmp.Or(t.style.Width, 100), 160) - 6) / 2
	left, right := column(c.A.Cases[i].Output, width), column(c.B.Cases[i].Output, width)
	for row := range max(len(left), len(right)) {
		a, b := cell(left, row), cell(right, row)
		t.line("%s", strings.TrimRight("  "+a+strings.Repeat(" ", max(0, width-cmdline.Width(a)))+t.style.Dim(" │")+" "+b, " "))
	}
	for _, change := range c.Cases[i].Changes {
		status, word := check.Pass, t.lang.T("melhorou", "better")
		if change.Worse() {
			status, word = check.Fail, t.lang.T("piorou", "worse")
		}
		name := checkName(scoreboard.Result{Label: change.Label, Family: change.Family})
		t.line("  %s %s %s → %s: %s", t.paint(status, word), cmdline.OneLine(name), outcome(change.A), outcome(change.B), cmdline.OneLine(change.Detail))
	}
}

func outcome(passes stats.Count) string {
	switch {
	case passes.N > 1:
		return i18n.EN.Sprintf("%d/%d", passes.Hits, passes.N)
	case passes.Hits == 1:
		return mark(check.Pass)
	}
	return mark(check.Fail)
}

func cell(lines []string, row int) string {
	if row < len(lines) {
		return lines[row]
	}
	return ""
}

// column wraps an answer to a width, and cuts a long one short.
func column(text string, width int) []string {
	const tallest = 14
	text = cmdline.Printable(strings.ReplaceAll(strings.TrimSpace(text), "\t", "  "))
	lines := strings.Split(cmdline.Wrap(text, width), "\n")
	if len(lines) > tallest {
		return append(lines[:tallest], "…")
	}
	return lines
}

// summary is a table with a column for each side.
func summary(c *scoreboard.Comparison, lang i18n.Lang) [][]string {
	rows := [][]string{{"", cmdline.OneLine(c.A.Name), cmdline.OneLine(c.B.Name)}}
	rate := func(r stats.PassRate) string {
		return lang.Sprintf("%.0f%% (%.0f–%.0f%%)", 100*r.Value, 100*r.Low, 100*r.High)
	}
	for i, shift := range []*scoreboard.Shift{c.Code, c.Judge} {
		if family := []lens.Family{lens.Code, lens.Judge}[i]; shift != nil {
			rows = append(rows,
				[]string{lang.T("%s: checks que passam", "%s: checks that pass", family), tally(*c.A.Tally(family), lang), tally(*c.B.Tally(family), lang)},
				[]string{lang.T("%s: respostas sem falha (IC 95%%)", "%s: clean answers (95%% CI)", family), rate(shift.A), rate(shift.B)})
		}
	}
	a, b := spend(c.A.Spend, lang), spend(c.B.Spend, lang)
	rows = append(rows,
		[]string{lang.T("latência mediana", "median latency"), a[0], b[0]},
		[]string{lang.T("tokens por resposta", "tokens an answer"), a[1], b[1]},
		[]string{lang.T("custo de mil respostas", "cost of 1,000 answers"), a[2], b[2]})
	names := func(title string, a, b []string) {
		if len(a)+len(b) > 0 {
			rows = append(rows, []string{title, cmdline.OneLine(check.Excerpt(strings.Join(a, ", "))), cmdline.OneLine(check.Excerpt(strings.Join(b, ", ")))})
		}
	}
	names(lang.T("servido como", "served as"), c.A.Served, c.B.Served)
	names(lang.T("parâmetros recusados", "parameters refused"), c.A.Without, c.B.Without)
	names(lang.T("fixtures alteradas", "fixtures edited"), c.A.Edited, c.B.Edited)
	return rows
}

// readings say what the numbers allow one to conclude.
func readings(c *scoreboard.Comparison, lang i18n.Lang) []string {
	var sentences []string
	noisy := false
	for i, s := range []*scoreboard.Shift{c.Code, c.Judge} {
		family := []lens.Family{lens.Code, lens.Judge}[i]
		switch {
		case s == nil:
			continue
		case s.Better+s.Worse == 0:
			sentences = append(sentences, lang.T("%s: nenhum resultado mudou.", "%s: no result changed.", family))
			continue
		}
		reading := lang.T("a diferença é maior que o acaso", "the difference is more than chance")
		if s.Noise {
			reading, noisy = lang.T("a diferença pode ser ruído", "the difference could be noise"), true
		}
		sentences = append(sentences, lang.T("%s: melhorou em %d e piorou em %d de %d casos; %s (%s).", "%s: better in %d and worse in %d of %d cases; %s (%s).",
			family, s.Better, s.Worse, len(c.Cases), reading, i18n.PValue(s.P)))
	}
	if noisy && min(c.A.Repeats, c.B.Repeats) == 1 {
		sentences = append(sentences, lang.T("Mais casos, ou 'lentes record --repeat 5', separam o efeito do ruído.", "More cases, or 'lentes record --repeat 5', tell an effect from noise."))
	}
	if !slices.Equal(c.A.Judges, c.B.Judges) {
		sentences = append(sentences, lang.T("Os juízes diferem (%s; %s), então a família juiz não é comparável; fixe um em provenance.juiz.",
			"The judges differ (%s; %s), so family juiz is not comparable; pin one in provenance.juiz.", i18n.List(c.A.Judges), i18n.List(c.B.Judges)))
	}
	return sentences
}
