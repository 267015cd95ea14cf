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
		`and the reverse order ("it is B, not A"). The check reads grammar from word lists, so it errs on some sentences, mostly by missing a contrast between two different verbs: "we don't sell coffee, we deliver mornings" passes. ` +
		`On 80 model-written sentences that it had not been tuned to, it erred on 6.`,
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
		if last >= 0 && (copulasEN.has(before[last]) || before[last] == willBe) {
			d.subject, d.verb, d.copula = before[:last], before[last], true
		} else if last >= 0 && wordSet(" do does did ").has(before[last]) && len(d.denied) > 0 {
			d.subject, d.verb, d.denied = before[:last], d.denied[0], d.denied[1:]
		}
	default:
		return d, false
	}
	if len(d.subject) > 0 && d.subject[0] == "because" && len(d.denied) > 0 && isArticle(d.denied[0]) {
		d.subject = d.subject[1:] // a slogan: "Because care isn't a luxury, it's a habit"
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
	gap := minorPause
	for i := 1; i < len(clauses) && i <= mostListed; i++ {
		next := clauses[i].words[:min(len(clauses[i].words), longestClause)]
		if gap = max(gap, clauses[i-1].pause); gap == hardBreak {
			break
		}
		if len(trimFillers(next)) == 0 { // "Rather, it is…"
			continue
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
	if !wordSet(" mas but rather ").has(words[0]) || len(a) == 0 {
		return false
	}
	switch {
	case causes.has(a[0]) && causes.has(b[0]):
		return true
	case !d.copula && d.verb != "":
		return false
	case prepositions.has(a[0]) && prepositions.has(b[0]):
		return a[0] == b[0] || !hasVerb(b)
	case questions.has(b[0]) && (questions.has(a[0]) || questions.has(a[len(a)-1])), a[0] == b[0] && (a[0] == "that" || a[0] == "que"):
		return true
	case hasVerb(b) || len(b) > len(a)+3 || indefinite.has(a[0]) && !indefinite.has(b[0]) && len(b) > 2:
		return false // B is a clause of its own: "but the team likes it"
	case isArticle(a[0]):
		return isArticle(b[0]) && (len(a) == 2 || !looksLikeAdjective(a[len(a)-1]))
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
	switch a := d.denied; {
	case len(b) == 0 || wordSet(" not never não ").has(b[0]):
		return false
	case a[0] == b[0] && !looksLikeAdjective(a[0]):
		return true
	case d.verb == "se": // "não se compra, se constrói", but not "não se preocupe, se precisar…"
		return len(b) <= len(a)+1 && !isInfinitive(b[0])
	case !d.copula:
		return b[0] != "que" && b[0] != "to" // "temos que pedir" is another verb
	case at == 0 && copulasEN.has(words[0]) && echoes.has(b[0]): // "Is it expired?"
		return false
	case gap == fullStop && isCount(b[0]) && !isCount(a[0]): // "São 300 clientes" has no subject
		return false
	case isImpersonal(words[at+1:]) && !isInfinitive(a[0]):
		return false
	case circumstances.has(a[0]):
		return len(a) == 1 && len(b) == 1
	case looksLikeAdjective(a[0]):
		return mirrors(a, b, gap)
	}
	return true
}

// mirrors tells "não é sazonal, é estrutural" from two facts about one thing, as
// in "O cupom não é cumulativo. É válido até sexta".
func mirrors(a, b []string, gap pause) bool {
	switch {
	case len(a) > 1:
		return len(b) > 1 && a[0] == b[0] && prepositions.has(a[1]) || gap != fullStop && (len(b) <= 2 || isArticle(b[0]) || a[1] == b[1] || causes.has(a[1]) && causes.has(b[1]))
	case gap == fullStop:
		return len(b) <= 2 || isArticle(b[0]) && len(b) <= 4
	}
	return len(b) <= 5 || isArticle(b[0])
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
	if words[0] == "better" || words[0] == "best" {
		return wordSet(" to for that if not ").has(words[1])
	}
	return impersonal.has(words[0]) || words[0] == "só" && isInfinitive(words[1]) || words[0] == "por" && words[1] == "isso" || words[0] == "why"
}
