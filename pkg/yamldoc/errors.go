package yamldoc

import (
	"strings"

	"example.com/lifecycle/pkg/i18n"
)

func tooLarge(at Pos) error {
	return at.Errorf(
		"este documento passa do limite de %d símbolos; divida-o",
		"this document is over the limit of %d tokens; split it", maxTokens)
}

func tooDeep(at Pos) error {
	return at.Errorf("há mais de %d níveis de aninhamento", "there are more than %d levels of nesting", MaxDepth)
}

func tooManyKeys(at Pos) error {
	return at.Errorf(
		"há mais de %d chaves neste mapa; use uma lista",
		"there are more than %d keys in this mapping; use a list", MaxKeys)
}

// syntaxError restates the parser's message as what the author should look at.
func syntaxError(at Pos, message string) error {
	says := func(fragments ...string) bool {
		for _, fragment := range fragments {
			if strings.Contains(message, fragment) {
				return true
			}
		}
		return false
	}
	var cause i18n.Message
	switch {
	case says("'\t'", "tab character"):
		cause = i18n.M("há uma tabulação aqui; indente com espaços", "there is a tab here; indent with spaces")
	case says("end character of", "document separator"):
		cause = i18n.M("aspas abertas que não se fecham", "a quote is opened and never closed")
	case says("mapping value is not allowed"):
		cause = i18n.M(
			"dois-pontos inesperados; confira a indentação ou ponha o texto entre aspas",
			"unexpected colon; check the indentation, or put the text in quotes")
	case says("'}'", "']'", "flow map"):
		cause = i18n.M(
			"falta uma vírgula ou um fecho de [ ] ou { }; se for texto, ponha-o entre aspas",
			"a comma or a closing ] or } is missing; if it is text, put it in quotes")
	case says(`">>>>>>`):
		cause = i18n.M("há um conflito de merge por resolver", "there is an unresolved merge conflict")
	case says("reserved character"):
		cause = i18n.M("um texto que começa com @ ou ` vai entre aspas", "text that starts with @ or ` goes in quotes")
	case says("escape character"):
		cause = i18n.M(
			`\ inicia um escape entre aspas duplas; use aspas simples ou \\`,
			`\ starts an escape inside double quotes; use single quotes, or \\`)
	case says("not allowed in this context", "non-map value", "unexpected key name"):
		cause = i18n.M(
			"esta linha não se encaixa na de cima; confira a indentação e o espaço após os dois-pontos",
			"this does not fit the line above; check the indentation, and the space after the colon")
	default:
		cause = i18n.Verbatim(excerpt(message))
	}
	return at.Errorf("YAML inválido: %s", "invalid YAML: %s", cause)
}
