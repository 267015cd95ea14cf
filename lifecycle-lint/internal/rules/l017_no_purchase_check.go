package rules

import (
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/textfile"
)

var noPurchaseCheck = Rule{
	ID: "L017", Name: "no-purchase-check", Severity: finding.Error, Applies: Always,
	Title: i18n.M("Recuperação que não confere a compra", "Recovery that does not check for a purchase"),
	Why: i18n.M(
		"Quem compra depois do primeiro lembrete continua sendo cobrado por um carrinho que já pagou, muitas vezes com um desconto que perdeu. "+
			"Uma recuperação de carrinho, checkout ou navegação é reconhecida pelos nomes e pelo gatilho. "+
			"Conta como conferência uma saída por evento, um filtro do Klaviyo ou, depois da espera, um ramo sobre dados relidos.",
		"Whoever buys after the first reminder is still chased for a cart that they paid, often with a discount that they missed. "+
			"A cart, checkout or browse recovery is recognised by its names and its trigger. "+
			"An exit on an event, a Klaviyo filter or, after the delay, a branch on freshly read data counts as a check."),
	Bad: `id: reminders
entry: {trigger: event, event: cart.abandoned}
steps:
  - {id: reminder, type: message, channel: email}
  - {id: wait, type: delay, days: 1}
  - {id: discount, type: message, channel: email}
`,
	Good: `id: reminders
entry: {trigger: event, event: cart.abandoned}
steps:
  - {id: reminder, type: message, channel: email}
  - {id: wait, type: delay, days: 1}
  - {id: discount, type: message, channel: email}
exit:
  - {when: event, event: order.completed}
`,
	Check: checkPurchases,
}

// chase is where a person stands in a recovery.
type chase uint8

const (
	outside  chase = iota
	started        // no message yet
	reminded       // and checked since the last delay
	stale          // a message, then a delay, and no check since
	chases
)

func checkPurchases(p *Pass) {
	j := p.Journey
	if !slices.ContainsFunc(j.Steps, func(s journey.Step) bool { return s.Type == journey.Delay }) || !j.Imported() && stopsBuyers(j) {
		return
	}
	// A welcome series may hold a copy of a cart e-mail, name and all.
	byStep := j.Entry.Trigger != "list" && slices.ContainsFunc(j.Steps, func(s journey.Step) bool { return stepRecovers(&s) })
	whole := journeyRecovers(j)
	if !byStep && !whole {
		return
	}
	entry := outside
	if whole {
		entry = started
	}
	if unchecked := uncheckedMessages(p, entry); len(unchecked) > 0 {
		p.Report(Defect{Step: unchecked[0], Fix: purchaseFix(j.ImportedFrom), Detail: i18n.M(
			"Quem compra durante a espera ainda recebe %s.", "Whoever buys during the delay still gets %s.", labels(unchecked))})
	}
}

// uncheckedMessages returns the messages that some path reaches in the stale state.
func uncheckedMessages(p *Pass, entry chase) []*journey.Step {
	var unchecked []*journey.Step
	seen := make([][chases]bool, len(p.Flow.Nodes))
	var walk func(v int, state chase)
	walk = func(v int, state chase) {
		if seen[v][state] {
			return
		}
		seen[v][state] = true
		if step := p.Flow.Nodes[v].Step; step != nil {
			state = state.after(p.Journey, step)
			if state == stale && step.Type == journey.Message && !slices.Contains(unchecked, step) {
				unchecked = append(unchecked, step)
			}
		}
		for _, next := range p.Flow.Nodes[v].Next {
			walk(next, state)
		}
	}
	walk(0, entry)
	return unchecked
}

func (c chase) after(j *journey.Journey, step *journey.Step) chase {
	if c == outside && stepRecovers(step) {
		c = started
	}
	switch {
	case step.Type == journey.Message && c != outside && servesAnotherEnd(step, c == started):
		return outside
	case c == started && step.Type == journey.Message, c == stale && checksPurchase(j, step):
		return reminded
	case c == reminded && step.Type == journey.Delay && !isPause(j, step):
		return stale
	}
	return c
}

// isPause reports whether a delay only spaces out one round of messages. Where
// nothing is ever checked, even the shortest stands for a real wait.
func isPause(j *journey.Journey, delay *journey.Step) bool {
	return delay.Throttle || delay.Until == "" && delay.At == "" && delay.Wait <= 15*time.Minute &&
		slices.ContainsFunc(j.Steps, func(s journey.Step) bool { return s.ChecksPurchase })
}

func purchaseFix(platform journey.Platform) i18n.Message {
	switch platform {
	case journey.Klaviyo:
		return i18n.M(
			`Adicione o filtro de fluxo "Placed Order zero times since starting this flow".`,
			`Add the flow filter "Placed Order zero times since starting this flow".`)
	case journey.N8n:
		return i18n.M(
			"Depois de cada Wait, busque o pedido de novo e passe por um If; um If sozinho só vê os dados da entrada.",
			"After each Wait, fetch the order again and go through an If; an If alone sees only the data from the start.")
	}
	return i18n.M(
		"Adicione uma saída como {when: event, event: order.completed}.",
		"Add an exit such as {when: event, event: order.completed}.")
}

func journeyRecovers(j *journey.Journey) bool {
	name := j.Name
	if !j.Imported() {
		name += " " + j.ID
	}
	// In a shop's Klaviyo, a flow called just "Checkout" is a recovery. Elsewhere it may be a hotel's.
	aboutCart := hasStem(name, "cart ", "carrinho") || j.ImportedFrom == journey.Klaviyo && hasStem(name, "checkout", "browse ")
	return namesRecovery(name) || namesRecovery(j.Audience.Segment) || namesRecovery(j.Entry.Event) ||
		aboutCart && !hasStem(name, "post ", "pos ", "after ", "confirm", "thank", "complet") ||
		slices.Contains([]string{
			"metric checkout started", "metric started checkout", "metric added to cart", "metric viewed product",
			"shopify checkouts create", "shopify checkouts update", "shopify carts create", "shopify carts update",
			"checkout started", "checkout iniciado",
		}, strings.Join(textfile.Words(j.Entry.Event), " "))
}

// stepRecovers goes by a step's name or, since templates keep names such as "Gmail1", by its subject.
func stepRecovers(step *journey.Step) bool {
	return namesRecovery(step.Label()) || slices.ContainsFunc(step.Content, func(text journey.Text) bool {
		return text.Field == "subject" && strings.Contains(strings.ToLower(text.Value), "cart") &&
			hasStem(text.Value, "cart ") && hasStem(text.Value, "left", "forg", "wait", "still", "complet", "abandon")
	})
}

// servesAnotherEnd recognises the thanks to whoever bought and, by its first
// message, another series of a workflow that has several.
func servesAnotherEnd(message *journey.Step, first bool) bool {
	name := message.Label()
	return (hasStem(name, "thank", "confirmation", "obrigad") ||
		first && hasStem(name, "welcome", "onboard", "upsell", "win", "review", "feedback", "post ", "birthday", "vindas")) && !stepRecovers(message)
}

func namesRecovery(name string) bool {
	lower := strings.ToLower(name)
	return (strings.Contains(lower, "abandon") || strings.Contains(lower, "recover") || strings.Contains(lower, "recupera")) &&
		hasStem(name, "cart ", "carts ", "cartaban", "abandonedcart", "checkout", "brows", "site ", "basket", "carrinho", "carrito", "navegac", "panier") ||
		strings.Contains(lower, "cart remind")
}

// stopsBuyers reports whether a journey written by hand takes buyers out as a
// whole. Teams name their conversion freely, so any exit on an event is taken
// for it, unless it is plainly about the messages.
func stopsBuyers(j *journey.Journey) bool {
	return slices.ContainsFunc(j.Exits, func(exit journey.Exit) bool {
		return exit.When != journey.OnTimeout && !hasStem(exit.Event, "unsub", "bounce", "descadastr", "optout", "opt ", "open", "click", "spam")
	}) || slices.ContainsFunc(j.Audience.Suppression, namesPurchase) || slices.ContainsFunc(j.Audience.Filters, func(f journey.Filter) bool { return f.ChecksPurchase })
}

// checksPurchase goes by names only where a person wrote the journey. In an
// export, an If called "Bought?" may well test data from before the wait.
func checksPurchase(j *journey.Journey, step *journey.Step) bool {
	if step.ChecksPurchase || j.Imported() {
		return step.ChecksPurchase
	}
	return step.Type == journey.Branch && (namesPurchase(step.ID+" "+step.Name+" "+step.Note) ||
		slices.ContainsFunc(step.Arms, func(arm journey.Arm) bool { return namesPurchase(arm.Name) })) ||
		slices.ContainsFunc(step.Filters, func(f journey.Filter) bool { return f.ChecksPurchase || namesPurchase(f.Field) })
}

func namesPurchase(name string) bool {
	return hasStem(name, "purchas", "order", "bought", "buy", "paid", "payment", "conver", "complet", "recovered", "still ",
		"compr", "pedido", "pag", "conclu", "finaliz", "matricul", "assinou", "ainda ")
}

// hasStem reports whether a word of text starts with one of the stems.
// A stem that ends in a space is a whole word.
func hasStem(text string, stems ...string) bool {
	return slices.ContainsFunc(textfile.Words(text), func(word string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool {
			whole, isWhole := strings.CutSuffix(stem, " ")
			return word == whole || !isWhole && strings.HasPrefix(word, stem)
		})
	})
}
