package shop

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/lifecycle/pkg/yamldoc"
)

type catalogEntry struct {
	ID          string  `yaml:"id,required"`
	Name        string  `yaml:"name,required"`
	Description string  `yaml:"description"`
	Price       float64 `yaml:"price,required"`
	Currency    string  `yaml:"currency"`
	URL         string  `yaml:"url"`
	FinalSale   *bool   `yaml:"final_sale"`
	Variants    []struct {
		SKU     string `yaml:"sku,required"`
		Name    string `yaml:"name"`
		InStock *bool  `yaml:"in_stock"`
		Pos     yamldoc.Pos
	} `yaml:"variants"`
}

func loadCatalog(path string, finalSale Mark) ([]Product, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv", ".tsv":
		return readProductSheet(path, finalSale)
	case ".yaml", ".yml", ".json":
		return readProductList(path)
	}
	return nil, fmt.Errorf("%s: a catalogue is a .csv, .tsv, .yaml or .json file", path)
}

// skus refuses one that is listed twice, since an order could mean either product.
type skus map[string]bool

func (seen skus) add(sku string, at yamldoc.Pos) error {
	if seen[strings.ToLower(sku)] {
		return at.Errorf("o SKU %q aparece duas vezes", "the SKU %q is listed twice", sku)
	}
	seen[strings.ToLower(sku)] = true
	return nil
}

func readProductList(path string) ([]Product, error) {
	var entries []catalogEntry
	if err := yamldoc.Load(path, &entries); err != nil {
		return nil, err
	}
	catalog, seen := []Product{}, skus{}
	for _, e := range entries {
		p := Product{ID: e.ID, Name: e.Name, Description: e.Description, Price: e.Price, Currency: e.Currency, URL: e.URL, FinalSale: e.FinalSale}
		for _, v := range e.Variants {
			if err := seen.add(v.SKU, v.Pos); err != nil {
				return nil, err
			}
			p.Variants = append(p.Variants, Variant{SKU: v.SKU, Name: cmp.Or(v.Name, v.SKU), InStock: v.InStock})
		}
		catalog = append(catalog, p)
	}
	return catalog, nil
}

// ProductOf finds the product that an order's item is a variant of.
func ProductOf(catalog []Product, item Item) (Product, bool) {
	if p, _, ok := FindVariant(catalog, item.SKU); ok {
		return p, true
	}
	if i := slices.IndexFunc(catalog, func(p Product) bool { return p.ID == item.ProductID }); i >= 0 {
		return catalog[i], true
	}
	return Product{}, false
}
