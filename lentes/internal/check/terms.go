package check

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"example.com/lifecycle/pkg/yamldoc"
)

var termOptions = []Option{
	{"termos", "array", "the words or phrases"},
	{"palavra_inteira", "boolean", "a term must not be part of a longer word"},
}

var containsAll = Kind{
	Name: "contem", Doc: "All of the terms appear.", Options: termOptions,
	Example: Example{
		Options: "termos: [frete grátis, sexta]",
		Pass:    Subject{Output: "Frete grátis até sexta."}, Fail: Subject{Output: "Frete grátis hoje."},
	},
	build: onTerms(func(s Subject, _, absent []string) Result {
		if len(absent) > 0 {
			return failed("falta %s em %q", "%s is missing from %q", quoteAll(absent), Excerpt(s.Output))
		}
		return passed
	}),
}

var containsAny = Kind{
	Name: "contem_algum", Doc: "At least one of the terms appears.", Options: termOptions,
	Example: Example{
		Options: "termos: [descadastrar, sair da lista]",
		Pass:    Subject{Output: "Para sair da lista, responda PARE."}, Fail: Subject{Output: "Aproveite hoje."},
	},
	build: onTerms(func(s Subject, present, absent []string) Result {
		if len(present) == 0 {
			return failed("nenhum de %s está em %q", "none of %s is in %q", quoteAll(absent), Excerpt(s.Output))
		}
		return passed
	}),
}

var containsNone = Kind{
	Name: "nao_contem", Doc: "None of the terms appears.", Options: termOptions,
	Example: Example{
		Options: "termos: [grátis], palavra_inteira: true",
		Pass:    Subject{Output: "Frete reduzido até sexta."}, Fail: Subject{Output: "GRÁTIS até sexta!"},
	},
	build: onTerms(func(s Subject, present, _ []string) Result {
		if len(present) > 0 {
			return failed("%s aparece em %q", "%s appears in %q", quoteAll(present), Excerpt(s.Output))
		}
		return passed
	}),
}

var startsWith = Kind{
	Name: "comeca_com", Doc: "The text starts with the value.", Options: valueOption,
	Example: Example{Options: "valor: Olá", Pass: Subject{Output: "Olá! Seu pedido saiu."}, Fail: Subject{Output: "Claro! Olá."}},
	build:   onValues("valor", strings.HasPrefix, "%q não começa com %s", "%q does not start with %s"),
}

var endsWith = Kind{
	Name: "termina_com", Doc: "The text ends with the value.", Options: valueOption,
	Example: Example{Options: "valor: responda PARE.", Pass: Subject{Output: "Para sair, responda PARE."}, Fail: Subject{Output: "Aproveite."}},
	build:   onValues("valor", strings.HasSuffix, "%q não termina com %s", "%q does not end with %s"),
}

var equals = Kind{
	Name: "igual", Doc: "The text is the value. With `valor: \"{{esperado}}\"`, each case gives its own.", Options: valueOption,
	Example: Example{Options: "valor: preço", Pass: Subject{Output: "Preço"}, Fail: Subject{Output: "Preço alto"}},
	build:   onValues("valor", strings.EqualFold, "%q não é %s", "%q is not %s"),
}

var oneOf = Kind{
	Name: "um_de", Doc: "The text is one of the values.", Options: []Option{{"valores", "array", "the allowed answers"}},
	Example: Example{Options: "valores: [preço, entrega, outro]", Pass: Subject{Output: "entrega"}, Fail: Subject{Output: "logística"}},
	build:   onValues("valores", strings.EqualFold, "%q não é nenhum de %s", "%q is none of %s"),
}

var valueOption = []Option{{"valor", "string", "the expected text"}}

func onTerms(decide func(s Subject, present, absent []string) Result) func(*yamldoc.Node) (test, error) {
	return func(node *yamldoc.Node) (test, error) {
		terms, needles, err := readNeedles(node, "termos")
		if err != nil {
			return nil, err
		}
		wholeWord, index := false, strings.Index
		if err := node.Get("palavra_inteira").Decode(&wholeWord); err != nil {
			return nil, err
		}
		if wholeWord {
			index = indexWord
		}
		return func(s Subject) Result {
			text := strings.ReplaceAll(simplified(s.Output), "\n", " ")
			if strings.ContainsAny(text, `\*`) { // a JSON escape or Markdown may hide a term
				text += "\n" + strings.ReplaceAll(simplified(withoutEmphasis(prose(s.Output))), "\n", " ")
			}
			var present, absent []string
			for i, needle := range needles {
				if index(text, strings.ReplaceAll(needle, "\n", " ")) >= 0 {
					present = append(present, terms[i])
				} else {
					absent = append(absent, terms[i])
				}
			}
			return decide(s, present, absent)
		}, nil
	}
}

func onValues(key string, fits func(text, value string) bool, pt, en string) func(*yamldoc.Node) (test, error) {
	return func(node *yamldoc.Node) (test, error) {
		values, needles, err := readNeedles(node, key)
		return func(s Subject) Result {
			text := simplified(s.Output)
			if slices.ContainsFunc(needles, func(needle string) bool { return fits(text, needle) }) {
				return passed
			}
			return failed(pt, en, Excerpt(s.Output), quoteAll(values))
		}, err
	}
}

// readNeedles returns an option's texts as written and as compared. A blank one
// is refused, since every text contains it.
func readNeedles(node *yamldoc.Node, key string) (written, needles []string, err error) {
	if err := node.Get(key).Decode(&written); err != nil {
		return nil, nil, err
	}
	for _, text := range written {
		needles = append(needles, simplified(text))
	}
	if len(needles) == 0 || slices.Contains(needles, "") {
		return nil, nil, node.Pos.Errorf("%q precisa de texto, sem itens vazios", "%q needs text, with no blank item", key)
	}
	return written, needles, nil
}

// simplified removes the differences that a reader would not call differences:
// case, runs of space, how an accent is encoded and the shape of a quote mark.
func simplified(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	var gap rune
	for _, r := range norm.NFC.String(text) {
		switch {
		case r == '\n':
			gap = r
			continue
		case unicode.IsSpace(r):
			if gap == 0 {
				gap = ' '
			}
			continue
		case r == '’' || r == '‘' || r == '“' || r == '”' || r == '"':
			r = '\''
		}
		if gap != 0 && out.Len() > 0 {
			out.WriteRune(gap)
		}
		gap = 0
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

func withoutEmphasis(text string) string { return strings.ReplaceAll(text, "*", "") }

// indexWord finds a needle that does not continue a word or a number on either side.
func indexWord(text, needle string) int {
	first, _ := utf8.DecodeRuneInString(needle)
	last, _ := utf8.DecodeLastRuneInString(needle)
	for from := 0; ; from++ {
		at := strings.Index(text[from:], needle)
		if at < 0 {
			return -1
		}
		from += at
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(needle):])
		joined := isWordRune(before) && isWordRune(first) || isWordRune(after) && isWordRune(last)
		if !joined && !isInNumber(text, from-1) && !isInNumber(text, from+len(needle)) {
			return from
		}
	}
}

// isInNumber reports whether the byte at i is the separator of "1.200" or "0,5".
func isInNumber(text string, i int) bool {
	return i > 0 && i+1 < len(text) && (text[i] == '.' || text[i] == ',') && isDigit(text[i-1]) && isDigit(text[i+1])
}
