package check

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/lifecycle/pkg/yamldoc"
)

var literalQuotes = Kind{
	Name: "citacoes_literais",
	Doc: "Every quotation is in the input, word for word. A quotation is text in straight, curly or angle quotes, " +
		"or on a line that starts with `>`. Case, spacing, bold and the punctuation at its ends are ignored, " +
		"and `[...]` or `…` may stand for words left out.",
	Options: []Option{{"min", "integer", "the fewest quotations; without it, an output with none passes"}},
	Example: Example{
		Pass: Subject{Input: "Achei o frete muito caro pra mim.", Output: `Preço: "o frete muito caro".`},
		Fail: Subject{Input: "Achei o frete muito caro pra mim.", Output: `Preço: "o frete é caro demais".`},
	},
	build: func(node *yamldoc.Node) (test, error) {
		var options struct {
			Min int `yaml:"min"`
		}
		err := node.Decode(&options)
		return func(s Subject) Result {
			quotes, source := quotations(prose(s.Output)), simplified(withoutEmphasis(s.Input))
			var invented []string
			for _, quote := range quotes {
				if !quotedFrom(source, simplified(withoutEmphasis(quote))) {
					invented = append(invented, quote)
				}
			}
			if invented = slices.Compact(invented); len(invented) > 0 {
				return failed("a entrada não diz %s", "the input does not say %s", quoteAll(invented))
			}
			if len(quotes) < options.Min {
				return failed("há %d citações, e o mínimo é %d", "there are %d quotations, and the minimum is %d", len(quotes), options.Min)
			}
			return passed
		}, err
	},
}

func quotations(text string) []string {
	var quotes []string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		quotes = append(quotes, markedQuotations(paragraph)...)
		for line := range strings.SplitSeq(paragraph, "\n") {
			if quote, ok := blockQuotation(line); ok {
				quotes = append(quotes, quote)
			}
		}
	}
	return slices.DeleteFunc(quotes, func(quote string) bool { return !strings.ContainsFunc(quote, isWordRune) })
}

// blockQuotation reads "> text", and passes over ">60 days", a signature and a line that has its own quote marks.
func blockQuotation(line string) (string, bool) {
	if m, listed := readMarker(line); listed {
		line = line[m.end:]
	}
	quote, ok := strings.CutPrefix(strings.TrimSpace(line), ">")
	comparison := firstWord(quote) == "" && !startsWithSpace(quote)
	return strings.TrimSpace(quote), ok && !comparison && !strings.HasPrefix(quote, " —") && len(markedQuotations(quote)) == 0
}

var closers = map[rune]string{'"': `"”`, '“': `”"`, '”': `”"`, '„': `“”"`, '「': "」", '«': "»", '‘': "’", '\'': "'"}

func markedQuotations(text string) []string {
	var quotes []string
	previous, resume := ' ', 0
	exhausted := map[string]bool{} // closers that the rest of the text lacks, so it is searched once
	for at, r := range text {
		// After a letter or digit, the mark is an apostrophe or inches.
		if closer, opens := closers[r]; opens && at >= resume && !isWordRune(previous) {
			start, end := at+utf8.RuneLen(r), -1
			if !exhausted[closer] {
				end = closingMark(text[start:], closer)
			}
			if exhausted[closer] = end < 0; end >= 0 {
				quotes, resume = append(quotes, text[start:start+end]), start+end+1
			} else if r != '\'' && r != '‘' { // left open, it still claims to be a quotation
				line, _, _ := strings.Cut(text[start:], "\n")
				quotes, resume = append(quotes, line), start+len(line)
			}
		}
		previous = r
	}
	return quotes
}

func closingMark(text, closer string) int {
	for at, r := range text {
		if !strings.ContainsRune(closer, r) {
			continue
		}
		if next, _ := utf8.DecodeRuneInString(text[at+utf8.RuneLen(r):]); !unicode.IsLetter(next) {
			return at
		}
	}
	return -1
}

var omissions = strings.NewReplacer("[...]", "…", "(...)", "…", "[…]", "…", "(…)", "…", "...", "…")

// quotedFrom finds the pieces of a quotation in order. Those around an omission
// come from one line, so that two people's words cannot be joined.
func quotedFrom(source, quote string) bool {
	pieces := strings.Split(omissions.Replace(quote), "…")
	if len(pieces) == 1 {
		return hasInOrder(strings.ReplaceAll(source, "\n", " "), pieces)
	}
	for line := range strings.SplitSeq(source, "\n") {
		if hasInOrder(line, pieces) {
			return true
		}
	}
	return false
}

func hasInOrder(text string, pieces []string) bool {
	for _, piece := range pieces {
		piece = strings.TrimFunc(strings.ReplaceAll(piece, "\n", " "), func(r rune) bool { return !isWordRune(r) })
		if piece == "" {
			continue
		}
		at := indexWord(text, piece)
		if at < 0 {
			return false
		}
		text = text[at+len(piece):]
	}
	return true
}
