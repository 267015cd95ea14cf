package shop_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/shop"
)

func load(t *testing.T, settings, catalog string) (shop.Settings, error) {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"shop.yaml": settings, "products.json": catalog} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return shop.LoadSettings(filepath.Join(dir, "shop.yaml"))
}

func TestSettingsAsPeopleTypeThem(t *testing.T) {
	s, err := load(t, "\ufeffsource: Klaviyo\r\ntimezone: America/Sao_Paulo\r\nreturn_days: '7'\r\ncoupon_caps: {Básico: 0, VIP: 15 %}\r\n"+
		"coupons: {id: 010, percent: 10%}\r\nmcp_command: uvx klaviyo-mcp-server@0.4.2\r\ncatalog: products.json\r\n",
		`[{"id": 7, "name": "Mug", "price": "49,90", "final_sale": "não", "variants": [{"sku": "007", "in_stock": true}]}]`)
	if err != nil {
		t.Fatal(err)
	}
	basic, known := s.Rules.CouponCap(" BASICO")
	vip, _ := s.Rules.CouponCap("vip")
	if diff := cmp.Diff([]any{0, true, 15, 7, 3, []shop.Coupon{{ID: "010", Percent: 10}}, 2, []shop.Product{
		{ID: "7", Name: "Mug", Price: 49.9, FinalSale: new(false), Variants: []shop.Variant{{SKU: "007", Name: "007", InStock: new(true)}}},
	}}, []any{basic, known, vip, s.Rules.ReturnWindowDays, s.Rules.SearchesPerTurn, s.Rules.Coupons, len(s.MCPCommand), s.Catalog}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestBadSettingsNameTheirCause(t *testing.T) {
	for settings, want := range map[string]string{
		"":                                        "source",
		"source: klavio":                          `:1:9: unknown source "klavio"; did you mean "klaviyo"?`,
		"source: demo\nversion: 2":                "newer lentes",
		"source: demo\nreturn_day: 7":             `did you mean "return_days"?`,
		"source: demo\nreturn_days: 0":            "1 or more",
		"source: demo\ntimezone: BRT":             "America/Sao_Paulo",
		"source: demo\ncoupon_caps: {ouro: 0.15}": "whole percent",
		"source: demo\ncoupon_caps: {ouro: 5, Ouro: 50}":                    "twice",
		"source: demo\ncoupons: [{id: A, percent: 5}, {id: B, percent: 5}]": "a percent of its own",
		"source: klaviyo\ncatalog: products.xlsx":                           ".yaml or .json",
		"source: klaviyo\ncatalog: products.json":                           `"a" is listed twice`,
	} {
		_, err := load(t, settings, `[{"id": 1, "name": "Mug", "price": 1, "variants": [{"sku": "A"}, {"sku": "a"}]}]`)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v, want %q", settings, err, want)
		}
	}
}
