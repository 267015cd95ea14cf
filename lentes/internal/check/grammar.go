package check

import (
	"slices"
	"strings"
)

// wordSet is words with a space on each side. It costs nothing at start-up.
type wordSet string

func (s wordSet) has(word string) bool {
	return word != "" && strings.Contains(string(s), " "+word+" ")
}

func (s wordSet) hasAny(words []string) bool { return slices.ContainsFunc(words, s.has) }

const (
	copulasPT wordSet = " é são sao era eram foi foram será sera serão seria está estão estava somos sou fomos estamos "
	copulasEN wordSet = " is are was were am "
	// A clause that opens with one of these sets a condition or gives a reason.
	subordinators wordSet = " se quando caso enquanto como embora onde if when whenever unless although though while since because whoever where once "
	conjunctions  wordSet = " e mas mesmo então and but even so "
	questions     wordSet = " se quando como quanto quem onde if whether when how what who where why "
	// Subjects that point back at the thing just denied.
	echoes       wordSet = " it this that they these those he she isso isto ele ela eles elas este esta esse essa "
	fillers      wordSet = " sempre apenas só também realmente just only merely simply really always actually instead rather sim agora portanto "
	auxiliaries  wordSet = " pode podem deve devem tem têm vai vão vale há has have had can could will would should may might do does did "
	definite     wordSet = " o a os as the seu sua seus suas nosso nossa your our their its "
	indefinite   wordSet = " um uma uns umas a an "
	prepositions wordSet = " de do da dos das em no na nos nas por pelo pela pelos pelas para com sobre porque about because for in on to with by from at "
	causes       wordSet = " por pelo pela pelos pelas para porque because for to "
	// "É preciso fazer" and "it is important to" have no subject to contrast.
	impersonal wordSet = " preciso necessário necessária necessários necessárias possível importante melhor bom recomendável provável hora cedo tarde important necessary possible worth time likely recommended too "
	// "Não é possível" and "is not available" report a fact, and what follows explains it.
	circumstances wordSet = " possível disponível disponíveis válido válida válidos válidas permitido necessário preciso elegível suficiente tão " +
		"possible available valid allowed required necessary eligible enough able sure certain clear ready "
	adjectives wordSet = " pago paga aberto aberta feito feita entregue visto lido barato caro fácil grátis gratuito perfeito ideal grande novo simples bom ruim good bad sent paid done made found shown cheap easy free perfect large big new final ready open valid "
)

func isInfinitive(word string) bool {
	return strings.HasSuffix(word, "ar") || strings.HasSuffix(word, "er") || strings.HasSuffix(word, "ir")
}

func looksLikeAdjective(word string) bool {
	return adjectives.has(word) || len(word) > 5 && slices.ContainsFunc(
		[]string{"vel", "ório", "ória", "ário", "ária", "ado", "ada", "ido", "ida", "ivo", "iva", "ico", "ica", "ed", "en", "ble", "ory", "ive", "ic"},
		func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

func isCount(word string) bool { return leadingDigits(word) != "" || numberWords()[word] > 1 }

func isArticle(word string) bool { return definite.has(word) || indefinite.has(word) }

func isCopula(word string) bool { return copulasPT.has(word) || copulasEN.has(word) }

func hasVerb(words []string) bool {
	return slices.ContainsFunc(words, isCopula) || auxiliaries.hasAny(words) || slices.Contains(words, willBe)
}

func trimFillers(words []string) []string {
	for len(words) > 0 && fillers.has(words[0]) {
		words = words[1:]
	}
	return words
}
