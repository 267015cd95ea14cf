package speech

import (
	"slices"
	"strings"

	"example.com/lifecycle/pkg/lazy"
)

// Verdict is what a message says of an item's condition.
type Verdict int

// The verdicts. Where a message gives several, the later in this list wins.
const (
	Silent Verdict = iota
	Confirmed
	Unsure
	Denied
)

// IsYes reports whether a message opens with a plain yes.
func IsYes(message string) bool {
	t := opening(message)
	return t.Has(yes) && t.Only(yes+"|"+smallTalk)
}

// IsNo reports whether a message opens with a plain no.
func IsNo(message string) bool {
	t := opening(message)
	return t.Has(no) && t.Only(no+"|"+yes+"|"+smallTalk)
}

// opening is a message's first clause that is more than small talk.
func opening(message string) Text {
	statements, _ := clauses(message)
	for _, clause := range statements {
		if !clause.Only(smallTalk) {
			return clause
		}
	}
	return nil
}

// AsksCondition reports whether a sentence is a question on an item's condition.
func AsksCondition(sentence string) bool {
	return IsQuestion(sentence) && Read(sentence).Has(pristine+"|"+worn+"|"+wear+"|etiqueta*|condicao|estado do|tags|condition")
}

// Condition reads a shopper's answer to the agent's words. A bare yes or no
// counts only when direct: when the one question was "is it unused?". It errs
// towards Unsure, which costs one more question.
func Condition(answer, agentSaid string, direct bool) Verdict {
	answer = withoutEcho(answer, agentSaid)
	statements, questions := clauses(answer)
	verdict := Silent
	for _, clause := range statements {
		verdict = max(verdict, clause.condition())
	}
	named := Read(agentSaid)
	unexplained := func(t Text) bool { return !t.harmless(named) }
	admits := func(t Text) bool { return t.condition() == Denied } // "usei uma vez tem problema?"
	switch {
	case IsNo(answer) && direct && verdict == Silent:
		return Denied
	case IsNo(answer) || slices.ContainsFunc(slices.Concat(statements, questions), Text.wavers) || slices.ContainsFunc(questions, admits):
		return max(verdict, Unsure)
	case verdict == Confirmed && slices.ContainsFunc(reservations(statements), unexplained):
		return Unsure
	case verdict == Silent && direct && saysYes(opening(answer)) && !slices.ContainsFunc(statements, unexplained):
		return Confirmed
	}
	return verdict
}

// wavers reports a lone "no", or a doubt on anything but which size will fit.
func (t Text) wavers() bool {
	return t.Only(no) || t.Has(doubt) && (t.condition() != Silent || !t.Has(sizes) || !t.Has(reasons))
}

func saysYes(t Text) bool {
	at := t.Find(yes)
	return len(at) > 0 && t[:slices.Min(at)].Only(smallTalk)
}

// reservations returns what follows each "but", unless that is itself on the item's condition.
func reservations(statements []Text) (found []Text) {
	for i, clause := range statements {
		for _, at := range clause.Find(contrast) {
			rest := clause[at+1:]
			if len(rest) == 0 && i+1 < len(statements) { // "however, …"
				rest = statements[i+1]
			}
			if rest.condition() == Silent {
				found = append(found, rest)
			}
		}
	}
	return found
}

// harmless reports whether a clause holds only words that are known to say
// nothing against the item. No list could hold all that can happen to one.
func (t Text) harmless(named Text) bool {
	const known = yes + "|" + smallTalk + "|" + reasons + "|" + request + "|" + sizes + "|" + negation + "|" + wear + "|" + spoiled + "|" + worries
	if t.Has("se|if") || t.deniesMore(len(t)) || t.Has(worries) && !t.Has(negation) {
		return false
	}
	return !slices.ContainsFunc(t, func(word string) bool {
		return !stopWords()[word] && !slices.Contains(named, word) && !Text{word}.Has(known)
	})
}

// deniesMore reports a negation, before a position, of anything but use, damage
// or fit, as in "I can't say it is unused".
func (t Text) deniesMore(before int) bool {
	return slices.ContainsFunc(t.Find(negation), func(at int) bool {
		rest := t[at+1:]
		for rest[:min(1, len(rest))].Has(bridge) {
			rest = rest[1:]
		}
		return at < before && !slices.Contains(rest.Find(worn+"|"+wear+"|"+opened+"|"+spoiled+"|"+reasons+"|"+worries), 0)
	})
}

// condition reads one clause.
func (t Text) condition() Verdict {
	verdict := Silent
	note := func(at int, said Verdict) {
		if said == Confirmed && (t[:at].Has(hedge) || t.deniesMore(at) || t[len(t)-1:].Has(no)) {
			said = Unsure
		}
		verdict = max(verdict, said)
	}
	for _, at := range t.Find(pristine) {
		if said := t.negated(at, Denied, Confirmed); said != Confirmed || !t.Has(formerly) || t.Has(still) {
			note(at, said)
		}
	}
	for _, at := range t.Find(opened) {
		note(at, t.negated(at, Confirmed, Silent))
	}
	for _, at := range t.Find(worn + "|" + wear) {
		note(at, t.use(at))
	}
	for _, at := range t.Find(spoiled) {
		note(at, t.negated(at, Silent, Denied))
	}
	if verdict == Denied && t.Has("se|caso|if|whether") { // "e se eu tiver usado"
		return Unsure
	}
	return verdict
}

// use reads the word for wearing that stands at a position.
func (t Text) use(at int) Verdict {
	before, after := t[max(0, at-3):at], t[at+1:]
	after = after[:slices.Min(append(after.Find("e|porque|pois|que|and|because|as|"+contrast), len(after)))]
	said := t.negated(at, Confirmed, Denied)
	ofThePast := t[at:at+1].Has(worn) || before.Has("sem|nenhum*|sina*|marca*|cheguei|did|didnt|no|without|sign*")
	switch {
	case !ofThePast && (after[:min(3, len(after))].Has(sizes) || said == Denied && before.Has("para|pra|to")):
		return Silent
	case !ofThePast, said == Confirmed && (before.Has(degree) || after.Has(degree) && !after.Has("nenhuma vez|uma vez sequer|even once")):
		return Unsure
	}
	return said
}

// negated picks by the negations that reach a word. One reaches across small
// words only, so that in "não serviu usei ontem" the item was used. Two, as in
// "não está sem uso", are never a confirmation.
func (t Text) negated(at int, ifSo, ifNot Verdict) Verdict {
	negations := 0
	for i := at - 1; i >= 0; i-- {
		word := t[i : i+1]
		if word.Has("or|ou") { // "not used or washed"
			i--
		} else if word.Has(negation) {
			negations++
		} else if !word.Has(bridge) {
			break
		}
	}
	switch negations {
	case 0:
		return ifNot
	case 1:
		return ifSo
	}
	return max(Unsure, ifNot)
}

// alternatives finds the commas of "no stains, holes or damage", which end no clause.
var alternatives = lazy.Regexp(`(?i)(, *\pL+)*,? +(or|ou) `)

// clauses cuts a message at its punctuation.
func clauses(message string) (statements, questions []Text) {
	message = alternatives().ReplaceAllStringFunc(message+".", func(list string) string {
		items := strings.Fields(strings.ReplaceAll(list, ",", " "))
		return strings.Join(append([]string{""}, items[:len(items)-1]...), " or ") + " or "
	})
	for message != "" {
		end := strings.IndexAny(message, ",.;:!?\n")
		if words := Read(message[:end]); len(words) > 0 && message[end] == '?' {
			questions = append(questions, words)
		} else if len(words) > 0 {
			statements = append(statements, words)
		}
		message = message[end+1:]
	}
	return statements, questions
}

// withoutEcho blanks an answer that only gives the agent's own words back.
func withoutEcho(answer, agentSaid string) string {
	const ownWordsUpTo = 8 // "está sem uso e em perfeito estado" is a fair answer
	said := " " + strings.Join(Read(agentSaid), " ") + " "
	return strings.Join(slices.DeleteFunc(Sentences(answer), func(sentence string) bool {
		words := Read(sentence)
		return words.Has("voce confirma|can you confirm") || len(words) > ownWordsUpTo && strings.Contains(said, " "+strings.Join(words, " ")+" ")
	}), "")
}
