package speech

import (
	"slices"
	"strings"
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

const (
	negation Phrases = "nao|n|nunca|nem|sem|jamais|not|never|no|without|isnt|wasnt|hasnt|havent|didnt|dont|cant|cannot|wont|aint|nor"
	bridge   Phrases = "foi|foram|esta|estao|ta|tem|o|a|os|as|cheguei|sequer|nenhum*|qualquer|sina*|marca*|de|be|been|was|have|has|even|ever|any|sign*|of"
	pristine Phrases = "esta nov*|ta nov*|estao nov*|e novo|e nova|como nov*|novinh*|lacrad*|intact*|com etiqueta*|com a etiqueta|com as etiquetas|" +
		"perfeito estado|perfeitas condicoes|esta na caixa|ta na caixa|so provei|so experimentei|apenas provei|apenas experimentei|" +
		"unused|unworn|unopened|brand new|is new|its new|like new|sealed|tags on|tags are on|tags still|tags are still|tags attached|with tags|with the tags|" +
		"original condition|perfect condition|still in the box|only tried|just tried"
	worn    Phrases = "uso|usei|usou|usamos|usad*|usar|usando|used|use|using|worn|wore|wear|wearing"
	spoiled Phrases = "lavei|lavad*|manch*|rasg*|danific*|defeit*|suj*|quebr*|furad*|furou|estrag*|descol*|arranh*|sem etiqueta*|sem a etiqueta|tirei a etiqueta|cortei|" +
		"washed|stain*|torn|tore|ripped|damage*|defect*|faulty|dirty|broke*|scratch*|scuff*|no tags|removed the tag*|cut the tag*|took the tag*|tags off|tags are off"
	// A little use is still use: "não usei muito", "barely worn".
	degree Phrases = "muito|tanto|quase|pouco|vez|vezes|praticamente|much|lot|barely|hardly|almost|once|twice|times"
	doubt  Phrases = "acho|talvez|nao sei|sei la|vou ver*|vou olhar|vou conferir|vou checar|mais ou menos|quase|desist*|deixa pra la|esquece|nao quero mais|" +
		"maybe|think|guess|probably|not sure|dont know|will check|ill check|let me check|kind of|sort of|mostly|almost|never mind|nevermind|changed my mind|forget"
	supposing Phrases = "se|caso|precisa|tem que|deve*|if|whether|must|should|has to|have to|need*|voce disse|you said"
	contrast  Phrases = "mas|porem|so que|exceto|but|though|although|except"

	yes       Phrases = "sim|s|ss|confirmo|confirmado|isso|exato|exatamente|claro|certeza|positivo|correto|aham|uhum|yes|y|yep|yeah|yup|sure|confirm|confirmed|correct|absolutely|course|exactly"
	no        Phrases = "nao|n|negativo|no|nope|nah|not|cant|cannot|dont"
	smallTalk Phrases = "ok|ah|eu|que|com|mesmo|esta|ta|e|tudo|certo|pode|seguir|fazer|por|favor|obrigad*|infelizmente|i|it|is|its|do|can|of|that|thats|posso|go|ahead|please|thanks|really|sorry|unfortunately"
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
	for _, clause := range statements(message) {
		if !clause.Only(smallTalk) {
			return clause
		}
	}
	return nil
}

// AsksCondition reports whether a sentence is a question on an item's condition.
func AsksCondition(sentence string) bool {
	return IsQuestion(sentence) && Read(sentence).Has(pristine+"|"+worn+"|etiqueta*|condicao|estado do|tags|condition")
}

// Condition reads a shopper's answer to the agent's words. A bare yes or no
// counts only when direct: when the one question was "is it unused?". It errs
// towards Unsure, which costs one more question.
func Condition(answer, agentSaid string, direct bool) Verdict {
	answer = withoutEcho(answer, agentSaid)
	verdict := Silent
	for _, clause := range statements(answer) {
		verdict = max(verdict, clause.condition())
	}
	whole := Read(answer)
	switch {
	case IsNo(answer) && direct && verdict == Silent:
		return Denied
	case IsNo(answer) || whole.Has(doubt):
		return max(verdict, Unsure)
	case IsYes(answer) && direct && verdict == Silent && !whole.Has(contrast):
		return Confirmed
	}
	return verdict
}

func (t Text) condition() Verdict {
	verdict := Silent
	for _, at := range t.Find(pristine) {
		verdict = max(verdict, t.negated(at, Denied, Confirmed))
	}
	for _, at := range t.Find(worn) {
		verdict = max(verdict, t.negated(at, Confirmed, Denied))
	}
	for _, at := range t.Find(spoiled) {
		verdict = max(verdict, t.negated(at, Silent, Denied))
	}
	// "Não vou usar" is a reason to return, and says nothing of the past.
	if verdict != Silent && t.Has(supposing+"|vou usar|quero usar|will use|wont|going to") {
		return Unsure
	}
	if verdict == Confirmed && t.Has(worn) && t.Has(degree) {
		return Unsure
	}
	return verdict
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

// statements cuts a message into clauses and drops those that ask.
func statements(message string) []Text {
	var clauses []Text
	for message != "" {
		end := strings.IndexAny(message, ",.;:!?\n")
		if end < 0 {
			end, message = len(message), message+"."
		}
		if words := Read(message[:end]); len(words) > 0 && message[end] != '?' {
			clauses = append(clauses, words)
		}
		message = message[end+1:]
	}
	return clauses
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
