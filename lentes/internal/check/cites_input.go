package check

import (
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

var onlyCitesInput = Kind{
	Name: "so_cita_entrada",
	Doc: "Every number in the output is in the input, which is the case's values that the prompt uses. " +
		"A figure that the model worked out fails too, since nobody has checked it.\n\n" +
		"Values are compared, and signs are not: `3.412`, `3,412` and `3412` agree, as do `12,5%`, `12.5%` and `0.125`, " +
		"and `3 mil`, `3k` and `3.000`. `12` is not found inside `2012`. List numbering is not a claim. " +
		"A lone separator before three digits groups thousands, so `1.250` is not `1,25`. Numbers in words count in Portuguese and English, in the output only above ten.",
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
	known := figures{values: map[decimal]bool{}}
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

// figures are the numbers that the sources hold.
type figures struct {
	values map[decimal]bool
	units  []int // scales given apart from any number, as in a heading "R$ mil"
}

func (f *figures) addDigits(source string) {
	headerCommas := 0
	for line := range strings.SplitSeq(source, "\n") {
		commas := strings.Count(line, ",")
		numbers := scanNumbers(line, commas > 0 && commas == headerCommas)
		if len(numbers) == 0 && commas > 0 && !strings.Contains(line, ", ") {
			headerCommas = commas
		}
		for _, n := range numbers {
			for _, value := range append(n.parts, n.value) {
				f.values[value] = true
			}
			if n.scale > 0 || n.isFraction() {
				f.values[n.value.shifted(n.scale)] = true
			}
		}
	}
	delete(f.values, "")
}

func (f *figures) addWords(source string) {
	for _, n := range scanSpelled(source) {
		f.values[n.value] = true
	}
	words := textfile.Words(source)
	for i, word := range words {
		if scale := scaleOf(word); scale > 0 && (i == 0 || !isDigit(words[i-1][0])) {
			f.units = append(f.units, scale)
			f.values[decimal("1").shifted(scale)] = true // "mil clientes"
		}
	}
}

func (f *figures) has(n number) bool {
	if n.scale > 0 {
		return f.values[n.value.shifted(n.scale)] || slices.Contains(f.units, n.scale) && f.values[n.value]
	}
	return f.values[n.value] || n.isFraction() && f.values[n.value.shifted(n.scale)] ||
		len(n.parts) > 0 && !slices.ContainsFunc(n.parts, func(part decimal) bool { return !f.values[part] })
}

// isFraction reports a percentage under 100; from there up, its fraction would
// match any count of one or two.
func (n number) isFraction() bool {
	return n.scale < 0 && strings.HasPrefix(string(n.value.shifted(n.scale)), "0.")
}

// claims returns the numbers in a text that state something.
func claims(text string) []number {
	var stated []number
	var lists numbering
	for line := range strings.SplitSeq(text, "\n") {
		// A bullet or a number may be followed by a label: "- Hipótese 1:".
		for range 2 {
			if m, ok := lists.next(line); ok {
				line = line[m.end:]
			}
		}
		numbers := withoutInlineList(line, scanNumbers(line, false))
		for _, n := range scanSpelled(line) {
			if len(n.value) > 1 && n.value != "10" { // "uma" and "two" are prose more often than data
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

var itemNouns = strings.Fields(`item hipotese hypothesis opcao option variacao variation variante variant
	passo step ponto point eixo theme alternativa alternative`)

// isReference reports a mention of one of the text's own items, or of the next:
// "start with hypothesis 2".
func (n *numbering) isReference(line string, figure number) bool {
	index, err := strconv.Atoi(figure.text)
	if err != nil || index < 1 || index > n.highest+1 {
		return false
	}
	noun := lastWord(strings.TrimRight(line[:figure.at], " #"))
	if slices.Contains(itemNouns, textfile.Fold(noun)) {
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
