package report

import (
	"bytes"
	"cmp"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/finding"
)

// Text writes the report for a terminal.
func (a *Audit) Text(w io.Writer) error {
	// A piece of work is a few findings of one section, so that a long section is shared out too.
	type piece struct {
		*section
		from, to int
	}
	const pieceSize = 64
	var pieces []piece
	for _, s := range a.sections() {
		for from := 0; from < len(s.findings); from += pieceSize {
			pieces = append(pieces, piece{&s, from, min(from+pieceSize, len(s.findings))})
		}
	}
	err := stream(w, len(pieces), func(out *bytes.Buffer, i int) {
		p, source := &page{Buffer: *out, Style: a.Style}, &source{read: a.Source}
		if pieces[i].from == 0 {
			p.heading(pieces[i].title, pieces[i].subtitle)
			p.line()
		}
		for _, f := range pieces[i].findings[pieces[i].from:pieces[i].to] {
			a.writeFinding(p, f, source)
		}
		*out = p.Buffer
	})
	if err != nil {
		return err
	}
	p := &page{Style: a.Style}
	a.writeEnding(p)
	_, err = p.WriteTo(w)
	return err
}

func (a *Audit) writeFinding(p *page, f *finding.Finding, source *source) {
	p.line("  ", p.Bold(p.bySeverity(f.Severity, f.Severity.In(a.Lang)+" "+f.RuleID)), "  ", p.Bold(f.Title.In(a.Lang)))
	if f.Pos.File != "" {
		place := oneLine(f.Pos.String())
		if code := source.excerpt(f.Pos, max(30, p.width()-utf8.RuneCountInString(place)-7)); code != "" {
			place += " │ " + code
		}
		p.line("    ", p.Dim(place))
	}
	p.prose("    ", "    ", f.Detail.In(a.Lang))
	if f.Witness != nil {
		p.columns("      ", f.Witness(a.Lang))
	}
	p.prose("    "+p.Green("→")+" ", "      ", f.Fix.In(a.Lang))
	p.line()
}

func (a *Audit) writeEnding(p *page) {
	const fitsInTheHead, mostNotes = 10, 8
	if len(a.Findings) > fitsInTheHead {
		a.writeTally(p)
	}
	verdict := p.Green("✓")
	if len(a.Findings) > 0 {
		worst := slices.MaxFunc(a.Findings, func(x, y *finding.Finding) int { return cmp.Compare(x.Severity, y.Severity) }).Severity
		verdict = p.bySeverity(worst, [...]string{finding.Info: "✓", finding.Warning: "!", finding.Error: "✗"}[worst])
	}
	p.line(verdict, " ", p.Bold(a.summary().In(a.Lang)))
	if a.Plan != "" {
		p.line()
		p.heading(a.Lang.T("Por onde começar", "Where to start"), a.Lang.T("escrito por um modelo", "written by a model"))
		for paragraph := range strings.Lines(a.Plan) {
			p.prose("  ", "     ", strings.TrimSpace(paragraph))
		}
	}
	if len(a.Notes) > 0 {
		p.line()
		p.heading(a.Lang.T("O que não foi verificado", "What was not checked"), "")
	}
	for _, note := range a.Notes[:min(len(a.Notes), mostNotes)] {
		p.prose("  · ", "    ", a.note(note))
	}
	if more := len(a.Notes) - mostNotes; more > 0 {
		p.prose("  · ", "    ", a.Lang.T("e mais %d; `--format json` traz todas as notas.", "and %d more; `--format json` has every note.", more))
	}
}

// writeTally counts a long report by rule, the worst and commonest first.
func (a *Audit) writeTally(p *page) {
	type kind struct {
		rule     string
		severity finding.Severity
	}
	counts := map[kind]int{}
	for _, f := range a.Findings {
		counts[kind{f.RuleID, f.Severity}]++
	}
	var rows [][]string
	for _, k := range slices.SortedFunc(maps.Keys(counts), func(x, y kind) int {
		return cmp.Or(cmp.Compare(y.severity, x.severity), cmp.Compare(counts[y], counts[x]), cmp.Compare(x.rule, y.rule))
	}) {
		rows = append(rows, []string{"", strconv.Itoa(counts[k]), p.bySeverity(k.severity, k.severity.In(a.Lang)), k.rule, rules.Find(k.rule).Title.In(a.Lang)})
	}
	p.heading(a.Lang.T("Resumo", "Summary"), a.Lang.T("lifecycle-lint rules ID explica cada regra", "lifecycle-lint rules ID explains each rule"))
	p.line(cmdline.Table("lr", rows))
}

// source finds lines in the file that was last asked about, going on from the last line found.
type source struct {
	read    func(name string) []byte
	name    string
	text    []byte
	newline []byte
	line    int    // the number of the first line in rest
	rest    []byte // of text
}

func (s *source) lineAt(pos finding.Position) []byte {
	if s.name != pos.File && s.read != nil {
		s.name, s.text, s.newline, s.line = pos.File, s.read(pos.File), []byte("\n"), math.MaxInt
		if !bytes.Contains(s.text, s.newline) {
			s.newline = []byte("\r")
		}
	}
	if pos.Line < s.line {
		s.line, s.rest = 1, s.text
	}
	for ; s.line < pos.Line; s.line++ {
		_, s.rest, _ = bytes.Cut(s.rest, s.newline)
	}
	line, _, _ := bytes.Cut(s.rest, s.newline)
	return line
}

// excerpt returns a position's line. Of a long one, such as minified JSON, it returns the part from the position on.
func (s *source) excerpt(pos finding.Position, room int) string {
	if pos.Line < 1 {
		return ""
	}
	line, before := s.lineAt(pos), ""
	if skipped := skip(line, pos.Column-1); utf8.RuneCount(bytes.TrimSpace(line[:skipped])) > room/2 {
		line, before = line[skipped:], "…"
	}
	line = bytes.TrimSpace(line)
	if end := skip(line, room); end < len(line) {
		return before + oneLine(string(line[:end])) + "…"
	}
	return before + oneLine(string(line))
}

// skip returns the length in bytes of a text's first characters.
func skip(text []byte, characters int) int {
	at := 0
	for ; characters > 0 && at < len(text); characters-- {
		_, size := utf8.DecodeRune(text[at:])
		at += size
	}
	return at
}
