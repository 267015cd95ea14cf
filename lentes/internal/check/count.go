package check

import (
	"strconv"
	"strings"
	"time"

	"github.com/rivo/uniseg"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/yamldoc"
)

var countOptions = []Option{{"min", "integer", "the fewest"}, {"max", "integer", "the most"}}

var itemCount = Kind{
	Name: "contagem_itens",
	Doc: "The top-level list has that many items, whatever its markers: `-`, `•`, `1.`, `a)`, `### 1.`, `Hipótese 1:`, `Variação A:` or emoji. " +
		"Sub-items do not count. A JSON array counts its elements, also when it is an object's only field.",
	Options: countOptions,
	Example: Example{
		Options: "min: 2, max: 2",
		Pass:    Subject{Output: "1. Preço\n   - tabela nova\n2. Frete"}, Fail: Subject{Output: "- Preço\n- Frete\n- Prazo"},
	},
	build: onCount(countItems, i18n.M("itens", "items")),
}

var wordCount = Kind{
	Name: "contagem_palavras", Doc: "The number of words is in range. A word is what stands between spaces or long dashes and holds a letter or digit.",
	Options: countOptions,
	Example: Example{Options: "max: 4", Pass: Subject{Output: "Seu e-mail — confirme já"}, Fail: Subject{Output: "Confirme o seu e-mail agora mesmo"}},
	build: onCount(func(text string) (words int) {
		for word := range strings.FieldsSeq(strings.ReplaceAll(text, "—", " ")) {
			if strings.ContainsFunc(word, isWordRune) {
				words++
			}
		}
		return words
	}, i18n.M("palavras", "words")),
}

var characterCount = Kind{
	Name: "contagem_caracteres", Doc: "The number of characters is in range, as for a subject line. An accented letter or an emoji is one.",
	Options: countOptions,
	Example: Example{Options: "max: 12", Pass: Subject{Output: "Já é sábado!"}, Fail: Subject{Output: "Seu carrinho espera"}},
	build: onCount(func(text string) int { return uniseg.GraphemeClusterCount(strings.TrimSpace(text)) },
		i18n.M("caracteres", "characters")),
}

var numberInRange = Kind{
	Name: "numero", Doc: "The text holds exactly one number, and it is in range. Give `min` and `max` the same value to ask for that number. `85%` is 85.",
	Options: []Option{{"min", "number", "the lowest"}, {"max", "number", "the highest"}},
	Example: Example{Options: "min: 0, max: 10", Pass: Subject{Output: "Nota 7,5"}, Fail: Subject{Output: "Nota -2"}},
	build: func(node *yamldoc.Node) (test, error) {
		limits, err := readBounds[float64](node)
		return func(s Subject) Result {
			value, ok := soleNumber(s.Output)
			if !ok {
				return failed("%q não tem exatamente um número", "%q does not hold exactly one number", Excerpt(s.Output))
			}
			if !limits.hold(value) {
				return failed("%q; esperava %s", "%q; expected %s", Excerpt(s.Output), limits)
			}
			return passed
		}, err
	},
}

func soleNumber(text string) (float64, bool) {
	numbers := scanNumbers(text, false)
	if len(numbers) != 1 {
		return 0, false
	}
	n := numbers[0]
	value, err := strconv.ParseFloat(string(n.value.shifted(max(n.scale, 0))), 64)
	if before := strings.TrimRight(text[:n.at], "R$€£"); strings.HasSuffix(before, "-") || strings.HasSuffix(before, "−") {
		value = -value
	}
	return value, err == nil
}

var latencyLimit = Kind{
	Name: "latencia", Doc: "The recorded call took no longer than `max`. With no latency on record, the result is an error.",
	Options: []Option{{"max", "string", "a duration, such as `2s` or `800ms`"}},
	Example: Example{Options: "max: 2s", Pass: Subject{Output: "ok", Latency: 900 * time.Millisecond}, Fail: Subject{Output: "ok", Latency: 3 * time.Second}},
	build: func(node *yamldoc.Node) (test, error) {
		var options struct {
			Max time.Duration `yaml:"max,required"`
		}
		err := node.Decode(&options)
		return func(s Subject) Result {
			switch {
			case s.Latency == 0:
				return Result{Error, i18n.M("a latência não foi medida", "the latency was not measured")}
			case s.Latency > options.Max:
				return failed("levou %s, e o limite é %s", "it took %s, and the limit is %s", s.Latency.String(), options.Max.String())
			}
			return passed
		}, err
	},
}

var costLimit = Kind{
	Name: "custo", Doc: "The recorded call cost no more than `max`. With no price on record, the result is an error.",
	Options: []Option{{"max", "number", "US dollars a call"}},
	Example: Example{
		Options: "max: 0.002",
		Pass:    Subject{Output: "ok", Usage: llm.Usage{Cost: 0.0004}}, Fail: Subject{Output: "ok", Usage: llm.Usage{Cost: 0.01}},
	},
	build: func(node *yamldoc.Node) (test, error) {
		var options struct {
			Max float64 `yaml:"max,required"`
		}
		err := node.Decode(&options)
		return func(s Subject) Result {
			switch {
			case s.Usage.Unpriced:
				return Result{Error, i18n.M("o custo é desconhecido; grave de novo com LIFECYCLE_PRICES", "the cost is unknown; record again with LIFECYCLE_PRICES")}
			case s.Usage.Cost > options.Max:
				return failed("custou US$ %v, e o limite é US$ %v", "it cost $%v, and the limit is $%v", s.Usage.Cost, options.Max)
			}
			return passed
		}, err
	},
}

func onCount(count func(string) int, unit i18n.Message) func(*yamldoc.Node) (test, error) {
	return func(node *yamldoc.Node) (test, error) {
		limits, err := readBounds[int](node)
		if err == nil && limits.Max == nil && *limits.Min <= 0 {
			err = node.Pos.Errorf("sem max, min deve ser ao menos 1, ou nada falharia", "without max, min must be at least 1, or nothing could fail")
		}
		return func(s Subject) Result {
			if n := count(s.untrimmed); !limits.hold(n) {
				return failed("%s: %d; esperava %s, em %q", "%s: %d; expected %s, in %q", unit, n, limits, Excerpt(s.Output))
			}
			return passed
		}, err
	}
}

type bounds[T int | float64] struct {
	Min *T `yaml:"min"`
	Max *T `yaml:"max"`
}

func readBounds[T int | float64](node *yamldoc.Node) (b bounds[T], err error) {
	switch err = node.Decode(&b); {
	case err != nil:
	case b.Min == nil && b.Max == nil:
		err = node.Pos.Errorf("informe min, max ou os dois", "give min, max or both")
	case b.Min != nil && b.Max != nil && *b.Min > *b.Max:
		err = node.Pos.Errorf("min é maior que max", "min is greater than max")
	}
	return b, err
}

func (b bounds[T]) hold(value T) bool {
	return (b.Min == nil || value >= *b.Min) && (b.Max == nil || value <= *b.Max)
}

// In implements i18n.Localized.
func (b bounds[T]) In(lang i18n.Lang) string {
	switch {
	case b.Max == nil:
		return lang.T("ao menos %v", "at least %v", *b.Min)
	case b.Min == nil:
		return lang.T("no máximo %v", "at most %v", *b.Max)
	case *b.Min == *b.Max:
		return lang.Sprintf("%v", *b.Min)
	}
	return lang.T("de %v a %v", "%v to %v", *b.Min, *b.Max)
}
