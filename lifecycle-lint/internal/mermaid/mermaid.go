// Package mermaid draws a journey as a flowchart that GitHub can show.
package mermaid

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// Draw draws a journey as a flowchart, with each step once.
func Draw(j *journey.Journey, lang i18n.Lang) string {
	c := chart{Graph: flow.Build(j), lang: lang, names: make(map[*journey.Step]string, len(j.Steps)), drawn: map[string]bool{}}
	c.out.WriteString("flowchart TD\n")
	c.line("entry([%s])", label(cmp.Or(j.Name, j.ID), cmp.Or(j.Entry.Event, j.Audience.Segment)))
	reached := c.Reached()
	for i := range j.Steps {
		step := &j.Steps[i]
		c.names[step] = "s" + strconv.Itoa(i+1)
		class := ""
		if !reached[i] {
			class = ":::dead"
		} else if step.Type == journey.Message {
			class = ":::message"
		}
		c.line("%s%s%s", c.names[step], c.shape(step), class)
	}
	c.edges("entry", "", 0, map[int]bool{})
	for _, node := range c.Nodes {
		for i, to := range node.Next {
			if node.Step != nil {
				c.edges(c.names[node.Step], c.edgeLabel(node, i), to, map[int]bool{})
			}
		}
	}
	c.exits()
	c.line("classDef message stroke-width:3px")
	c.line("classDef dead stroke-dasharray:4 4,opacity:0.5")
	return c.out.String()
}

type chart struct {
	*flow.Graph
	lang  i18n.Lang
	out   strings.Builder
	names map[*journey.Step]string
	drawn map[string]bool
}

// line writes a line once: a step that several arms name would repeat its edges.
func (c *chart) line(format string, args ...any) {
	if line := fmt.Sprintf("    "+format+"\n", args...); !c.drawn[line] {
		c.drawn[line] = true
		c.out.WriteString(line)
	}
}

func (c *chart) shape(step *journey.Step) string {
	switch step.Type {
	case journey.Message:
		return "[" + label(phrase.Channel(step.Channel), step.Label()) + "]"
	case journey.Delay:
		if step.Until != "" {
			return "(" + label(c.lang.T("espera até", "wait until"), step.Until) + ")"
		}
		return "(" + label(c.lang.T("espera %s", "wait %s", phrase.Duration(step.Wait))) + ")"
	case journey.Branch:
		return "{" + label(step.Label()) + "}"
	case journey.Loop:
		return "{{" + label(step.Label()) + "}}"
	case journey.Parallel:
		return "[/" + label(step.Label(), c.lang.T("em paralelo", "in parallel")) + "\\]"
	}
	return "[[" + label(step.Label()) + "]]"
}

func (c *chart) edgeLabel(from flow.Node, i int) string {
	switch step := from.Step; {
	case step.Type == journey.Branch && len(step.Arms) > 0:
		return step.Arms[i].Name
	case step.Type != journey.Loop:
	case step.MaxIterations == 0:
		return c.lang.T("sem teto", "no cap")
	case i == 0 && len(from.Next) == 2:
		return c.lang.T("%d voltas", "%d passes", step.MaxIterations)
	}
	return ""
}

// edges draws the way to a node, looking through the nodes that are no step.
func (c *chart) edges(from, text string, to int, passed map[int]bool) {
	node, arrow := c.Nodes[to], "-->"
	if text != "" {
		arrow += "|" + label(text) + "|"
	}
	switch {
	case node.Step != nil:
		c.line("%s %s %s", from, arrow, c.names[node.Step])
	case len(node.Next) == 0:
		c.line("done([%s])", label(c.lang.T("fim", "end")))
		c.line("%s %s done", from, arrow)
	case !passed[to]:
		passed[to] = true
		for _, next := range node.Next {
			c.edges(from, text, next, passed)
		}
	}
}

func (c *chart) exits() {
	if len(c.Journey.Exits) == 0 {
		return
	}
	lines := []string{c.lang.T("sai a qualquer momento:", "leaves at any moment:")}
	for _, exit := range c.Journey.Exits {
		lines = append(lines, phrase.Exit(exit).In(c.lang))
	}
	c.line("exits>%s]", label(lines...))
	c.line("entry -.- exits")
}

// label quotes lines of text. Whatever Mermaid, Markdown or HTML could act on becomes an entity code.
func label(lines ...string) string {
	var text strings.Builder
	for _, line := range lines {
		if line != "" && text.Len() > 0 {
			text.WriteString("<br>")
		}
		for _, r := range line {
			switch {
			case unicode.IsSpace(r) || unicode.IsControl(r):
				text.WriteByte(' ')
			case strings.ContainsRune("\"#&<>`*\\|%;$[]{}", r):
				fmt.Fprintf(&text, "#%d;", r)
			default:
				text.WriteRune(r)
			}
		}
	}
	return `"` + cmp.Or(text.String(), " ") + `"`
}
