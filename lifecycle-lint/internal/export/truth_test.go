package export_test

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	graph "example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/testenv"
)

// TestRealExports holds the importers and the rules to a model-labelled set of published flows.
func TestRealExports(t *testing.T) {
	path := testenv.Shared(t, "flows/truth.json")
	var truth []struct {
		File          string
		Messages      map[journey.Channel]int
		Hours         *float64 `json:"longest_path_hours"`
		HasLoop       bool     `json:"has_loop"`
		MustReport    []string `json:"must_report"`
		MustNotReport []string `json:"must_not_report"`
	}
	if text, err := os.ReadFile(path); err != nil || json.Unmarshal(text, &truth) != nil || len(truth) == 0 {
		t.Fatalf("cannot read %s: %v", path, err)
	}
	for _, want := range truth {
		t.Run(want.File, func(t *testing.T) {
			in, err := lint.Load(t.Context(), []string{filepath.Join(filepath.Dir(path), want.File)})
			if err != nil || len(in.Journeys) != 1 {
				t.Fatalf("got %+v, %v", in, err)
			}
			j, messages := in.Journeys[0], map[journey.Channel]int{}
			for _, step := range j.Steps {
				if step.Type == journey.Message {
					messages[step.Channel]++
				}
			}
			if diff := cmp.Diff(want.Messages, messages); diff != "" {
				t.Error(diff)
			}
			g := graph.Build(j)
			if hours, fixed := g.LongestPathHours(); fixed != (want.Hours != nil) || fixed && math.Abs(hours-*want.Hours) > 0.0001 || g.HasLoop() != want.HasLoop {
				t.Errorf("got %s", outline(j))
			}
			for _, f := range lint.Audit(in.Journeys, lint.DefaultConfig()) {
				t.Log(f.Pos.Line, f.RuleID, f.Detail.In(i18n.EN))
			}
			found := ruleIDs(j)
			for _, id := range slices.Concat(want.MustReport, want.MustNotReport) {
				if slices.Contains(found, id) != slices.Contains(want.MustReport, id) {
					t.Errorf("%s is wrong; got %v", id, found)
				}
			}
			checkRoundTrip(t, j)
		})
	}
}

func ruleIDs(j *journey.Journey) []string {
	var ids []string
	for _, f := range lint.Audit([]*journey.Journey{j}, lint.DefaultConfig()) {
		ids = append(ids, f.RuleID)
	}
	slices.Sort(ids)
	return ids
}
