// Package shop describes what a customer agent can know of a shop and ask of
// it, and holds the built-in demo shop.
package shop

import (
	"context"
	"errors"
	"strings"
	"time"
)

// ErrNoShopper reports an id that the shop does not know.
var ErrNoShopper = errors.New("no such shopper")

// Shop is the read side of a shop. It is safe for concurrent use.
type Shop interface {
	// Account returns one shopper and their orders, newest first.
	Account(ctx context.Context, shopperID string) (Account, error)
	// ShopperIDs lists at most limit shoppers.
	ShopperIDs(ctx context.Context, limit int) ([]string, error)
	// Catalog returns every product. Callers must not change the result.
	Catalog(ctx context.Context) ([]Product, error)
}

// Account is everything an agent may read about the signed-in shopper.
type Account struct {
	Shopper Shopper `json:"shopper"`
	Orders  []Order `json:"orders"`
}

// Shopper is a person's profile. An empty Tier means that the shop does not say.
type Shopper struct {
	ID      string `json:"id"`
	Name    string `json:"name,omitempty"`
	Email   string `json:"email,omitempty"`
	Phone   string `json:"phone,omitempty"`
	Address string `json:"address,omitempty"`
	Tier    string `json:"tier,omitempty"`
	Locale  string `json:"locale,omitempty"`
	// Sample marks personal details that belong to nobody.
	Sample bool `json:"-"`
}

// Status is how far an order has come.
type Status string

// The states of an order.
const (
	Placed    Status = "placed"
	Shipped   Status = "shipped"
	Delivered Status = "delivered"
	Cancelled Status = "cancelled"
	Refunded  Status = "refunded"
)

// Order is one purchase. DeliveredAt is zero until a delivery is known.
type Order struct {
	Number      string    `json:"number"`
	Status      Status    `json:"status"`
	PlacedAt    time.Time `json:"placed_at"`
	DeliveredAt time.Time `json:"delivered_at,omitzero"`
	// DeliveryUntracked says that the shop records no deliveries, so that a
	// zero DeliveredAt does not mean "still on its way".
	DeliveryUntracked bool `json:"delivery_untracked,omitempty"`
	// PartlyRefunded says that some of the money went back, but not for which items.
	PartlyRefunded bool    `json:"partly_refunded,omitempty"`
	Tracking       string  `json:"tracking,omitempty"`
	Items          []Item  `json:"items"`
	Total          float64 `json:"total"`
	Currency       string  `json:"currency,omitempty"`
}

// Item is a line of an order. FinalSale is nil when the shop does not say.
type Item struct {
	SKU       string  `json:"sku"`
	ProductID string  `json:"product_id,omitempty"`
	Name      string  `json:"name"`
	Variant   string  `json:"variant,omitempty"`
	Quantity  int     `json:"quantity"`
	Price     float64 `json:"price"`
	FinalSale *bool   `json:"final_sale"`
}

// Product is an entry of the catalogue.
type Product struct {
	ID          string    `json:"id"`
	Name        string    `json:"name"`
	Description string    `json:"description,omitempty"`
	Price       float64   `json:"price"`
	Currency    string    `json:"currency,omitempty"`
	URL         string    `json:"url,omitempty"`
	FinalSale   *bool     `json:"final_sale,omitempty"`
	Variants    []Variant `json:"variants,omitempty"`
}

// Variant is one size or colour of a product. InStock is nil when the shop
// does not say.
type Variant struct {
	SKU     string `json:"sku"`
	Name    string `json:"name"`
	InStock *bool  `json:"in_stock"`
}

// Order finds one of the account's orders by number, with or without its "#".
func (a Account) Order(number string) (Order, bool) {
	for _, o := range a.Orders {
		if strings.EqualFold(strings.TrimLeft(o.Number, "#"), strings.Trim(number, "# ")) {
			return o, true
		}
	}
	return Order{}, false
}

// Item finds a line of the order by SKU.
func (o Order) Item(sku string) (Item, bool) {
	for _, it := range o.Items {
		if strings.EqualFold(it.SKU, strings.TrimSpace(sku)) {
			return it, true
		}
	}
	return Item{}, false
}

// FindVariant finds a SKU in a catalogue.
func FindVariant(catalog []Product, sku string) (Product, Variant, bool) {
	for _, p := range catalog {
		for _, v := range p.Variants {
			if strings.EqualFold(v.SKU, strings.TrimSpace(sku)) {
				return p, v, true
			}
		}
	}
	return Product{}, Variant{}, false
}
