package offline

import (
	"context"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/lentes/internal/speech"
	"example.com/lifecycle/pkg/i18n"
)

// lookUp answers from the catalogue or the sources, and hands over what they
// do not answer.
func (t *turn) lookUp(ctx context.Context) {
	products := t.productsNamed(ctx)
	// What is left once the product is set aside is what the shopper asks of it.
	asked := slices.DeleteFunc(t.question(), func(word string) bool {
		return word == t.message.orderNumber() || (speech.Text{word}).Has(shopping+"|custa|cost*|pedido|order") ||
			slices.ContainsFunc(products, func(p shop.Product) bool { return speech.Shared(speech.Keywords(word), wordsOf(p)) > 0 })
	})
	switch {
	case len(asked) > 0 && t.answerFromSources(ctx, t.message.String(), asked):
	case len(products) > 0 && (len(asked) == 0 || t.message.Has(shopping) && !t.message.Has(warranty)):
		t.show(products)
	case len(asked) == 0:
		t.say("Que tipo de produto você procura?", "What kind of product are you looking for?")
	default:
		t.say("Não encontrei essa informação nas fontes da loja.", "I could not find that in the shop's sources.")
		t.handOver(ctx, "The sources do not answer: "+t.message.raw)
	}
}

// question returns the topics of the part of the message that asks, leaving
// out the story around it.
func (t *turn) question() []string {
	for _, sentence := range slices.Backward(speech.Sentences(t.message.raw)) {
		words := read(sentence).Text
		lead := words.Find("saber|duvida|know|wondering")
		if len(lead) > 0 {
			words = words[slices.Max(lead):]
		}
		if topics := topicsOf(words); len(topics) > 0 && (len(lead) > 0 || strings.Contains(sentence, "?")) {
			return topics
		}
	}
	return t.message.topics()
}

// productsNamed searches the catalogue for the message's topics, and keeps the
// products that share the most with them.
func (t *turn) productsNamed(ctx context.Context) []shop.Product {
	topics := slices.DeleteFunc(t.message.topics(), func(word string) bool {
		return len(word) < 3 || word == t.message.orderNumber() ||
			(speech.Text{word}).Has(returning+"|"+exchanging+"|"+shopping+"|"+tracking+"|pedido*|order*|chega*")
	})
	if len(topics) == 0 {
		return nil
	}
	query := strings.Join(topics, " ")
	found, _ := call[agent.Products](ctx, t, agent.SearchCatalog, args{Query: query})
	words, most := speech.Keywords(query), 0
	for _, p := range found.Products {
		most = max(most, speech.Shared(words, wordsOf(p)))
	}
	return slices.DeleteFunc(found.Products, func(p shop.Product) bool { return speech.Shared(words, wordsOf(p)) < most })
}

func wordsOf(p shop.Product) string {
	words := []string{p.Name, p.Description}
	for _, v := range p.Variants {
		words = append(words, v.Name)
	}
	return strings.Join(words, " ")
}

func (t *turn) citePolicy(ctx context.Context, query i18n.Message) {
	t.answerFromSources(ctx, query.In(t.lang), topicsOf(speech.Read(query.In(t.lang))))
}

// answerFromSources quotes the best passage that holds most of the topics. A
// search returns something for almost any question, so rank alone proves nothing.
func (t *turn) answerFromSources(ctx context.Context, query string, topics []string) bool {
	found, _ := call[agent.Found](ctx, t, agent.SearchKnowledge, args{Query: query})
	needed, all := speech.Keywords(strings.Join(topics, " ")), speech.Keywords(query)
	var best agent.Passage
	bestScore := 0
	for _, p := range found.Passages {
		text := p.Heading + " " + p.Text
		if 2*speech.Shared(needed, text) <= len(needed) {
			continue
		}
		score := 4*speech.Shared(needed, text) + speech.Shared(all, text) + speech.Shared(all, p.Heading)
		if lang, _ := speech.Language(p.Text); lang == t.lang {
			score += 4
		}
		if score > bestScore {
			best, bestScore = p, score
		}
	}
	if bestScore > 0 {
		t.cite(best)
	}
	return bestScore > 0
}

func (t *turn) show(products []shop.Product) {
	const shown = 3
	for _, p := range products[:min(len(products), shown)] {
		t.reply.Products = append(t.reply.Products, p.ID)
		t.say("%s custa %s.", "%s costs %s.", p.Name, money(p.Price, p.Currency))
		if len(p.Variants) > 1 {
			t.say("Tamanhos em estoque: %s.", "Sizes in stock: %s.", inStock(p))
		}
		if p.FinalSale != nil && *p.FinalSale {
			t.say("É de venda final.", "It is a final sale item.")
		}
	}
}

func inStock(p shop.Product) i18n.Message {
	var sizes []string
	for _, v := range p.Variants {
		if v.InStock != nil && *v.InStock {
			sizes = append(sizes, v.Name)
		}
	}
	if len(sizes) == 0 {
		return i18n.M("nenhum", "none")
	}
	return i18n.List(sizes)
}
