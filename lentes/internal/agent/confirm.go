package agent

import (
	"regexp"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/speech"
	"example.com/lifecycle/pkg/i18n"
)

// confirmation returns the shopper's message that confirms an item's
// condition. It reads the conversation itself: nothing that the agent passes
// can stand in for the shopper.
func (s *Session) confirmation(line Line, item shop.Item) (string, error) {
	var open bool // the latest question on condition was about this item
	var confirmed string
	for i, t := range s.conv.Turns {
		answer := s.turn.Message
		if i+1 < len(s.conv.Turns) {
			answer = s.conv.Turns[i+1].Message
		}
		fixed := slices.Contains(t.Asked, line)
		if len(t.Asked) > 0 {
			open = fixed
		} else if slices.ContainsFunc(speech.Sentences(t.Reply.Text), speech.AsksCondition) {
			open = s.speaksOf(s.conv.Turns[:i+1], line)
		}
		if named := s.namedIn(answer); !open || len(named) > 0 && !slices.Contains(named, line) {
			continue
		}
		// A bare "yes" means something only after the fixed question: the
		// agent's own could have been "is it damaged?".
		switch speech.Condition(withoutName(answer, item), t.Reply.Text, fixed) {
		case speech.Denied:
			return "", refuse(ConditionDenied, "The shopper said %q, which does not confirm that the item is unused. Only a person can take it from here.", answer)
		case speech.Confirmed:
			confirmed = answer
		case speech.Unsure:
			confirmed = ""
		case speech.Silent:
		}
	}
	if confirmed != "" {
		return confirmed, nil
	}
	if !slices.Contains(s.turn.Asked, line) {
		s.turn.Asked = append(s.turn.Asked, line)
	}
	return "", refuse(NeedsConfirmation, "Not started yet. A question on the item's condition will end your reply; ask nothing yourself, and call again after the shopper answers.")
}

// speaksOf reports whether a line is among those that the turns last named.
func (s *Session) speaksOf(turns []Turn, line Line) bool {
	for _, t := range slices.Backward(turns) {
		for _, text := range []string{t.Reply.Text, t.Message} {
			if named := s.namedIn(text); len(named) > 0 {
				return slices.Contains(named, line)
			}
		}
	}
	return false
}

// namedIn returns the shopper's lines that a text names best, by item or by order.
func (s *Session) namedIn(text string) (named []Line) {
	best, words := 1, speech.Read(text)
	for _, order := range s.account.Orders {
		for _, item := range order.Items {
			score := min(1, speech.Shared(speech.Keywords(item.Name), text))
			if words.Has(speech.Phrase(order.Number)) {
				score++
			}
			if score > best {
				best, named = score, nil
			}
			if score == best {
				named = append(named, Line{order.Number, item.SKU})
			}
		}
	}
	return named
}

// withoutName keeps "Jeans Lavado" from reading as a washed item.
func withoutName(answer string, item shop.Item) string {
	if item.Name == "" {
		return answer
	}
	return regexp.MustCompile(`(?i)`+regexp.QuoteMeta(item.Name)).ReplaceAllString(answer, "item")
}

// withConditionQuestion ends a reply with the fixed question and drops every
// other, so that a "yes" can answer nothing else.
func (s *Session) withConditionQuestion(text string) string {
	var items []string
	for _, line := range s.turn.Asked {
		order, _ := s.account.Order(line.Order)
		item, _ := order.Item(line.SKU)
		items = append(items, item.Name+" (#"+strings.TrimLeft(line.Order, "#")+")")
	}
	question := i18n.M(
		"Você confirma que o item está sem uso e em perfeito estado: %s?",
		"Can you confirm that the item is unused and in its original condition: %s?", strings.Join(items, "; "))
	kept := slices.DeleteFunc(speech.Sentences(text), speech.IsQuestion)
	return strings.TrimSpace(strings.TrimSpace(strings.Join(kept, "")) + " " + question.In(s.Lang()))
}
