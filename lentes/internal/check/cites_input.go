package check

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

var onlyCitesInput = Kind{
	Name: "so_cita_entrada",
	Doc: "Every number in the output is in the input, which is the case's values that the prompt uses. " +
		"A figure that the model worked out fails too, since nobody has checked it.\n\n" +
		"Values are compared, and signs are not: `3.412`, `3,412` and `3412` agree, as do `12,5%`, `12.5%` and `0.125`, " +
		"and `3 mil`, `3k` and `3.000`. `12` is not found inside `2012`. List numbering is not a claim, nor is the digit in a name such as `B2B` or `GA4`. A month in a date agrees with its name. " +
		"A lone separator before three digits groups thousands, so `1.250` is not `1,25`. Numbers in words count in Portuguese and English, in the output only above ten or as a percentage.",
	Options: []Option{
		{"exceto", "array", "numbers that are always allowed"},
		{"com_prompt", "boolean", "also allow the numbers in the prompt's own text, examples included"},
	},
	Example: Example{
		Pass: Subject{Input: "3.412 clientes, churn de 12,5%", Output: "1. Churn is 12.5% of 3,412 customers."},
		Fail: Subject{Input: "3.412 clientes, churn de 12,5%", Output: "1. About 400 customers will leave."},
	},
	build: func(node *yamldoc.Node) (test, error) {
		var options struct {
			Except     []string `yaml:"exceto"`
			WithPrompt bool     `yaml:"com_prompt"`
		}
		err := node.Decode(&options)
		return func(s Subject) Result {
			sources := append([]string{s.Input}, options.Except...)
			if options.WithPrompt {
				sources = append(sources, s.Prompt)
			}
			if invented := Uncited(prose(s.Output), sources...); len(invented) > 0 {
				return failed("a entrada não tem %s", "the input does not have %s", quoteAll(invented))
			}
			return passed
		}, err
	},
}

// Uncited returns the numbers that a text states and no source does, as the text spells them.
func Uncited(text string, sources ...string) []string {
	stated := claims(text)
	if len(stated) == 0 {
		return nil
	}
	known := figures{values: map[decimal]form{}}
	for _, source := range sources {
		known.addDigits(source)
	}
	// Most outputs are settled by the digits, and reading words costs more.
	if stated = slices.DeleteFunc(stated, known.has); len(stated) == 0 {
		return nil
	}
	for _, source := range sources {
		known.addWords(source)
	}
	var missing []string
	seen := map[string]bool{}
	for _, n := range stated {
		if !known.has(n) && !seen[n.text] {
			missing, seen[n.text] = append(missing, n.text), true
		}
	}
	return missing
}

// claims returns the numbers in a text that state something.
func claims(text string) []number {
	var stated []number
	var lists numbering
	for line := range strings.SplitSeq(text, "\n") {
		line = strings.TrimLeftFunc(line, func(r rune) bool { return r == '>' || unicode.In(r, unicode.So, unicode.Mn, unicode.Space) })
		// A bullet or a number may be followed by a label: "- Hipótese 1:".
		for range 2 {
			// A list may skip an item, but "90. That is the limit" is none.
			if m, _ := readMarker(line); m.number > lists.highest+10 {
				break
			}
			if m, ok := lists.next(line); ok {
				line = line[m.end:]
			}
		}
		numbers := withoutInlineList(line, scanNumbers(line, false))
		for _, n := range scanSpelled(line) {
			if len(n.value) > 1 && n.value != "10" || n.scale < 0 { // "uma" and "two" are prose more often than data
				numbers = append(numbers, n)
			}
		}
		for _, n := range numbers {
			if !lists.isReference(line, n) {
				stated = append(stated, n)
			}
		}
	}
	return stated
}

// withoutInlineList drops the numbering of "(1) this, (2) that".
func withoutInlineList(line string, numbers []number) []number {
	if len(numbers) < 2 {
		return numbers
	}
	var kept []number
	items := 0
	for _, n := range numbers {
		before, after := strings.TrimRight(line[:n.at], " "), line[n.at+len(n.text):]
		opensItem := strings.HasPrefix(after, ") ") || strings.HasPrefix(after, ". ") && (lastWord(before) == "" || items > 1 && conjunctions.has(lastWord(before)))
		if opensItem && n.text == strconv.Itoa(items+1) {
			items++
		} else {
			kept = append(kept, n)
		}
	}
	if items < 2 {
		return numbers
	}
	return kept
}

const itemNouns wordSet = " item itens items hipotese hipoteses hypothesis hypotheses opcao opcoes option options variacao variacoes " +
	"variation variations variante variant passo passos step steps ponto point eixo eixos theme themes alternativa alternative "

// isReference reports a mention of one of the text's own items, or of the next:
// "start with hypothesis 2", "options 1 and 3".
func (n *numbering) isReference(line string, figure number) bool {
	index, err := strconv.Atoi(figure.text)
	if err != nil || index < 1 || index > n.highest+1 {
		return false
	}
	before := strings.TrimRight(line[:figure.at], " #")
	noun := lastWord(before)
	if strings.HasSuffix(before, ",") || wordSet(" e ou and or ").has(noun) {
		plural := lastWord(strings.TrimRight(strings.TrimSuffix(before, noun), "0123456789, "))
		return index <= n.highest && strings.HasSuffix(plural, "s") && itemNouns.has(textfile.Fold(plural))
	}
	if itemNouns.has(textfile.Fold(noun)) {
		n.highest = max(n.highest, index)
		return true
	}
	return noun != "" && index <= n.last[strings.ToLower(noun)]
}

func quoteAll(texts []string) i18n.Message {
	const most = 6
	quoted := make([]string, 0, most+1)
	for _, text := range texts[:min(len(texts), most)] {
		quoted = append(quoted, strconv.Quote(Excerpt(text)))
	}
	if len(texts) > most {
		quoted = append(quoted, "…")
	}
	return i18n.Verbatim(strings.Join(quoted, ", "))
}
