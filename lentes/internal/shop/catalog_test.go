package shop_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/shop"
)

func loadSheet(t *testing.T, sheet string) ([]shop.Product, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "products.csv")
	if err := os.WriteFile(path, []byte(sheet), 0o600); err != nil {
		t.Fatal(err)
	}
	s, err := load(t, "source: klaviyo\nfinal_sale: {property: Tags, value: final-sale}\ncatalog: "+path, "")
	return s.Catalog, err
}

func TestCataloguesAsShopsExportThem(t *testing.T) {
	want := []shop.Product{{
		ID: "coat", Name: "Coat", Description: "Wool & silk. Warm.", Price: 1299.9, FinalSale: new(true),
		Variants: []shop.Variant{{SKU: "007", Name: "Red / M", InStock: new(true)}, {SKU: "008", Name: "Red / G", InStock: new(false)}},
	}}
	for name, c := range map[string]struct{ sheet, currency string }{
		"Shopify": {`Handle,Title,Body (HTML),Tags,Published,Option1 Value,Option2 Value,Variant SKU,Variant Inventory Tracker,Variant Inventory Qty,Variant Price,Image Src,Status
coat,Coat,"<p>Wool &amp; silk.</p>
<p>Warm.</p>","winter, Final Sale",TRUE,Red,M,'007,shopify,3,1299.90,a.png,active
coat,,,,,Red,G,'008,shopify,-1,1299.90,,
coat,,,,,,,,,,,b.png,
soon,Soon,,,TRUE,Default Title,,007,,0,,,draft
`, ""},
		"a feed": {"id\titem_group_id\ttitle\tdescription\tprice\tavailability\tcolor\tsize\tfinal_sale\n" +
			"007\tcoat\tCoat\tWool & silk. Warm.\t1,299.90 USD\tin stock\tRed\tM\tno\n008\tcoat\tCoat\t\t1,299.90 USD\tout_of_stock\tRed\tG\tyes\n", "USD"},
		"a spreadsheet": {"\ufeffProdutos de março\r\n\r\nID;Nome;Descrição;Preço;SKU;Cor;Tamanho;Estoque;Venda final\r\n" +
			"coat;Coat;Wool & silk. Warm.;R$ 1.299,90;007;Red;M;12;Sim\r\n;;;;;;;;\r\ncoat;Coat;;R$ 1.299,90;008;Red;G;0;Sim\r\n", "BRL"},
	} {
		got, err := loadSheet(t, c.sheet)
		want[0].Currency = c.currency
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestABadSheetNamesItsCause(t *testing.T) {
	for sheet, want := range map[string]string{
		"sku,cost\nA,1\n":                    "name/title/nome/produto",
		"name,price\nMug,1.299\n":            `:2:1: "1.299" is not a price`,
		"name,price\n,5\n":                   "needs its name",
		"name,price,sku\nMug,5,A\nCup,5,a\n": `:3:1: the SKU "a" is listed twice`,
	} {
		if _, err := loadSheet(t, sheet); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", sheet, err, want)
		}
	}
}
