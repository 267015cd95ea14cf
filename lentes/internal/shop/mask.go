package shop

import (
	"context"
	"crypto/sha256"
	"fmt"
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
	a.Shopper = standIn(a.Shopper)
	return a, nil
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
