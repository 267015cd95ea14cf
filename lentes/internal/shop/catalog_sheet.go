package shop

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"

	"example.com/lifecycle/lentes/internal/sheet"
	"example.com/lifecycle/pkg/lazy"
	"example.com/lifecycle/pkg/yamldoc"
)

// Each column goes by lentes's own name, Shopify's old and new ones, a Google
// Merchant feed's, and a Portuguese one. The first that the file has is read.
const (
	idColumn          = "handle/url_handle/item_group_id/product_id/id"
	nameColumn        = "name/title/nome/produto/product_name"
	priceColumn       = "price/variant_price/preco"
	descriptionColumn = "description/body_html/descricao"
	skuColumn         = "sku/variant_sku"
	stockColumn       = "in_stock/variant_inventory_qty/inventory_quantity/availability/stock/estoque"
	finalSaleColumn   = "final_sale/venda_final"
)

var variantColumns = []string{"variant/variante/variant_title", "option1_value", "option2_value", "option3_value", "color/cor", "size/tamanho"}

// productRow is a row of a product export: one variant, or only one more picture.
type productRow struct {
	sheet.Row
	columns []string
}

func (r productRow) has(column string) bool { return sheet.Column(r.columns, column) >= 0 }

func (r productRow) cell(column string) string {
	if at := sheet.Column(r.columns, column); at >= 0 {
		return r.Cells[at]
	}
	return ""
}

// readProductSheet groups rows into products, each described by its first row.
func readProductSheet(path string, finalSale Mark) ([]Product, error) {
	table, err := sheet.Read(path, nameColumn, priceColumn)
	if err != nil {
		return nil, err
	}
	const hidden = -1
	catalog, place, seen := []Product{}, map[string]int{}, skus{}
	for _, cells := range table.Rows {
		row := productRow{cells, table.Columns}
		id := cmp.Or(row.cell(idColumn), row.cell("id"), row.cell(nameColumn))
		if _, known := place[id]; !known {
			if place[id] = hidden; !row.unpublished() {
				product, err := row.product(id, finalSale)
				if err != nil {
					return nil, err
				}
				place[id], catalog = len(catalog), append(catalog, product)
			}
		}
		if v := row.variant(); v.SKU != "" && place[id] != hidden {
			if err := seen.add(v.SKU, row.Pos); err != nil {
				return nil, err
			}
			product := &catalog[place[id]]
			product.Variants = append(product.Variants, v)
			if marked := row.finalSale(finalSale); marked != nil && *marked {
				product.FinalSale = marked // the stricter row rules
			}
		}
	}
	return catalog, nil
}

func (r productRow) unpublished() bool {
	published := Mark{}.In(r.cell("published/published_on_online_store"))
	return published != nil && !*published || slices.Contains([]string{"draft", "archived"}, strings.ToLower(r.cell("status")))
}

func (r productRow) product(id string, finalSale Mark) (Product, error) {
	p := Product{ID: id, Name: r.cell(nameColumn), Description: plainText(r.cell(descriptionColumn)), URL: r.cell("url/link/product_url"), FinalSale: r.finalSale(finalSale)}
	if p.Name == "" {
		return p, r.Pos.Errorf("a primeira linha de um produto precisa do nome dele", "a product's first row needs its name")
	}
	var err error
	p.Price, p.Currency, err = readPrice(r.cell(priceColumn), r.Pos)
	p.Currency = cmp.Or(r.cell("currency/moeda"), p.Currency)
	return p, err
}

func (r productRow) finalSale(mark Mark) *bool {
	if column := sheet.Name(mark.Property); column != "" && r.has(column) && !r.has(finalSaleColumn) {
		return mark.In(r.cell(column))
	}
	return Mark{}.In(r.cell(finalSaleColumn))
}

func (r productRow) variant() Variant {
	sku := strings.TrimPrefix(r.cell(skuColumn), "'") // Shopify guards a number from spreadsheets so
	if r.has("item_group_id") && !r.has(skuColumn) {
		sku = r.cell("id")
	}
	var options []string
	for _, column := range variantColumns {
		if option := r.cell(column); option != "" && option != "Default Title" {
			options = append(options, option)
		}
	}
	return Variant{SKU: sku, Name: cmp.Or(strings.Join(options, " / "), sku), InStock: r.inStock()}
}

// inStock reads a count, a yes or no, or a feed's words. It is nil for anything
// else, and for a count that the shop does not keep.
func (r productRow) inStock() *bool {
	const tracker = "variant_inventory_tracker/inventory_tracker"
	stock := r.cell(stockColumn)
	count, err := (&yamldoc.Node{Kind: yamldoc.Scalar, Text: stock}).Int()
	switch words := sheet.Name(stock); {
	case r.has(tracker) && r.cell(tracker) == "":
		return nil
	case err == nil:
		return new(count > 0)
	case words == "in_stock" || words == "out_of_stock":
		return new(words == "in_stock")
	}
	return Mark{}.In(stock)
}

// pricePattern takes thousands only where cents follow: 1.299 alone could be either.
var pricePattern = lazy.Regexp(`^(?:([A-Z]{3}|R\$)|US\$|[$€£])?[\s\pZ]*(?:(\d+)|(\d+|\d{1,3}(?:[., ]\d{3})+)[.,](\d\d?))[\s\pZ]*(?:([A-Z]{3})|€)?$`)

func readPrice(text string, at yamldoc.Pos) (price float64, currency string, err error) {
	parts := pricePattern().FindStringSubmatch(text)
	if parts == nil {
		return 0, "", at.Errorf("%q não é um preço como 1299,90", "%q is not a price such as 1299.90", text)
	}
	whole := strings.NewReplacer(".", "", ",", "", " ", "").Replace(parts[2] + parts[3])
	price, err = strconv.ParseFloat(whole+"."+parts[4], 64)
	return price, strings.Replace(cmp.Or(parts[1], parts[5]), "R$", "BRL", 1), err
}

// plainText drops the markup that shops keep their descriptions in.
func plainText(markup string) string {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return markup
	}
	var words []string
	for node := range root.Descendants() {
		if node.Type == html.TextNode && node.Parent.Data != "style" && node.Parent.Data != "script" {
			words = append(words, strings.Fields(node.Data)...)
		}
	}
	return strings.Join(words, " ")
}
