package klaviyo

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"time"

	"example.com/lifecycle/lentes/internal/shop"
)

// catalogLife is how stale the stock may be.
const catalogLife = 5 * time.Minute

type catalogEntry struct {
	ExternalID  string     `json:"external_id"`
	Title       string     `json:"title"`
	Description string     `json:"description"`
	Price       float64    `json:"price"`
	URL         string     `json:"url"`
	Published   *bool      `json:"published"`
	Metadata    properties `json:"custom_metadata"`
	SKU         string     `json:"sku"`
	Stock       *float64   `json:"inventory_quantity"`
}

func (e catalogEntry) hidden() bool { return e.Published != nil && !*e.Published }

// Catalog implements shop.Shop: the settings' catalogue file, or else the
// account's custom catalogue.
func (s *Shop) Catalog(ctx context.Context) ([]shop.Product, error) {
	if s.settings.Catalog != nil {
		return s.settings.Catalog, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.catalogRead) > catalogLife {
		catalog, err := s.readCatalog(ctx)
		if err != nil {
			return nil, err
		}
		s.catalog, s.catalogRead = catalog, time.Now()
	}
	return s.catalog, nil
}

func (s *Shop) readCatalog(ctx context.Context) ([]shop.Product, error) {
	page, err := list[catalogEntry](ctx, s.server, getCatalog, arguments{
		CatalogFields: []string{"external_id", "title", "description", "price", "url", "published", "custom_metadata"},
	}, math.MaxInt)
	if err != nil {
		return nil, err
	}
	// The server strips an item's relationships, so only a variant knows its item.
	variants := map[string][]shop.Variant{}
	for _, included := range page.Included {
		var e catalogEntry
		if err := json.Unmarshal(included.Attributes, &e); err != nil {
			return nil, err
		}
		v := shop.Variant{SKU: cmp.Or(e.SKU, e.ExternalID), Name: e.Title}
		if e.Stock != nil {
			v.InStock = new(*e.Stock > 0)
		}
		if item := related(included, "item"); !e.hidden() {
			variants[item] = append(variants[item], v)
		}
	}
	var catalog []shop.Product
	for _, item := range page.Data {
		if e := item.Attributes; !e.hidden() {
			catalog = append(catalog, shop.Product{
				ID: e.ExternalID, Name: e.Title, Description: e.Description, Price: e.Price, URL: e.URL,
				FinalSale: e.Metadata.marked(s.settings.Fields.FinalSale), Variants: variants[item.ID],
			})
		}
	}
	return catalog, nil
}
