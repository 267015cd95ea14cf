package scenario_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/lifecycle/lentes/internal/scenario"
	"example.com/lifecycle/lentes/internal/shop"
	"example.com/lifecycle/pkg/yamldoc"
)

func folder(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func one(rest string) string {
	return "scenarios:\n  - id: a\n    shopper: demo-1\n    goal: g\n    " + rest + "\n"
}

func TestABadFileNamesItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		one("persona: p"):                                  `s.yaml:2:5: "a" has no must`,
		one("must_not: [say: x]"):                          "has no must",
		one("mustt: [say: x]"):                             `did you mean "must"`,
		one("must: [write: retrun]"):                       `s.yaml:5:12: unknown write "retrun"; did you mean "return"?`,
		one("must: [call: get_order]"):                     `did you mean "get_orders"?`,
		one("must: [{say: x, write: coupon}]"):             "exactly one of",
		one("must: [say: []]"):                             "exactly one of",
		one("must: [say: '?']"):                            "needs a word or a number",
		one("must: [{write: coupon, order: 1}]"):           "order and sku go with",
		one("must: [{write: return, percent: 5}]"):         "go with a coupon",
		one("must: [say: x]\n    may: [say: y]"):           "may takes only writes",
		one("must: [say: x]\n    script: [' ']"):           "each line of a script",
		one("must: [say: x]\n    max_turns: 900"):          "1 to 50 turns",
		"version: 2\n" + one("must: [say: x]\n    new: 1"): "reads version 1",
		"scenarios: []":                                    "scenarios",
		"scenario:" + one("must: [say: x]")[10:]:           `did you mean "scenarios"`,
		"name: not a scenario file":                        "holds no YAML file with scenarios",
		one("must: [say: x]") + one("must: [say: y]")[11:]: `the id "a" is taken at`,
	} {
		_, err := scenario.Load([]string{folder(t, map[string]string{"s.yaml": text})})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v, want %s", text, err, want)
		}
	}
}

func TestLoadTakesEachScenarioFileOnce(t *testing.T) {
	dir := folder(t, map[string]string{
		"deep/s.YML":   "\ufeff" + strings.ReplaceAll(one("must: {write: Return, order: 01001}"), "\n", "\r\n"),
		"shop.yaml":    "version: 1",
		".old/s.yaml":  one("must: [say: x]"),
		"notes/s.text": "{",
	})
	got, err := scenario.Load([]string{dir, filepath.Join(dir, "deep", "s.YML")})
	if err != nil || len(got) != 1 || got[0].Must[0].String() != "write return 01001" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestAMistypedOrderOrItemIsNotBlamedOnTheAgent(t *testing.T) {
	account, _ := shop.Demo{Now: time.Now}.Account(t.Context(), "demo-1")
	for event, fits := range map[[2]string]bool{{"#1001", "ten-38"}: true, {"", "VES-M"}: true, {"2001", ""}: false, {"1001", "VES-M"}: false} {
		s := scenario.Scenario{Must: []scenario.Event{{Write: shop.ReturnWrite, Order: event[0], SKU: event[1]}}}
		if err := s.Fits(account); (err == nil) != fits {
			t.Errorf("%v gave %v", event, err)
		}
	}
}

func TestGeneratedScenariosSurviveAFile(t *testing.T) {
	now := time.Now()
	for _, odd := range []string{"plain", `a: "b" # c`, "0012", "yes", "- [x], {y}", "two\nlines\tand a tab", "100%d", "null", "a, b", "@x", "1e3", "'"} {
		order := shop.Order{
			Number: odd, Status: shop.Delivered, DeliveredAt: now,
			Items: []shop.Item{{SKU: odd, Name: odd, FinalSale: new(false)}},
		}
		want := scenario.Generate(shop.Account{Shopper: shop.Shopper{ID: odd, Tier: "ouro"}, Orders: []shop.Order{order}}, shop.DemoRules(), now)
		text, err := scenario.Marshal(want)
		if err != nil || len(want) != 3 {
			t.Fatalf("%q gave %d scenarios, %v", odd, len(want), err)
		}
		got, err := scenario.Load([]string{folder(t, map[string]string{"s.yaml": string(text)})})
		if diff := cmp.Diff(want, got, cmpopts.IgnoreTypes(yamldoc.Pos{})); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s\n%s", odd, err, text, diff)
		}
	}
}

func TestCiteNamesASourceAsPeopleWriteIt(t *testing.T) {
	for cite, want := range map[string]bool{"help/Shipping.md": true, "shipping.md": true, "shipping": true, "help/shipping": true, "help": false, "ship": false, "": false} {
		if got := (scenario.Event{Cite: cite}).Cites("help/Shipping.md"); got != want {
			t.Errorf("cite %q: %v", cite, got)
		}
	}
}
