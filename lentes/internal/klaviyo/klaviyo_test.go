package klaviyo_test

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/lentes/internal/klaviyo"
	"example.com/lifecycle/lentes/internal/klaviyo/klaviyotest"
	"example.com/lifecycle/lentes/internal/shop"
	rest "example.com/lifecycle/pkg/klaviyo"
)

func open(t *testing.T, account *klaviyotest.Account, yaml string, quirks ...string) (*klaviyo.Shop, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "shop.yaml")
	if err := os.WriteFile(path, []byte(yaml), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := shop.LoadSettings(path)
	if err != nil {
		t.Fatal(err)
	}
	s, err := klaviyo.Open(t.Context(), klaviyo.Config{
		ReadKey: klaviyotest.ReadKey, Command: account.Command(quirks...), Backoff: time.Microsecond,
		Environ: append(account.Env(), "OPENAI_API_KEY=sk-secret", "READ_ONLY=false", "LANG=C"),
	}, settings)
	if err == nil {
		t.Cleanup(s.Close)
	}
	return s, err
}

func mustOpen(t *testing.T, account *klaviyotest.Account, quirks ...string) *klaviyo.Shop {
	t.Helper()
	s, err := open(t, account, account.Settings(), quirks...)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func outline(a shop.Account) (lines []string) {
	for _, o := range a.Orders {
		line := fmt.Sprint(o.Number, " ", o.Status, " ", o.Total, o.Currency, " ", o.Tracking)
		if !o.DeliveredAt.IsZero() {
			line += fmt.Sprintf(" %.0fd", time.Since(o.DeliveredAt).Hours()/24)
		} else if o.DeliveryUntracked {
			line += " untracked"
		}
		if o.PartlyRefunded {
			line += " partly refunded"
		}
		for _, it := range o.Items {
			line += fmt.Sprintf(" | %d %s %s %s %v", it.Quantity, it.SKU, it.Name, it.Variant, it.Price)
			if it.FinalSale != nil {
				line += fmt.Sprint(" final=", *it.FinalSale)
			}
		}
		lines = append(lines, strings.Join(strings.Fields(line), " "))
	}
	return lines
}

func TestOrdersAreRebuiltFromEvents(t *testing.T) {
	t.Parallel()
	account := klaviyotest.New(t)
	s := mustOpen(t, account)
	for id, want := range map[string][]string{
		"ZZmailbox@person.example": {
			"A-1004 placed 39.9 | 1 item-1 Meia 0",
			"A-1003 cancelled 50 | 1 MUG-1 Caneca 50",
			"A-1002 delivered 260.5BRL BR123 6d | 2 SHIRT-M Camisa 80.25 final=false | 1 MUG-1 Caneca gravada *** *** 100 final=true",
			"A-1001 delivered 80 55d partly refunded | 1 SHIRT-G Camisa 80 final=false",
		},
		klaviyotest.ShopifyProfile: {"#2001 shipped 25USD US456 untracked | 1 9007199254740995 Hat Blue 25", "#2000 refunded 10 | 1 item-1 Pin 0"},
	} {
		got, err := shop.Masked(s).Account(t.Context(), id)
		if diff := cmp.Diff(want, outline(got)); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", id, err, diff)
		}
	}
	got, err := s.Account(t.Context(), klaviyotest.CustomProfile)
	if err != nil || got.Shopper.Name != "Zzfirst Zzlast" || got.Shopper.Tier != "Gold" || got.Shopper.Sample {
		t.Errorf("%+v, %v", got.Shopper, err)
	}
	for _, id := range []string{"", "01NOBODY", "nobody@person.example", "../metrics"} {
		if _, err := s.Account(t.Context(), id); !errors.Is(err, shop.ErrNoShopper) {
			t.Errorf("%q gave %v", id, err)
		}
	}
	if ids, err := s.ShopperIDs(t.Context(), 5); err != nil || fmt.Sprint(ids) != "[01CUSTOM 01SHOPIFY]" {
		t.Errorf("shoppers %v, %v", ids, err)
	}
	catalog, err := s.Catalog(t.Context())
	if _, small, ok := shop.FindVariant(catalog, "SHIRT-P"); err != nil || len(catalog) != 2 || !ok || *small.InStock {
		t.Errorf("catalogue %+v, %v", catalog, err)
	}
	want := []string{"LANG=C\nPRIVATE_API_KEY=" + klaviyotest.ReadKey + "\nREAD_ONLY=true\nALLOW_USER_GENERATED_CONTENT=true"}
	if diff := cmp.Diff(want, account.Environs); diff != "" || len(account.Posts) > 0 {
		t.Errorf("the server's environment (-want +got):\n%s\nposts: %v", diff, account.Posts)
	}
}

func TestADeliveryDateWithNoZoneIsInTheShops(t *testing.T) {
	t.Parallel()
	account := klaviyotest.New(t)
	s, err := open(t, account, "source: klaviyo\ntimezone: America/Sao_Paulo\ndelivery: {metric: Delivered Order, property: signed on}")
	if err != nil {
		t.Fatal(err)
	}
	got, err := s.Account(t.Context(), klaviyotest.CustomProfile)
	dated, _ := got.Order("A-1001")
	undated, _ := got.Order("A-1002")
	if err != nil || dated.DeliveredAt.Format(time.RFC3339) != "2026-03-25T00:00:00-03:00" || !undated.DeliveryUntracked {
		t.Errorf("%v: %+v, %+v", err, dated, undated)
	}
}

func TestAShopThatNamesNoFieldsLeavesThemUnknown(t *testing.T) {
	t.Parallel()
	s, err := open(t, klaviyotest.New(t), "source: Klaviyo")
	if err != nil {
		t.Fatal(err)
	}
	got, err := s.Account(t.Context(), klaviyotest.CustomProfile)
	if text := strings.Join(outline(got), "\n"); err != nil || got.Shopper.Tier != "" || strings.Contains(text, "final=") || strings.Count(text, "untracked") != 4 {
		t.Errorf("%v: %+v\n%s", err, got.Shopper, text)
	}
}

func TestAServerThatCannotBeTrustedIsRefused(t *testing.T) {
	t.Parallel()
	account := klaviyotest.New(t)
	if _, err := open(t, account, account.Settings(), "writable"); err == nil || !strings.Contains(err.Error(), "klaviyo_create_event") {
		t.Errorf("a server with a write tool gave %v", err)
	}
	if _, err := mustOpen(t, account, "unfiltered").Account(t.Context(), klaviyotest.CustomProfile); err == nil || !strings.Contains(err.Error(), "another profile") {
		t.Errorf("a server that ignores filters gave %v", err)
	}
	if _, err := open(t, account, "source: klaviyo\ndelivery: {metric: Deliverd Order}"); err == nil || !strings.Contains(err.Error(), `did you mean "Delivered Order"`) {
		t.Errorf("a mistyped metric gave %v", err)
	}
	account.Fail = func(*http.Request) (int, bool) { return http.StatusUnauthorized, false }
	if _, err := open(t, account, account.Settings()); !errors.Is(err, rest.ErrAuth) || strings.Contains(err.Error(), klaviyotest.ReadKey) {
		t.Errorf("a refused key gave %v", err)
	}
}

func TestReadsOutlastARateLimitAndACrash(t *testing.T) {
	t.Parallel()
	account, limited := klaviyotest.New(t), false
	account.Fail = func(*http.Request) (int, bool) {
		if limited {
			return 0, false
		}
		limited = true
		return http.StatusTooManyRequests, false
	}
	catalog, err := mustOpen(t, account, "mortal").Catalog(t.Context())
	if err != nil || len(catalog) != 2 || len(account.Environs) != 2 {
		t.Errorf("%d products from %d servers: %v", len(catalog), len(account.Environs), err)
	}
}

func TestAWriteHappensOnceHoweverOftenItIsSent(t *testing.T) {
	t.Parallel()
	coupon := shop.Write{ID: "W1", Kind: shop.CouponWrite, Shopper: klaviyotest.CustomProfile, Coupon: "VIP15", Code: "ABC", At: time.Now(), ExpiresAt: time.Now()}
	for _, fault := range []struct {
		status int
		acted  bool
	}{{0, false}, {429, false}, {503, false}, {500, false}, {500, true}, {504, true}} {
		account, failed := klaviyotest.New(t), map[string]bool{}
		account.Fail = func(r *http.Request) (int, bool) {
			if failed[r.URL.Path] {
				return 0, false
			}
			failed[r.URL.Path] = true
			return fault.status, fault.acted
		}
		writer, err := klaviyo.NewWriter(t.Context(), rest.Config{Key: klaviyotest.WriteKey, BaseURL: account.URL, Impatient: true}, []shop.Coupon{{ID: "VIP15"}})
		if err != nil {
			t.Fatal(err)
		}
		if err := errors.Join(writer.Send(t.Context(), coupon), writer.Send(t.Context(), coupon)); err != nil {
			t.Errorf("%v: %v", fault, err)
		}
		if fmt.Sprint(account.Codes) != "[VIP15-ABC]" || len(account.Events) != 1 || !strings.Contains(account.Events["W1"], "Agent Issued Coupon") {
			t.Errorf("%v: codes %v, events %v", fault, account.Codes, account.Events)
		}
	}
}

func TestOnlyACouponThatTheAccountHasCanBeIssued(t *testing.T) {
	t.Parallel()
	account := klaviyotest.New(t)
	_, err := klaviyo.NewWriter(t.Context(), rest.Config{Key: klaviyotest.WriteKey, BaseURL: account.URL, Impatient: true}, []shop.Coupon{{ID: "WELCOM"}})
	if err == nil || !strings.Contains(err.Error(), `no coupon "WELCOM"; did you mean "WELCOME"`) || len(account.Posts) > 0 {
		t.Errorf("%v; posts %v", err, account.Posts)
	}
}
