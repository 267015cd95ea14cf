package report

import (
	"bytes"
	"cmp"
	"strings"
	"unicode/utf8"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/finding"
)

// widest is the most columns that prose takes; longer lines are hard to read.
const widest = 100

// page is text for a terminal. Its methods make users' text safe to print.
type page struct {
	bytes.Buffer
	cmdline.Style
}

func (p *page) width() int { return max(40, min(cmp.Or(p.Width, widest), widest)) }

func (p *page) line(parts ...string) {
	for _, part := range parts {
		p.WriteString(part)
	}
	p.WriteByte('\n')
}

// oneLine keeps users' text from driving the terminal or starting a line of its own.
func oneLine(text string) string {
	for _, b := range []byte(text) {
		if b < ' ' || b == 0x7f || b == 0xc2 { // 0xc2 starts the second block of control characters
			return strings.Join(strings.Fields(cmdline.Printable(text)), " ")
		}
	}
	return text
}

// prose wraps a message after a first prefix. On a terminal its `code` is coloured.
func (p *page) prose(first, indent, text string) {
	p.WriteString(first)
	room, inCode := p.width()-len(indent), false
	for rest := oneLine(text); ; p.WriteString(indent) {
		var line string
		line, rest = nextLine(rest, room)
		if !p.Color {
			p.WriteString(line)
		} else {
			for i, piece := range strings.Split(line, "`") {
				if inCode = inCode != (i > 0); inCode {
					piece = p.Cyan(piece)
				}
				p.WriteString(piece)
			}
		}
		if p.WriteByte('\n'); rest == "" {
			return
		}
	}
}

// nextLine cuts off the words that fit in room, and at least one.
func nextLine(text string, room int) (line, rest string) {
	if len(text) <= room {
		return text, ""
	}
	for rest = text; rest != ""; {
		word, after := nextWord(rest)
		if room -= utf8.RuneCountInString(word) + 1; room < -1 && line != "" {
			break
		}
		line, rest = text[:len(text)-len(rest)+len(word)], after
	}
	return line, rest
}

// nextWord cuts at a space, but not inside a short `code` span, which people copy.
func nextWord(text string) (word, rest string) {
	const longestSpan = 70
	from := 0
	if text[0] == '`' {
		from = strings.IndexByte(text[1:min(len(text), longestSpan)], '`') + 1
	}
	word, rest, _ = strings.Cut(text[from:], " ")
	return text[:from+len(word)], rest
}

// columns aligns lines at their tabs. When the first has none, those that end in a colon are headings.
func (p *page) columns(indent string, lines []string) {
	var widths [8]int
	for _, line := range lines {
		for c := range widths {
			cell, rest, found := strings.Cut(line, "\t")
			if !found {
				break
			}
			widths[c], line = max(widths[c], utf8.RuneCountInString(oneLine(cell))), rest
		}
	}
	for i, line := range lines {
		p.WriteString(indent)
		if i > 0 && !strings.Contains(lines[0], "\t") && (strings.Contains(line, "\t") || !strings.HasSuffix(line, ":")) {
			p.WriteString("  ")
		}
		for _, width := range widths {
			cell, rest, found := strings.Cut(line, "\t")
			if !found {
				break
			}
			cell, line = oneLine(cell), rest
			p.WriteString(cell)
			p.WriteString(strings.Repeat(" ", width-utf8.RuneCountInString(cell)+2))
		}
		p.line(oneLine(line))
	}
}

func (p *page) bySeverity(severity finding.Severity, text string) string {
	switch severity {
	case finding.Error:
		return p.Red(text)
	case finding.Warning:
		return p.Yellow(text)
	}
	return p.Cyan(text)
}

func (p *page) heading(title, subtitle string) {
	if subtitle != "" {
		subtitle = p.Dim(" · " + oneLine(subtitle))
	}
	p.line(p.Bold(oneLine(title)), subtitle)
}
