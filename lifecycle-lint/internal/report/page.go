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
	room, inCode, start := p.width()-len(indent), false, true
	for rest := oneLine(text); rest != ""; {
		var word string
		word, rest = nextWord(rest)
		size := utf8.RuneCountInString(word)
		switch {
		case start:
		case size >= room:
			p.WriteByte('\n')
			p.WriteString(indent)
			room = p.width() - len(indent)
		default:
			p.WriteByte(' ')
			room--
		}
		room, start = room-size, false
		if !p.Color {
			p.WriteString(word)
			continue
		}
		for i, piece := range strings.Split(word, "`") {
			if inCode = inCode != (i > 0); inCode {
				piece = p.Cyan(piece)
			}
			p.WriteString(piece)
		}
	}
	p.WriteByte('\n')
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

// columns aligns lines at their tabs. A line with none is a heading for those below it.
func columns(lines []string) []string {
	var widths [8]int
	rows, headed := make([][]string, len(lines)), false
	for i, line := range lines {
		rows[i] = strings.SplitN(line, "\t", len(widths))
		for c, cell := range rows[i] {
			if rows[i][c] = oneLine(cell); len(rows[i]) > 1 {
				widths[c] = max(widths[c], utf8.RuneCountInString(rows[i][c]))
			}
		}
	}
	aligned := make([]string, len(lines))
	for i, row := range rows {
		var line strings.Builder
		if headed = headed || i == 0 && len(row) == 1; headed && (len(row) > 1 || !strings.HasSuffix(row[0], ":")) {
			line.WriteString("  ")
		}
		for c, cell := range row {
			if line.WriteString(cell); c < len(row)-1 {
				line.WriteString(strings.Repeat(" ", widths[c]-utf8.RuneCountInString(cell)+2))
			}
		}
		aligned[i] = line.String()
	}
	return aligned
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
