package render

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/lens"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

const findingsOnATerminal = 10

// terminal gathers lines for a person to read.
type terminal struct {
	strings.Builder
	style cmdline.Style
	lang  i18n.Lang
}

func (t *terminal) line(format string, args ...any) { fmt.Fprintf(t, format+"\n", args...) }

func (t *terminal) table(indent, align string, rows [][]string) {
	for line := range strings.Lines(cmdline.Table(align, rows)) {
		t.WriteString(indent + line)
	}
}

func (t *terminal) paint(status check.Status, text string) string {
	switch status {
	case check.Pass:
		return t.style.Green(text)
	case check.Fail:
		return t.style.Red(text)
	}
	return t.style.Yellow(text)
}

func (t *terminal) flush(w io.Writer) error {
	_, err := io.WriteString(w, t.String())
	return err
}

// Text prints a board for a terminal or a CI log.
func Text(w io.Writer, board *scoreboard.Board, style cmdline.Style) error {
	t := &terminal{style: style, lang: board.Lang}
	for _, l := range board.Lenses {
		t.lens(l)
	}
	t.line("%s", style.Dim(legend.In(t.lang)))
	if board.Sample() {
		t.line("%s", style.Dim(sampleNote.In(t.lang)))
	}
	t.line("%s", style.Bold(t.paint(board.Status, conclusion(board).In(t.lang))))
	return t.flush(w)
}

func (t *terminal) lens(l *scoreboard.Lens) {
	t.line("%s %s  %s", t.paint(l.Status, mark(l.Status)), t.style.Bold(l.ID), t.style.Dim(cmdline.OneLine(cmp.Or(l.Path, t.lang.T("embutida", "built in")))))
	rows := versionTable(l, t.lang, t.paint)
	for i, heading := range rows[0] {
		rows[0][i] = t.style.Dim(heading)
	}
	t.table("  ", "", rows)
	for _, v := range l.Versions {
		found, more := findings(v, findingsOnATerminal)
		for _, f := range found {
			t.finding(v, f)
		}
		if more > 0 {
			t.line("    %s", t.style.Dim(andMore(more, t.lang)))
		}
	}
	for _, note := range l.Notes {
		t.line("  %s %s", t.style.Yellow("!"), cmdline.OneLine(note))
	}
	if l.Remedy != "" {
		t.line("  %s: %s", toRecord.In(t.lang), t.style.Cyan(cmdline.Printable(l.Remedy)))
	}
	t.line("  %s\n", t.style.Dim(notFor.In(t.lang)+": "+cmdline.OneLine(l.Provenance.NotFor)))
}

func (t *terminal) finding(v *scoreboard.Version, f finding) {
	where := cmdline.OneLine(f.place(v)) + f.aside(t.lang)
	switch {
	case f.Expected:
		t.line("    %s", t.style.Dim("✗ "+where+": "+cmdline.OneLine(f.Detail)))
	case f.Family == lens.Judge:
		t.line("    %s %s: %s", t.style.Yellow(mark(f.Status)), where, cmdline.OneLine(f.Detail))
	default:
		t.line("    %s %s: %s", t.paint(f.Status, mark(f.Status)), where, cmdline.OneLine(f.Detail))
	}
}

// checkName labels a judge's result as such wherever it stands alone.
func checkName(r scoreboard.Result) string {
	if r.Family == lens.Judge {
		return r.Label + " [juiz]"
	}
	return r.Label
}

// Answer prints one use of a lens: the output, its checks and the limit on its use.
func Answer(w io.Writer, use scoreboard.Use, lang i18n.Lang, style cmdline.Style) error {
	t := &terminal{style: style, lang: lang}
	t.line("%s\n", cmdline.Printable(strings.TrimSpace(use.Output)))
	var rows [][]string
	for _, family := range []lens.Family{lens.Code, lens.Judge} {
		for _, r := range use.Checks {
			if r.Family == family {
				rows = append(rows, []string{style.Dim(string(family)), t.paint(r.Status, mark(r.Status)) + " " + cmdline.OneLine(r.Label), cmdline.OneLine(r.Detail)})
			}
		}
	}
	t.table("", "", rows)
	if len(use.NotChecked) > 0 {
		t.line("%s", style.Dim(lang.T("não verificado: %s", "not checked: %s", cmdline.OneLine(strings.Join(use.NotChecked, ", ")))))
	}
	t.line("\n%s: %s", style.Bold(notFor.In(lang)), cmdline.OneLine(use.NotFor))
	return t.flush(w)
}
