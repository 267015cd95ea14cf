package brief

import (
	"bytes"
	"fmt"
	"strings"

	"example.com/lifecycle/pkg/lazy"
)

// markup matches what Markdown would act on. An underscore inside a word is left, since it does nothing there.
var markup = lazy.Regexp("[\\\\`*\\[\\]|~]|<\\b|<[/!?]|&[#\\w]|\\b_|_\\b|^[-+#>=]")

func escape(text string) string {
	return markup().ReplaceAllString(strings.Join(strings.Fields(text), " "), `\$0`)
}

// Markdown renders the brief for a pull request or a wiki.
func (d *Document) Markdown() []byte {
	var out bytes.Buffer
	fmt.Fprintf(&out, "# %s\n\n%s\n\n%s\n\n", escape(d.Title), escape(d.Kicker), escape(d.Lead))
	for _, figure := range d.Figures {
		fmt.Fprintf(&out, "- **%s** %s\n", escape(figure.Value), escape(figure.Label))
	}
	for _, section := range d.Sections {
		fmt.Fprintf(&out, "\n## %s\n", escape(section.Heading))
		for _, block := range section.Blocks {
			out.WriteString("\n" + block.markdown())
			if block.Query > 0 {
				fmt.Fprintf(&out, "%s(%s)\n", strings.Repeat("\n", min(1, len(block.Bars))), d.Lang.T("consulta %d", "query %d", block.Query))
			}
		}
	}
	fmt.Fprintf(&out, "\n## %s\n\n%s\n", d.QueriesHeading(), escape(d.QueriesHint()))
	for _, query := range d.Queries {
		fmt.Fprintf(&out, "\n### %d. %s\n\n%s", query.Number, escape(query.Title), fenced("sql", query.SQL))
	}
	return out.Bytes()
}

// QueriesHeading heads the appendix.
func (d *Document) QueriesHeading() string { return d.Lang.T("As consultas", "The queries") }

// QueriesHint says how to run them.
func (d *Document) QueriesHint() string {
	return d.Lang.T("Cada uma roda com segment-brief sql, nos mesmos dados.", "Each runs with segment-brief sql, on the same data.")
}

func (b Block) markdown() string {
	var lines []string
	switch {
	case b.Code != "":
		return fenced("", b.Code)
	case b.Callout != "":
		lines = append(lines, "> "+escape(b.Callout))
	case b.Table != nil:
		rule := strings.Repeat("|---", b.Table.Labels) + strings.Repeat("|--:", len(b.Table.Head)-b.Table.Labels) + "|"
		lines = append(lines, tableRow(b.Table.Head), rule)
		for _, row := range b.Table.Rows {
			lines = append(lines, tableRow(row))
		}
	case b.Text != "":
		lines = append(lines, escape(b.Text))
	}
	for _, item := range b.List {
		lines = append(lines, "- "+escape(item))
	}
	for _, stop := range b.Timeline {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("- **%s**, %s. %s", escape(stop.When), escape(stop.What), escape(stop.Detail))))
	}
	return strings.Join(lines, "\n") + "\n"
}

func tableRow(cells []string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + escape(cell) + " |"
	}
	return row
}

func fenced(language, code string) string {
	fence := "```"
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence + language + "\n" + code + "\n" + fence + "\n"
}
