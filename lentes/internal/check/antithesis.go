package check

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var noAntithesis = Kind{
	Name: "sem_antitese",
	Doc: `There is no "X não é A, é B" or "X is not A, it is B", a turn that marks text as a model's. ` +
		`It is found in other tenses and across a full stop or a dash, and as "não A, mas sim B", "not A but B", ` +
		`"não se trata de A" and "we don't sell A, we sell B".` + "\n\n" +
		`A plain negation passes, as do a condition ("se não é cliente, é preciso…"), a concession ("not cheap, but complete") ` +
		`and the reverse order ("it is B, not A"). The check reads grammar from word lists, so it can err on an unusual sentence: "não é permitido fumar, é proibido beber" fails.`,
	Example: Example{
		Pass: Subject{Output: "O cupom não é cumulativo e vale até sexta."},
		Fail: Subject{Output: "Volte hoje. Não é um desconto, é um convite."},
	},
	build: withoutOptions(func(s Subject) Result {
		if found := findAntithesis(prose(s.Output)); found != "" {
			return failed("antítese em %q", "antithesis in %q", Excerpt(found))
		}
		return passed
	}),
}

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
	subordinators wordSet = " se quando caso enquanto como embora porque pois onde if when whenever unless although though while since because whoever where once "
	conjunctions  wordSet = " e mas mesmo então and but even so "
	questions     wordSet = " se quando como quanto quem onde if whether when how what who where why "
	// Subjects that point back at the thing just denied.
	echoes       wordSet = " it this that they these those he she isso isto ele ela eles elas este esta esse essa "
	fillers      wordSet = " sempre apenas só também realmente just only merely simply really always actually instead rather "
	auxiliaries  wordSet = " pode podem deve devem tem têm vai vão vale há has have had can could will would should may might do does did "
	definite     wordSet = " o a os as the seu sua seus suas nosso nossa your our their its "
	indefinite   wordSet = " um uma uns umas a an "
	prepositions wordSet = " de do da dos das em no na nos nas por pelo pela pelos pelas para com sobre porque about because for in on to with by from at "
	// "É preciso fazer" and "it is important to" have no subject to contrast.
	impersonal wordSet = " preciso necessário possível importante melhor bom recomendável provável hora important necessary possible best better worth time likely why recommended "
	adjectives wordSet = " barato caro fácil grátis gratuito perfeito ideal grande novo simples bom ruim good bad sent paid done made found shown cheap easy free perfect large big new final ready open valid "
)

func findAntithesis(text string) string {
	if lower := strings.ToLower(text); !slices.ContainsFunc([]string{"não", "nao", "a\u0303o", "nunca", "not", "n't", "n’t", "never", "no longer"},
		func(negator string) bool { return strings.Contains(lower, negator) }) {
		return ""
	}
	text = norm.NFC.String(text)
	clauses := splitClauses(text)
	for i, c := range clauses {
		for at := range c.words {
			denial, ok := readDenial(c.words, at)
			if !ok {
				continue
			}
			if last, ok := denial.answeredIn(clauses[i:]); ok {
				return text[c.start:last.end]
			}
		}
	}
	return ""
}

// longestClause, in words, keeps text with no punctuation from costing its square.
const longestClause = 60

// denial is the first half: "subject não verb denied".
type denial struct {
	subject []string
	verb    string // empty for a bare "not"
	denied  []string
	copula  bool
}

func readDenial(words []string, at int) (denial, bool) {
	before, after := words[max(0, at-longestClause):at], words[at+1:min(len(words), at+longestClause)]
	d := denial{subject: before, denied: after}
	switch word := words[at]; {
	case len(after) == 0:
		return d, false
	case word == "não" || word == "nao" || word == "nunca":
		if len(after) > 2 && after[0] == "se" && after[1] == "trata" {
			d.verb, d.denied, d.copula = "trata-se", after[2:], true
		} else if !prepositions.has(after[0]) && !definite.has(after[0]) && !indefinite.has(after[0]) {
			d.verb, d.denied = after[0], after[1:]
			d.copula = copulasPT.has(d.verb) || word == "nao" && d.verb == "e"
		}
	case word == "no" && after[0] == "longer":
		d.denied = after[1:]
		fallthrough
	case word == "not" || word == "never":
		last := len(before) - 1
		if last >= 0 && copulasEN.has(before[last]) {
			d.subject, d.verb, d.copula = before[:last], before[last], true
		} else if last >= 0 && wordSet(" do does did ").has(before[last]) && len(d.denied) > 0 {
			d.subject, d.verb, d.denied = before[:last], d.denied[0], d.denied[1:]
		}
	default:
		return d, false
	}
	pending := slices.Contains(d.subject, "ainda") || slices.Contains(d.denied, "yet")
	return d, len(d.denied) > 0 && !pending && !isSubordinate(d.subject)
}

// isSubordinate reports whether the words before a negation make its clause a
// condition, a reason or a description, which the next clause then completes.
func isSubordinate(subject []string) bool {
	for len(subject) > 0 && conjunctions.has(subject[0]) {
		subject = subject[1:]
	}
	text := " " + strings.Join(subject, " ") + " "
	reflexive := strings.Contains(text, " que se ")
	return len(subject) > 0 && subordinators.has(subject[0]) ||
		strings.Contains(text, " if ") || strings.Contains(text, " se ") && !reflexive ||
		slices.ContainsFunc([]string{" quem ", " o que ", " who ", " which "}, func(relative string) bool { return strings.HasSuffix(text, relative) })
}

// answeredIn looks for the second half, from the denial's own clause on.
func (d denial) answeredIn(clauses []clause) (clause, bool) {
	if at := slices.IndexFunc(d.denied, wordSet(" mas but sim ").has); at > 0 {
		if d.denied[at] == "sim" {
			at--
		}
		rest := d.denied[at:]
		d.denied = d.denied[:at]
		return clauses[0], at > 0 && d.replacedBy(rest)
	}
	const mostListed = 3 // "não é preço, prazo ou frete, é…"
	for i := 1; i < len(clauses) && i <= mostListed; i++ {
		gap, next := clauses[i-1].pause, clauses[i].words
		if next = next[:min(len(next), longestClause)]; gap == hardBreak {
			break
		}
		if d.replacedBy(next) || d.restatedBy(next, gap) {
			return clauses[i], true
		}
		if gap == fullStop || len(next) > 4 || hasVerb(next) || conjunctions.has(next[0]) || subordinators.has(next[0]) {
			break
		}
	}
	return clause{}, false
}

// replacedBy recognises "mas sim B", and "but B" where B has the shape of A.
func (d denial) replacedBy(words []string) bool {
	if len(words) < 2 {
		return false
	}
	if (words[0] == "mas" || words[0] == "e") && words[1] == "sim" || words[0] == "but" && (words[1] == "rather" || words[1] == "instead") {
		return len(words) > 2
	}
	a, b := trimFillers(d.denied), words[1:]
	if words[0] != "mas" && words[0] != "but" || len(a) == 0 {
		return false
	}
	const causes wordSet = " por pelo pela pelos pelas para porque because for to "
	switch {
	case causes.has(a[0]) && causes.has(b[0]):
		return true
	case !d.copula && d.verb != "":
		return false
	case prepositions.has(a[0]) && prepositions.has(b[0]):
		return a[0] == b[0] || !hasVerb(b)
	case questions.has(a[0]) && questions.has(b[0]):
		return true
	case hasVerb(b) || len(b) > len(a)+3 || indefinite.has(a[0]) && !indefinite.has(b[0]) && len(b) > 2:
		return false // B is a clause of its own: "but the team likes it"
	case isArticle(a[0]):
		return isArticle(b[0]) && !looksLikeAdjective(a[len(a)-1])
	}
	return len(a) == 1 && !looksLikeAdjective(a[0]) && (len(b) == 1 || len(b) == 2 && isArticle(b[0]))
}

// restatedBy recognises "é B" and "it is B", or the denied verb said again.
func (d denial) restatedBy(words []string, gap pause) bool {
	words = trimFillers(words)
	// "It doesn't save time, it creates it" changes the verb and keeps the subject.
	if !d.copula && d.verb != "" && gap == minorPause && len(d.subject) > 0 && len(words) > 2 && words[0] == "it" &&
		strings.HasSuffix(words[1], "s") && !hasVerb(words[1:2]) {
		return true
	}
	at := slices.IndexFunc(words, d.isVerbAgain)
	if at < 0 || !d.isSubjectAgain(words[:at]) {
		return false
	}
	b := trimFillers(words[at+1:])
	if len(b) == 0 || wordSet(" not never não ").has(b[0]) || isImpersonal(words[at+1:]) && !isInfinitive(d.denied[0]) {
		return false
	}
	// "O cupom não é cumulativo. É válido até sexta" is two facts about one thing.
	return gap != fullStop || !looksLikeAdjective(d.denied[0]) || len(d.denied) == 1 && (len(b) <= 2 || isArticle(b[0]) && len(b) <= 4)
}

func (d denial) isVerbAgain(word string) bool {
	if !d.copula {
		return d.verb != "" && (word == d.verb || word == d.verb+"s")
	}
	return word == d.verb || isCopula(word) && isCopula(d.verb) || d.verb == "trata-se" && (word == "é" || word == "trata")
}

func (d denial) isSubjectAgain(words []string) bool {
	words = slices.DeleteFunc(slices.Clone(words), fillers.has)
	if len(words) == 0 {
		return true
	}
	return len(words) == 1 && (echoes.has(words[0]) || d.verb == "trata-se" && words[0] == "se") ||
		len(words) <= len(d.subject) && slices.Equal(words, d.subject[len(d.subject)-len(words):])
}

func isImpersonal(words []string) bool {
	if len(words) < 2 {
		return false
	}
	return impersonal.has(words[0]) || words[0] == "só" && isInfinitive(words[1]) || words[0] == "por" && words[1] == "isso"
}

func isInfinitive(word string) bool {
	return strings.HasSuffix(word, "ar") || strings.HasSuffix(word, "er") || strings.HasSuffix(word, "ir")
}

func looksLikeAdjective(word string) bool {
	return adjectives.has(word) || len(word) > 5 && slices.ContainsFunc(
		[]string{"vel", "ório", "ória", "ário", "ária", "ado", "ada", "ido", "ida", "ivo", "iva", "ico", "ica", "ed", "en", "ble", "ory", "ive", "ic"},
		func(suffix string) bool { return strings.HasSuffix(word, suffix) })
}

func isArticle(word string) bool { return definite.has(word) || indefinite.has(word) }

func isCopula(word string) bool { return copulasPT.has(word) || copulasEN.has(word) }

func hasVerb(words []string) bool {
	return slices.ContainsFunc(words, isCopula) || auxiliaries.hasAny(words)
}

func trimFillers(words []string) []string {
	for len(words) > 0 && fillers.has(words[0]) {
		words = words[1:]
	}
	return words
}
