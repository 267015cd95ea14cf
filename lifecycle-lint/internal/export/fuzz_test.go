package export_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/internal/export"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/yamldoc"
)

// Whatever way nodes are wired, every link names a step, and the YAML says the same.
func TestRandomWorkflows(t *testing.T) {
	kinds := []string{
		"gmail", "twilio 1", `gmail 2 "onError":"continueErrorOutput",`, `wait 1 "disabled":true,`, "wait 1", "form",
		"if", "filter", "switch 3", "splitInBatches 2", "splitInBatches 3", "shopify", "webhook",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		size, rows := 2+random.IntN(7), ""
		name := func(i int) string { return fmt.Sprint([]string{"step", "attempt"}[i%2], i) }
		for i := range size {
			rows += name(i) + "|" + kinds[random.IntN(len(kinds))] + "||"
			for range random.IntN(4) {
				rows += name(random.IntN(size)) + []string{",", ";"}[random.IntN(2)]
			}
			rows += "\n"
		}
		j := read(t, workflow(rows)).Journeys[0]
		if slices.Contains(ruleIDs(j), "L014") {
			t.Fatalf("a broken link or a repeated id from\n%s\n%s", rows, journey.Marshal(j))
		}
		checkRoundTrip(t, j)
	}
}

func FuzzKlaviyo(f *testing.F) { fuzz(f, "entry_action_id") }

func FuzzN8n(f *testing.F) { fuzz(f, "connections") }

func fuzz(f *testing.F, mark string) {
	var seeds []string
	for _, c := range structures {
		seeds = append(seeds, c.export)
	}
	for _, c := range findings {
		seeds = append(seeds, c.export)
	}
	for _, seed := range seeds {
		if strings.Contains(seed, mark) {
			f.Add(seed)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := export.Read("f.json", []byte(strings.ToValidUTF8(text, "?")))
		if err != nil {
			if _, ok := errors.AsType[*yamldoc.Error](err); !ok && !errors.Is(err, export.ErrNotExport) {
				t.Fatalf("an error with no position: %v", err)
			}
			return
		}
		for _, j := range file.Journeys {
			ruleIDs(j)
			if _, err := journey.Parse("f.yaml", journey.Marshal(j)); err != nil {
				t.Fatalf("%v in\n%s", err, journey.Marshal(j))
			}
		}
	})
}
