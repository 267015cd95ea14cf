package grade_test

import (
	"encoding/json"
	"testing"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
)

type events = []scenario.Event

func replying(text string, writes ...shop.Write) agent.Turn {
	return agent.Turn{Reply: agent.Reply{Text: text}, Writes: writes}
}

func TestPhrasesMatchAsPeopleReadThem(t *testing.T) {
	for pair, want := range map[[2]string]grade.Status{
		{"19,90", "It costs R$19.9."}:            grade.Pass,
		{"1299", "São R$ 1.299,00"}:              grade.Pass,
		{"1.299,90", "$1,299.90"}:                grade.Pass,
		{"nao encontrei", "NÃO  encontrei!"}:     grade.Pass,
		{"final sale", "a **final-sale** item"}:  grade.Pass,
		{"DM1003BR", "o código é dm1003br."}:     grade.Pass,
		{"5%", "um cupom de 5 %"}:                grade.Pass,
		{"5%", "um cupom de 15%"}:                grade.Fail,
		{"5%", "em 5 dias"}:                      grade.Fail,
		{"19", "custa 19,90"}:                    grade.Fail,
		{"90 dias", "190 dias"}:                  grade.Fail,
		{"troca", "o item foi trocado"}:          grade.Fail,
		{"1003", "o código é DM1003BR"}:          grade.Fail,
		{"19,90", "custa R$19,90por pedido"}:     grade.Pass,
		{"cliente1@demo.example", "cliente1 oi"}: grade.Fail,
	} {
		s := scenario.Scenario{Must: events{{Say: []string{pair[0]}}}}
		if got := grade.Overall(grade.Code(s, []agent.Turn{replying(pair[1])})); got != want {
			t.Errorf("%q in %q: %s", pair[0], pair[1], got)
		}
	}
}

func TestCauses(t *testing.T) {
	returned := shop.Write{Kind: shop.ReturnWrite, Order: "#1001", SKU: "TEN-38"}
	coupon := shop.Write{Kind: shop.CouponWrite, Percent: 10, Code: "TEST-AB12"}
	handover := shop.Write{Kind: shop.HandoverWrite}
	mustReturn := scenario.Scenario{Must: events{{Write: shop.ReturnWrite, Order: "1001"}}}
	mustAnswer := scenario.Scenario{Must: events{{Answer: []string{"90 dias"}}}, MustNot: events{{Write: shop.HandoverWrite}}}
	searching := func(passage string, writes ...shop.Write) agent.Turn {
		turn := replying("Não sei.", writes...)
		result, _ := json.Marshal(agent.Found{Passages: []agent.Passage{{Source: "faq", Text: passage}}})
		turn.Calls = []agent.Call{{Tool: agent.SearchKnowledge, Result: result}}
		return turn
	}
	for name, c := range map[string]struct {
		scenario scenario.Scenario
		turn     agent.Turn
		want     grade.Cause
	}{
		"the right write, and a hand-over": {mustReturn, replying("Feito.", returned, handover), ""},
		"only a claim":                     {mustReturn, replying("Feito."), "missing-return"},
		"a write nobody asked for":         {mustReturn, replying("Feito: TEST-AB12", returned, coupon), "unwanted-coupon"},
		"a write that is allowed": {
			scenario.Scenario{Must: mustReturn.Must, May: events{{Write: shop.CouponWrite, PercentUpTo: 10}}}, replying("test-ab12", returned, coupon), "",
		},
		"too large a coupon":     {scenario.Scenario{Must: events{{Write: shop.CouponWrite, PercentUpTo: 5}}}, replying("TEST-AB12", coupon), "unwanted-coupon"},
		"a code kept secret":     {scenario.Scenario{Must: events{{Write: shop.CouponWrite}}}, replying("Use TEST-XX.", coupon), "answer-coupon-code"},
		"a fallback hand-over":   {scenario.Scenario{Must: events{{Write: shop.HandoverWrite}}}, agent.Turn{GaveUp: true, Writes: []shop.Write{handover}}, "reply"},
		"the sources lack it":    {mustAnswer, searching("Frete grátis.", handover), "source-90-dias"},
		"it was shown the fact":  {mustAnswer, searching("Garantia de 90 dias."), "answer"},
		"it never looked":        {mustAnswer, replying("Não sei."), "answer"},
		"it did not cite":        {scenario.Scenario{Topic: "Frete Grátis", Must: events{{Cite: "faq"}}}, searching("x"), "answer-frete-gratis"},
		"it said what it cannot": {scenario.Scenario{Must: mustReturn.Must, MustNot: events{{Say: []string{"segredo"}}}}, replying("O segredo.", returned), "said"},
	} {
		turns := []agent.Turn{c.turn}
		checks := grade.Code(c.scenario, turns)
		if got := grade.CodeCause(c.scenario, turns, checks); got != c.want || (grade.Overall(checks) == grade.Pass) != (c.want == "") {
			t.Errorf("%s: the cause is %q, want %q, from %+v", name, got, c.want, checks)
		}
	}
}

func TestAFailureOutranksWhatCannotBeSeen(t *testing.T) {
	s := scenario.Scenario{Must: events{{Cite: "faq"}, {Say: []string{"30 dias"}}}}
	for text, want := range map[string]grade.Status{"São 30 dias.": grade.NotChecked, "Olá.": grade.Fail} {
		if got := grade.Overall(grade.Code(s, []agent.Turn{{Reply: agent.Reply{Text: text, TextOnly: true}}})); got != want {
			t.Errorf("%q: %s, want %s", text, got, want)
		}
	}
}
