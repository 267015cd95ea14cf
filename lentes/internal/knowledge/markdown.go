package knowledge

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"example.com/lifecycle/pkg/lazy"
)

// comments are the author's notes, which no reader of the page sees.
var comments = lazy.Regexp(`(?s)<!--.*?-->`)

// Markdown makes a source of a Markdown document, a section to each heading.
// Passages keep their markup, which a model reads well.
func Markdown(id, document string) Source {
	content := []byte(comments().ReplaceAllString(withoutFrontMatter(unixLines(document)), ""))
	blocks := parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...)).Parse(text.NewReader(content))
	o := outline{source: Source{ID: id}}
	from := 0
	for node := blocks.FirstChild(); node != nil; node = node.NextSibling() {
		heading, ok := node.(*ast.Heading)
		if !ok || heading.Lines().Len() == 0 {
			continue
		}
		lines := heading.Lines()
		start := bytes.LastIndexByte(content[:lines.At(0).Start], '\n') + 1
		o.text(string(content[from:start]))
		o.heading(heading.Level, strings.Trim(string(lines.Value(content)), "*_ \n"))
		from = endOfLine(content, lines.At(lines.Len()-1).Start)
		if underlined := !bytes.Contains(content[start:lines.At(0).Start], []byte("#")); underlined {
			from = endOfLine(content, from)
		}
	}
	o.text(string(content[from:]))
	return o.finish()
}

func endOfLine(content []byte, at int) int {
	if length := bytes.IndexByte(content[at:], '\n'); length >= 0 {
		return at + length + 1
	}
	return len(content)
}

// withoutFrontMatter drops the settings that site generators put first, and
// keeps their title as the top heading.
func withoutFrontMatter(document string) string {
	rest, opened := strings.CutPrefix(document, "---\n")
	matter, body, closed := strings.Cut(rest, "\n---\n")
	key, _, isSetting := strings.Cut(matter, ":")
	if !opened || !closed || !isSetting || strings.ContainsAny(key, " \n") {
		return document
	}
	for line := range strings.Lines(matter) {
		if title, ok := strings.CutPrefix(line, "title:"); ok && !strings.HasPrefix(strings.TrimSpace(body), "# ") {
			return "# " + strings.Trim(title, " \"'\n") + "\n" + body
		}
	}
	return body
}
