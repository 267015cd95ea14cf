package shop

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"time"
)

// DemoShopper is who chats when no shopper is named.
const DemoShopper = "demo-1"

// Demo is a made-up clothes shop. Its dates follow the clock, so that an order
// delivered 31 days ago stays so.
type Demo struct{ Now func() time.Time }

// DemoRules are the limits that the demo's policies describe.
func DemoRules() Rules {
	r := DefaultRules()
	r.CouponCaps = map[string]int{"bronze": 5, "prata": 10, "ouro": 15}
	r.Coupons = []Coupon{{"DEMO5", 5}, {"DEMO10", 10}, {"DEMO15", 15}}
	return r
}

type demoOrder struct {
	number  string
	status  Status
	daysAgo int // since delivery, or since purchase if not delivered
	skus    []string
}

type demoAccount struct {
	id, tier, locale string
	orders           []demoOrder
}

var demoAccounts = []demoAccount{
	{"demo-1", "ouro", "pt-BR", []demoOrder{
		{"1003", Shipped, 2, []string{"MOC-U"}},
		{"1001", Delivered, 6, []string{"TEN-38"}},
		{"1002", Delivered, 12, []string{"VES-M"}},
	}},
	{"demo-2", "prata", "pt-BR", []demoOrder{
		{"2001", Delivered, 30, []string{"CAM-M"}},
		{"2002", Delivered, 31, []string{"JAQ-G"}},
	}},
	{"demo-3", "bronze", "pt-BR", []demoOrder{
		{"3002", Placed, 0, []string{"MEI-U"}},
		{"3001", Delivered, 3, []string{"CAL-40", "BON-U"}},
	}},
	{"demo-4", "prata", "en-US", []demoOrder{
		{"4001", Delivered, 9, []string{"JAQ-M"}},
		{"4002", Delivered, 15, []string{"BON-U"}},
		{"4003", Delivered, 45, []string{"TEN-40"}},
	}},
	// No tier and no delivery date: the guards lack their values.
	{"demo-5", "", "pt-BR", []demoOrder{{"5001", Delivered, -1, []string{"CAM-G"}}}},
	{"demo-6", "bronze", "pt-BR", []demoOrder{{"6001", Cancelled, 5, []string{"MOC-U"}}}},
}

var demoCatalog = sync.OnceValue(func() []Product {
	return []Product{
		demoProduct("TEN", "Tênis Trilha", "Tênis leve de caminhada. Light walking sneakers, trail shoes.", 349.90, false, "37", "38", "39", "40", "!41"),
		demoProduct("VES", "Vestido Linho", "Vestido midi de linho. Linen midi dress.", 129.90, true, "P", "M", "G"),
		demoProduct("MOC", "Mochila Urbana", "Mochila impermeável de 20 litros. Waterproof 20-litre backpack, bag.", 219.90, false, "U"),
		demoProduct("CAM", "Camiseta Básica", "Camiseta de algodão, camisa, blusa. Cotton T-shirt, tee.", 69.90, false, "P", "M", "G", "!GG"),
		demoProduct("JAQ", "Jaqueta Corta-Vento", "Jaqueta impermeável com capuz, casaco de chuva. Waterproof hooded rain jacket, coat.", 299.90, false, "P", "M", "G"),
		demoProduct("CAL", "Calça Jeans", "Calça jeans reta. Straight denim trousers, pants.", 189.90, false, "38", "40", "42", "!44"),
		demoProduct("BON", "Boné Aba Curva", "Boné de sarja. Twill cap, hat.", 39.90, true, "U"),
		demoProduct("MEI", "Meias Esportivas", "Três pares de meias. Three pairs of sports socks.", 49.90, false, "U"),
	}
})

// demoProduct builds a product; a size that starts with "!" is sold out.
func demoProduct(id, name, description string, price float64, finalSale bool, sizes ...string) Product {
	p := Product{ID: id, Name: name, Description: description, Price: price, Currency: "BRL", FinalSale: &finalSale}
	for _, size := range sizes {
		size, soldOut := strings.CutPrefix(size, "!")
		p.Variants = append(p.Variants, Variant{SKU: id + "-" + size, Name: size, InStock: new(!soldOut)})
	}
	return p
}

// Catalog implements Shop.
func (Demo) Catalog(context.Context) ([]Product, error) { return demoCatalog(), nil }

// ShopperIDs implements Shop.
func (Demo) ShopperIDs(_ context.Context, limit int) ([]string, error) {
	var ids []string
	for _, a := range demoAccounts[:min(limit, len(demoAccounts))] {
		ids = append(ids, a.id)
	}
	return ids, nil
}

// Account implements Shop.
func (d Demo) Account(_ context.Context, id string) (Account, error) {
	i := slices.IndexFunc(demoAccounts, func(a demoAccount) bool { return strings.EqualFold(a.id, id) })
	if i < 0 {
		return Account{}, fmt.Errorf("%w: %q; the demo shop has demo-1 to demo-%d", ErrNoShopper, id, len(demoAccounts))
	}
	a, n := demoAccounts[i], i+1
	account := Account{Shopper: Shopper{
		ID: a.id, Tier: a.tier, Locale: a.locale, Sample: true,
		Name:    fmt.Sprintf("Cliente Demo %d", n),
		Email:   fmt.Sprintf("cliente%d@demo.example", n),
		Phone:   fmt.Sprintf("+55 00 00000-000%d", n),
		Address: fmt.Sprintf("Rua Exemplo, %d00, Cidade Demo", n),
	}}
	now := d.Now().UTC().Truncate(time.Second)
	for _, o := range a.orders {
		account.Orders = append(account.Orders, o.at(now))
	}
	return account, nil
}

func (d demoOrder) at(now time.Time) Order {
	const daysInTransit = 4
	o := Order{Number: d.number, Status: d.status, PlacedAt: now.AddDate(0, 0, -d.daysAgo), Currency: "BRL"}
	switch {
	case d.daysAgo < 0:
		o.PlacedAt, o.DeliveryUntracked = now.AddDate(0, 0, -20), true
	case d.status == Delivered:
		o.DeliveredAt, o.PlacedAt = o.PlacedAt, o.PlacedAt.AddDate(0, 0, -daysInTransit)
	case d.status == Shipped:
		o.Tracking = "DM" + d.number + "BR"
	}
	for _, sku := range d.skus {
		p, v, _ := FindVariant(demoCatalog(), sku)
		o.Items = append(o.Items, Item{SKU: sku, ProductID: p.ID, Name: p.Name, Variant: v.Name, Quantity: 1, Price: p.Price, FinalSale: p.FinalSale})
		o.Total = math.Round((o.Total+p.Price)*100) / 100
	}
	return o
}
