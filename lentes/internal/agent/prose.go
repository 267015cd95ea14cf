package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/speech"
)

const codeNames speech.Phrases = "cupom|cupons|codigo*|protocolo|coupon*|code|codes|voucher*|reference"

// inventedCode refuses a coupon code or a reference that came from nowhere.
func (s *Session) inventedCode(text string) error {
	if !speech.Read(text).Has(codeNames) {
		return nil
	}
	words := strings.FieldsFunc(text, func(r rune) bool { return r != '-' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		const shortest, reach = 5, 4 // longer than PIX or a size; "your code is now"
		inCapitals := len(word) >= shortest && word == strings.ToUpper(word) && word != strings.ToLower(word)
		if !inCapitals || speech.Read(word).Only(codeNames) {
			continue
		}
		// With no digit, it may be only emphasis, unless it is called a code.
		isCode := strings.ContainsFunc(word, unicode.IsDigit) || speech.Read(strings.Join(words[max(0, i-reach):i], " ")).Has(codeNames)
		if isCode && !s.heard(word) {
			return fmt.Errorf("no tool returned the code %q; give only a code or reference from a tool's result", word)
		}
	}
	return nil
}

// heard reports whether a code is in a tool's result, the guidance or the
// shopper's words. A refusal repeats its arguments, so only its receipt counts.
func (s *Session) heard(code string) bool {
	holds := func(text string) bool { return strings.Contains(strings.ToUpper(text), code) }
	return s.anyCall(func(c Call) bool {
		return c.Refused == "" && holds(string(c.Result)) || holds(c.receipt().Code+" "+c.receipt().Reference)
	}) || holds(s.conv.guidance.Text) || holds(s.turn.Message) || slices.ContainsFunc(s.conv.Turns, func(t Turn) bool { return holds(t.Message) })
}

// claim is how a reply says that a write was made: the thing, near a verb.
type claim struct {
	kinds        []shop.WriteKind
	things, done speech.Phrases
}

const (
	started speech.Phrases = "abri|iniciei|registrei|criei|gerei|emiti|solicitei|processei|" +
		"foi abert*|foi iniciad*|foi registrad*|foi criad*|foi gerad*|foi emitid*|foi solicitad*|foi aprovad*|" +
		"ive started|have started|i started|ive initiated|have initiated|ive opened|have opened|ive created|have created|ive processed|have processed|" +
		"ive issued|have issued|i issued|been started|been initiated|been opened|been created|been issued|been approved"
	// notYet makes a sentence a denial, a condition or a plan.
	notYet speech.Phrases = "nao|nenhum*|se|quando|depois|apos|assim que|not|havent|hasnt|no return|no exchange|no coupon|if|once|when|after|until"
)

var claims = []claim{
	{[]shop.WriteKind{shop.ReturnWrite, shop.ExchangeWrite}, "devolucao|troca|return|exchange", started},
	{[]shop.WriteKind{shop.CouponWrite}, "cupom|coupon|voucher", started},
	{
		[]shop.WriteKind{shop.HandoverWrite}, "atendente|equipe|pessoa|humano|team|person|human|colleague",
		"encaminhei|transferi|passei|repassei|acionei|ive passed|have passed|ive handed|have handed|ive transferred|have transferred|ive escalated|have escalated|ive forwarded|have forwarded",
	},
}

// inventedWrite refuses a reply that tells of a write which no tool made or found.
func (s *Session) inventedWrite(text string) error {
	for _, sentence := range speech.Sentences(text) {
		words := speech.Read(sentence)
		for _, c := range claims {
			at := words.Find(c.done)
			if len(at) == 0 || !words.Has(c.things) || words[:slices.Min(at)].Has(notYet) || speech.IsQuestion(sentence) {
				continue
			}
			// A sentence may name two things, as in "I made a coupon, since a return is not possible".
			if !slices.ContainsFunc(claims, func(other claim) bool { return other.done == c.done && words.Has(other.things) && s.wrote(other.kinds) }) {
				return fmt.Errorf("no tool did what %q says; call the tool first, or say that it was not done", strings.TrimSpace(sentence))
			}
		}
	}
	return nil
}

func (s *Session) wrote(kinds []shop.WriteKind) bool {
	return s.anyCall(func(c Call) bool {
		return slices.Contains(kinds, c.receipt().Kind) || c.Refused == MissingValue && slices.Contains(kinds, shop.HandoverWrite)
	})
}

// receipt is the write that a call made or ran into, and zero for any other call.
func (c Call) receipt() Receipt {
	var result struct {
		Receipt
		Existing *Receipt
	}
	if json.Unmarshal(c.Result, &result) == nil && result.Existing != nil {
		return *result.Existing
	}
	return result.Receipt
}
