package check

import (
	"regexp"
	"strings"

	"example.com/lifecycle/pkg/yamldoc"
)

var snakeCase = Kind{
	Name: "formato_snake_case",
	Doc: "The text is one snake_case name: unaccented lower-case letters and digits, starting with a letter, " +
		"with single underscores between words. Quotes or backticks around it fail.",
	Example: Example{Pass: Subject{Output: "inativos_60d"}, Fail: Subject{Output: "Clientes Inativos há 60 Dias"}},
	build: withoutOptions(func(s Subject) Result {
		if !isSnakeCase(s.Output) {
			return failed("%q não é snake_case", "%q is not snake_case", Excerpt(s.Output))
		}
		return passed
	}),
}

func isSnakeCase(name string) bool {
	foreign := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	for word := range strings.SplitSeq(name, "_") {
		if word == "" || strings.ContainsFunc(word, foreign) {
			return false
		}
	}
	return !isDigit(name[0])
}

var regexOption = []Option{{"regex", "string", "in [RE2 syntax](https://pkg.go.dev/regexp/syntax): no lookaround, and `\\w` and `\\b` know only ASCII, so use `\\pL` for a letter"}}

var matches = Kind{
	Name: "padrao", Doc: "The pattern matches somewhere in the text. Case counts unless it starts with `(?i)`.", Options: regexOption,
	Example: Example{Options: `regex: '^VOLTA\d{2}$'`, Pass: Subject{Output: "VOLTA15"}, Fail: Subject{Output: "Use VOLTA15"}},
	build: onPattern(func(pattern *regexp.Regexp, text string) Result {
		if !pattern.MatchString(text) {
			return failed("%q não casa com %s", "%q does not match %s", Excerpt(text), pattern.String())
		}
		return passed
	}),
}

var doesNotMatch = Kind{
	Name: "nao_padrao", Doc: "The pattern matches nowhere in the text.", Options: regexOption,
	Example: Example{Options: `regex: '\[[A-Z_]+\]'`, Pass: Subject{Output: "Seu pedido saiu."}, Fail: Subject{Output: "Olá, [NOME]!"}},
	build: onPattern(func(pattern *regexp.Regexp, text string) Result {
		if at := pattern.FindStringIndex(text); at != nil {
			return failed("%q casa com %s", "%q matches %s", Excerpt(text[at[0]:at[1]]), pattern.String())
		}
		return passed
	}),
}

func onPattern(decide func(*regexp.Regexp, string) Result) func(*yamldoc.Node) (test, error) {
	return func(node *yamldoc.Node) (test, error) {
		var options struct {
			Regex string `yaml:"regex,required"`
		}
		if err := node.Decode(&options); err != nil {
			return nil, err
		}
		pattern, err := regexp.Compile(options.Regex)
		if err != nil {
			return nil, node.Get("regex").Pos.Errorf("regex inválida: %s", "invalid regex: %s", err)
		}
		return func(s Subject) Result { return decide(pattern, s.Output) }, nil
	}
}
