package journey

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"example.com/lifecycle/pkg/yamldoc"
)

// span is the lines of a journey or a step.
type span struct{ from, to, column int }

func readIgnores(comments []yamldoc.Comment, journeys []*yamldoc.Node) []Ignore {
	var ignores []Ignore
	var layout *fileLayout
	for _, comment := range comments {
		for _, id := range ignoredRules(comment.Text) {
			if layout == nil {
				layout = layoutOf(journeys)
			}
			line, scope := layout.aim(comment)
			ignores = append(ignores, Ignore{Pos: comment.Pos, RuleID: id, Line: line, From: scope.from, To: scope.to})
		}
	}
	return ignores
}

// ignoredRules reads "lifecycle-lint: ignore L007, L008 reason". The first word
// is always taken as a rule, so that a slip is reported and not passed over.
func ignoredRules(comment string) []string {
	_, directive, found := strings.Cut(strings.ToLower(comment), "lifecycle-lint:")
	words := strings.FieldsFunc(directive, func(r rune) bool { return r == ',' || r == ':' || unicode.IsSpace(r) })
	if !found || len(words) == 0 || words[0] != "ignore" {
		return nil
	}
	ids := []string{""}
	for i, word := range words[1:] {
		if i == 0 {
			ids[0] = strings.ToUpper(word)
		} else if len(word) == len("L007") && word[0] == 'l' && strings.Trim(word[1:], "0123456789") == "" {
			ids = append(ids, strings.ToUpper(word))
		} else {
			break
		}
	}
	return ids
}

type fileLayout struct {
	lines           []int // that hold content, in order
	journeys, steps []span
}

func layoutOf(journeys []*yamldoc.Node) *fileLayout {
	l := &fileLayout{}
	for _, j := range journeys {
		l.journeys = append(l.journeys, l.measure(j))
		for _, step := range j.Get("steps").List() {
			l.steps = append(l.steps, l.measure(step))
		}
	}
	slices.Sort(l.lines)
	return l
}

func (l *fileLayout) measure(n *yamldoc.Node) span {
	s := span{from: n.Pos.Line, to: n.Pos.Line, column: n.Pos.Column}
	l.lines = append(l.lines, n.Pos.Line)
	for _, item := range n.Items {
		s.to = max(s.to, l.measure(item).to)
	}
	for _, pair := range n.Pairs {
		l.lines = append(l.lines, pair.Pos.Line)
		s.to = max(s.to, pair.Pos.Line, l.measure(pair.Value).to)
	}
	return s
}

// aim finds the line that a comment is about, and the step or else the journey around it.
func (l *fileLayout) aim(comment yamldoc.Comment) (line int, scope span) {
	i, _ := slices.BinarySearch(l.lines, comment.Pos.Line)
	line = l.lines[min(i, len(l.lines)-1)]
	if comment.Trailing {
		line = comment.Pos.Line
	} else if i > 0 {
		// Indented under a step's last line, it is about that step, not the next.
		if above, ok := around(l.steps, l.lines[i-1]); ok && above.to < comment.Pos.Line && comment.Pos.Column >= above.column {
			return above.from, above
		}
	}
	if step, ok := around(l.steps, line); ok {
		return line, step
	}
	if j, ok := around(l.journeys, line); ok {
		return line, j
	}
	return line, span{from: 1, to: math.MaxInt}
}

func around(spans []span, line int) (span, bool) {
	i, exact := slices.BinarySearchFunc(spans, line, func(s span, line int) int { return s.from - line })
	if !exact {
		i--
	}
	if i < 0 || line > spans[i].to {
		return span{}, false
	}
	return spans[i], true
}
