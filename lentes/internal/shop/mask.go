package shop

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/lazy"
	"example.com/lifecycle/pkg/textfile"
)

// Masked returns the shop with every real shopper's name, e-mail, phone and
// address replaced by sample ones. The same shopper always gets the same.
func Masked(s Shop) Shop { return masked{s} }

type masked struct{ Shop }

func (m masked) Account(ctx context.Context, id string) (Account, error) {
	a, err := m.Shop.Account(ctx, id)
	if err != nil || a.Shopper.Sample {
		return a, err
	}
	// An engraving or a gift note puts the person into an item's name.
	scrub := scrubber(a.Shopper)
	a.Shopper, a.Orders = standIn(a.Shopper), slices.Clone(a.Orders)
	for i := range a.Orders {
		items := slices.Clone(a.Orders[i].Items)
		for j := range items {
			items[j].Name, items[j].Variant = scrub(items[j].Name), scrub(items[j].Variant)
		}
		a.Orders[i].Items = items
	}
	return a, nil
}

var wordPattern = lazy.Regexp(`[\pL\pM\pN]+`)

// scrubber returns a function that blanks every word of a person's details.
func scrubber(s Shopper) func(string) string {
	mailbox, _, _ := strings.Cut(s.Email, "@")
	personal := textfile.Words(s.Name + " " + mailbox + " " + s.Address)
	phone := strings.Join(textfile.Words(s.Phone), "")
	return func(text string) string {
		return wordPattern().ReplaceAllStringFunc(text, func(word string) string {
			// Shorter words are sizes and prepositions, and identify nobody.
			if len(word) > 2 && slices.Contains(personal, textfile.Fold(word)) || len(word) > 3 && strings.Contains(phone, word) {
				return "***"
			}
			return word
		})
	}
}

// standIn derives the sample from the id alone, so it says nothing of the person.
func standIn(s Shopper) Shopper {
	sum := sha256.Sum256([]byte(s.ID))
	tag := fmt.Sprintf("%X", sum[:2])
	return Shopper{
		ID: s.ID, Tier: s.Tier, Locale: s.Locale, Sample: true,
		Name:    "Cliente " + tag,
		Email:   "cliente-" + tag + "@amostra.example",
		Phone:   "+55 00 00000-0000",
		Address: "Rua Exemplo, 1, Cidade Amostra",
	}
}
