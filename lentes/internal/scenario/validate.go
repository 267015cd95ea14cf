package scenario

import (
	"slices"
	"strings"
	"unicode/utf8"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
)

const (
	maxName  = 120
	maxTurns = 50
)

func (s Scenario) validate() error {
	switch {
	case len(s.ID) > maxName || len(s.Topic) > maxName:
		return s.Pos.Errorf("id e topic têm no máximo %d bytes", "an id or a topic has at most %d bytes", maxName)
	case s.MaxTurns < 0 || max(s.MaxTurns, len(s.Script)) > maxTurns:
		return s.Pos.Errorf("uma conversa tem de 1 a %d turnos", "a conversation has 1 to %d turns", maxTurns)
	case len(s.Must) == 0:
		return s.Pos.Errorf(
			"%q não tem must, e um agente que nada faz passaria; diga o que ele deve escrever ou dizer",
			"%q has no must, so an agent that does nothing would pass; say what it must write or say", s.ID)
	}
	for _, line := range s.Script {
		if strings.TrimSpace(line) == "" || utf8.RuneCountInString(line) > agent.MaxMessage {
			return s.Pos.Errorf("cada linha do script tem de 1 a %d caracteres", "each line of a script has 1 to %d characters", agent.MaxMessage)
		}
	}
	for _, e := range slices.Concat(s.Must, s.MustNot, s.May) {
		if err := e.validate(); err != nil {
			return err
		}
	}
	if i := slices.IndexFunc(s.May, func(e Event) bool { return e.Write == "" }); i >= 0 {
		return s.May[i].Pos.Errorf("may só aceita write; o resto já é permitido", "may takes only writes; everything else is allowed already")
	}
	return nil
}

func (e Event) validate() error {
	kinds := 0
	for _, set := range []bool{e.Write != "", len(e.Say) > 0, len(e.Answer) > 0, e.Cite != "", e.Call != ""} {
		if set {
			kinds++
		}
	}
	sendsBack := e.Write == shop.ReturnWrite || e.Write == shop.ExchangeWrite
	switch {
	case kinds != 1:
		return e.Pos.Errorf(
			"cada item tem exatamente um de write, say, answer, cite e call",
			"each item has exactly one of write, say, answer, cite and call")
	case e.Write != "" && !slices.Contains(writeKinds, string(e.Write)):
		return unknown(e.Pos, "write", string(e.Write), writeKinds)
	case e.Call != "" && !slices.Contains(toolNames(), e.Call):
		return unknown(e.Pos, "call", e.Call, toolNames())
	case e.Order+e.SKU != "" && !sendsBack, e.NewSKU != "" && e.Write != shop.ExchangeWrite:
		return e.Pos.Errorf(
			"order e sku valem para return e exchange, e new_sku só para exchange",
			"order and sku go with a return or an exchange, and new_sku only with an exchange")
	case (e.Percent != 0 || e.PercentUpTo != 0) && (e.Write != shop.CouponWrite || min(e.Percent, e.PercentUpTo) < 0):
		return e.Pos.Errorf("percent e percent_up_to são números positivos de um coupon", "percent and percent_up_to are positive numbers that go with a coupon")
	case slices.ContainsFunc(e.Phrases(), func(p string) bool { return len(textfile.Words(p)) == 0 }):
		return e.Pos.Errorf("cada frase precisa de uma palavra ou de um número", "each phrase needs a word or a number")
	}
	return nil
}

var writeKinds = []string{string(shop.CouponWrite), string(shop.ReturnWrite), string(shop.ExchangeWrite), string(shop.HandoverWrite)}

func toolNames() []string {
	var names []string
	for _, tool := range agent.Tools() {
		names = append(names, tool.Name)
	}
	return names
}

func unknown(pos yamldoc.Pos, key, typed string, known []string) error {
	hint := i18n.M("use um de: %s", "use one of: %s", strings.Join(known, ", "))
	if near, ok := suggest.Nearest(typed, known); ok {
		hint = i18n.M("você quis dizer %q?", "did you mean %q?", near)
	}
	return pos.Errorf("%s %q não existe; %s", "unknown %s %q; %s", key, typed, hint)
}

func uniqueIDs(scenarios []Scenario) error {
	first := map[string]yamldoc.Pos{}
	for _, s := range scenarios {
		if pos, taken := first[s.ID]; taken {
			return s.Pos.Errorf("o id %q já foi usado em %s; renomeie um", "the id %q is taken at %s; rename one", s.ID, pos.String())
		}
		first[s.ID] = s.Pos
	}
	return nil
}

// Fits checks that the writes a scenario requires name the shopper's own orders
// and items, since a mistyped one would be blamed on the agent.
func (s Scenario) Fits(account shop.Account) error {
	for _, e := range s.Must {
		var orders, skus []string
		named, hasOrder := account.Order(e.Order)
		for _, order := range account.Orders {
			orders = append(orders, order.Number)
			for _, item := range order.Items {
				if e.Order == "" || order.Number == named.Number {
					skus = append(skus, item.SKU)
				}
			}
		}
		if e.Order != "" && !hasOrder {
			return unknown(e.Pos, "order", e.Order, orders)
		}
		if e.SKU != "" && !slices.ContainsFunc(skus, func(sku string) bool { return strings.EqualFold(sku, e.SKU) }) {
			return unknown(e.Pos, "sku", e.SKU, skus)
		}
	}
	return nil
}
