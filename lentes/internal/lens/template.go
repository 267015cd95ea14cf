package lens

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"example.com/lifecycle/lentes/internal/sheet"
	"example.com/lifecycle/pkg/yamldoc"
)

// template is text with {{variables}}. It is cut up once, so a value is never
// read as a template.
type template struct {
	literals  []string // one more than variables
	variables []string
}

func parseTemplate(text string, at yamldoc.Pos) (template, error) {
	t := template{literals: []string{""}}
	for {
		literal := &t.literals[len(t.literals)-1]
		before, after, opened := strings.Cut(text, "{{")
		inside, rest, closed := strings.Cut(after, "}}")
		name := strings.TrimSpace(inside)
		switch {
		case !opened:
			*literal += text
			return t, nil
		case strings.HasSuffix(before, `\`):
			*literal, text = *literal+strings.TrimSuffix(before, `\`)+"{{", after
		case !closed || strings.HasPrefix(name, `"`) || strings.HasPrefix(name, "{"): // a JSON example
			*literal, text = *literal+before+"{", "{"+after
		case sheet.Name(name) == "" || strings.ContainsFunc(name, isForeignToName):
			return t, at.Errorf(`{{%.40s}} não é uma variável; para enviar as chaves ao modelo, escreva \{{`,
				`{{%.40s}} is not a variable; to send the braces to the model, write \{{`, inside)
		default:
			*literal, text = *literal+before, rest
			t.literals, t.variables = append(t.literals, ""), append(t.variables, sheet.Name(name))
		}
	}
}

func isForeignToName(r rune) bool {
	return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !strings.ContainsRune("_- ", r)
}

func (t template) render(values map[string]string) string {
	pieces := make([]string, 0, 8)
	for i, literal := range t.literals {
		if pieces = append(pieces, literal); i < len(t.variables) {
			pieces = append(pieces, values[t.variables[i]])
		}
	}
	// How an editor encodes an accent must not make a fixture stale.
	return norm.NFC.String(strings.Join(pieces, ""))
}
