package knowledge

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// HTML makes a source of a page's own text, a section to each heading. Menus,
// scripts and the site's header and footer are left out.
func HTML(id, document string) (Source, error) {
	root, err := html.Parse(strings.NewReader(document))
	if err != nil {
		return Source{}, err
	}
	p := page{outline: outline{source: Source{ID: id}}}
	content := cmp.Or(find(root, atom.Main), root)
	if title := find(root, atom.Title); title != nil && find(content, atom.H1) == nil {
		p.heading(1, textOf(title))
	}
	p.walk(content, content != root)
	p.flush()
	return p.finish(), nil
}

type page struct {
	outline
	pending strings.Builder
}

var (
	headingTags = []atom.Atom{atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6, atom.Summary}
	unreadTags  = []atom.Atom{
		atom.Head, atom.Script, atom.Style, atom.Noscript, atom.Template, atom.Svg, atom.Iframe, atom.Nav, atom.Select,
	}
	lineTags = []atom.Atom{
		atom.P, atom.Div, atom.Br, atom.Li, atom.Tr, atom.Dt, atom.Dd, atom.Pre, atom.Blockquote, atom.Section,
		atom.Article, atom.Aside, atom.Header, atom.Footer, atom.Table, atom.Caption, atom.Figcaption, atom.Address,
		atom.Button, atom.Hr,
	}
)

func (p *page) walk(node *html.Node, inContent bool) {
	tag := node.DataAtom
	// A summary is an accordion's question, and counts as the smallest heading.
	switch level := min(slices.Index(headingTags, tag)+1, len(p.headings)); {
	case node.Type == html.TextNode:
		p.pending.WriteString(strings.ReplaceAll(node.Data, "\n", " "))
		return
	case slices.Contains(unreadTags, tag), slices.Contains(node.Attr, html.Attribute{Key: "role", Val: "navigation"}):
		return
	case !inContent && (tag == atom.Footer || tag == atom.Header && find(node, atom.H1) == nil):
		return
	case level > 0:
		p.flush()
		p.heading(level, textOf(node))
		return
	case (tag == atom.Td || tag == atom.Th) && strings.HasSuffix(p.pending.String(), "\t"):
		p.pending.WriteString("| ")
	}
	isLine := slices.Contains(lineTags, tag)
	if isLine {
		p.pending.WriteByte('\n')
	}
	for child := range node.ChildNodes() {
		if child.Type == html.ElementNode || tag != atom.Tr {
			p.walk(child, inContent || tag == atom.Article || tag == atom.Section)
		}
	}
	if isLine {
		p.pending.WriteByte('\n')
	} else if tag == atom.Td || tag == atom.Th {
		p.pending.WriteByte('\t')
	}
}

func (p *page) flush() {
	var lines []string
	for line := range strings.Lines(p.pending.String()) {
		if words := strings.Fields(line); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	p.text(strings.Join(lines, "\n"))
	p.pending.Reset()
}

func find(root *html.Node, tag atom.Atom) *html.Node {
	for node := range root.Descendants() {
		if node.DataAtom == tag && node.Namespace == "" {
			return node
		}
	}
	return nil
}

func textOf(root *html.Node) string {
	var text strings.Builder
	for node := range root.Descendants() {
		switch {
		case node.DataAtom == atom.Br:
			text.WriteByte(' ')
		case node.Type == html.TextNode && node.Parent.Namespace == "" && !slices.Contains(unreadTags, node.Parent.DataAtom):
			text.WriteString(node.Data)
		}
	}
	return text.String()
}
