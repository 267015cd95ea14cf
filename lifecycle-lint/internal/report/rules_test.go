package report_test

import (
	"bytes"
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/internal/report"
	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/textfile"
)

var update = flag.Bool("update", false, "rewrite the rules' pages")

func TestEachRuleFindsItsBadExampleAndPassesItsGoodOne(t *testing.T) {
	for _, rule := range rules.All {
		bad, badErr := report.Try(rule, rule.Bad)
		good, goodErr := report.Try(rule, rule.Good)
		if len(bad) == 0 || len(good) > 0 || badErr != nil || goodErr != nil {
			t.Errorf("%s: Bad gave %d findings (%v), Good gave %d (%v)", rule.ID, len(bad), badErr, len(good), goodErr)
		}
		for _, f := range bad {
			pt, en := f.Record(i18n.PT), f.Record(i18n.EN)
			for _, pair := range [][2]string{{pt.Title, en.Title}, {pt.Detail, en.Detail}, {pt.Fix, en.Fix}, {rule.Why.In(i18n.PT), rule.Why.In(i18n.EN)}} {
				if pair[0] == pair[1] || pair[0] == "" || pair[1] == "" || strings.Contains(pair[0]+pair[1], "%!") {
					t.Errorf("%s lacks a language, or has a bad format: %q", rule.ID, pair)
				}
			}
			if f.Pos.Line == 0 || f.Pos.Column == 0 {
				t.Errorf("%s gave a finding with no position", rule.ID)
			}
		}
	}
}

func TestPagesAreCurrent(t *testing.T) {
	pages := map[string]*report.Rules{"README.md": {Rules: rules.All, Lang: i18n.EN}}
	for _, rule := range rules.All {
		pages[report.PageName(rule)] = &report.Rules{Rules: []*rules.Rule{rule}, InFull: true, Lang: i18n.EN}
	}
	for name, page := range pages {
		want := bytes.NewBufferString("<!-- Generated from the rules: go test ./lifecycle-lint/internal/report -update -->\n")
		if err := page.Markdown(want); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join("..", "..", "docs", "rules", name)
		if got, _ := os.ReadFile(path); bytes.Equal(got, want.Bytes()) {
			continue
		}
		if !*update {
			t.Errorf("%s is out of date; run this test with -update", path)
		} else if err := textfile.Write(path, want.Bytes()); err != nil {
			t.Fatal(err)
		}
	}
}
