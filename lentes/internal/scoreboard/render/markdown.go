package render

import (
	"fmt"
	"io"
	"strings"

	"example.com/lifecycle/lentes/internal/check"
	"example.com/lifecycle/lentes/internal/scoreboard"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/i18n"
)

const findingsInAComment = 25

// Markdown prints a board for a pull request or a job summary.
func Markdown(w io.Writer, board *scoreboard.Board) error {
	var out strings.Builder
	lang := board.Lang
	fmt.Fprintf(&out, "## %s %s\n", mark(board.Status), conclusion(board).In(lang))
	for _, l := range board.Lenses {
		fmt.Fprintf(&out, "\n### %s %s\n\n", mark(l.Status), code(l.ID))
		rows := versionTable(l, lang, func(_ check.Status, mark string) string { return mark })
		out.WriteString(markdownTable(rows) + "\n")
		for _, v := range l.Versions {
			found, more := findings(v, findingsInAComment)
			for _, f := range found {
				fmt.Fprintf(&out, "- %s %s%s: %s\n", mark(f.Status), code(f.place(v)), f.aside(lang), code(f.Detail))
			}
			if more > 0 {
				fmt.Fprintf(&out, "- %s\n", andMore(more, lang))
			}
		}
		for _, note := range l.Notes {
			fmt.Fprintf(&out, "- %s\n", escaped(note))
		}
		if l.Remedy != "" {
			fmt.Fprintf(&out, "- %s: %s\n", toRecord.In(lang), code(l.Remedy))
		}
		fmt.Fprintf(&out, "- **%s:** %s\n", notFor.In(lang), escaped(l.Provenance.NotFor))
	}
	fmt.Fprintf(&out, "\n%s\n", legend.In(lang))
	if board.Sample() {
		fmt.Fprintf(&out, "\n%s\n", sampleNote.In(lang))
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// ComparisonMarkdown prints a comparison's summary and the checks that changed.
func ComparisonMarkdown(w io.Writer, c *scoreboard.Comparison, lang i18n.Lang) error {
	var out strings.Builder
	fmt.Fprintf(&out, "### %s: %s → %s\n\n%s\n", code(c.ID), code(c.A.Name), code(c.B.Name), markdownTable(summary(c, lang)))
	for _, sentence := range readings(c, lang) {
		fmt.Fprintf(&out, "%s\n\n", escaped(sentence))
	}
	listed := 0
	for _, i := range differing(c) {
		for _, change := range c.Cases[i].Changes {
			if listed++; listed <= findingsInAComment {
				name := checkName(scoreboard.Result{Label: change.Label, Family: change.Family})
				fmt.Fprintf(&out, "- %s %s → %s: %s\n", code(c.Cases[i].ID+" · "+name), outcome(change.A), outcome(change.B), code(change.Detail))
			}
		}
	}
	if listed > findingsInAComment {
		fmt.Fprintf(&out, "- %s\n", andMore(listed-findingsInAComment, lang))
	}
	if c.A.Sample || c.B.Sample {
		fmt.Fprintf(&out, "\n%s\n", sampleNote.In(lang))
	}
	_, err := fmt.Fprintln(w, out.String())
	return err
}

func markdownTable(rows [][]string) string {
	var table strings.Builder
	for i, row := range rows {
		for _, text := range row {
			table.WriteString("| " + escaped(text) + " ")
		}
		if table.WriteString("|\n"); i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	return table.String()
}

// escaped keeps an author's text from being read as markup.
func escaped(text string) string {
	var out strings.Builder
	for _, r := range cmdline.OneLine(text) {
		if strings.ContainsRune("\\`*_[]<>|&~$", r) {
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

// code is for a model's text: in a code span, not even a link or a mention is live.
func code(text string) string {
	text = cmdline.OneLine(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
