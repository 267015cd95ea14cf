package experiment_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/experiment"
)

// TestSimulatedPowerAndFalseAlarms splits an audience as export does, draws outcomes, and reads them as readout does.
func TestSimulatedPowerAndFalseAlarms(t *testing.T) {
	const trials = 2000
	for _, c := range []struct {
		people        int
		rate, holdout float64
	}{{546, 0.628, 0.1}, {1200, 0.86, 0.1}, {940, 0.44, 0.1}, {5000, 0.3, 0.1}, {3000, 0.06, 0.5}, {170, 0.44, 0.5}} {
		random := rand.New(rand.NewPCG(1, uint64(c.people)))
		plan := experiment.NewPlan(c.people, c.rate, stats.Down, c.holdout)
		var controls [40]int
		for i := range controls {
			split := experiment.Split{Journey: fmt.Sprint("journey", i), Holdout: c.holdout}
			for id := range c.people {
				if split.Arm(fmt.Sprint(id)) == experiment.Holdout {
					controls[i]++
				}
			}
		}
		draw := func(n int, rate float64) experiment.Tally {
			count := stats.Count{N: n}
			for range n {
				if random.Float64() < rate {
					count.Hits++
				}
			}
			return experiment.Tally{Outcome: count}
		}
		var found, alarms float64
		for trial := range trials {
			control := controls[trial%len(controls)]
			if experiment.Compare(draw(control, c.rate), draw(c.people-control, c.rate-plan.Lift)).Arms[1].Verdict == experiment.Lower {
				found += 1.0 / trials
			}
			if experiment.Compare(draw(control, c.rate), draw(c.people-control, c.rate)).Arms[1].Verdict != experiment.Inconclusive {
				alarms += 1.0 / trials
			}
		}
		t.Logf("%+v: a fall of %.3f found %.1f%% of the time; false alarms %.1f%%", c, plan.Lift, 100*found, 100*alarms)
		if math.Abs(found-0.8) > 0.03 || alarms < 0.025 || alarms > 0.065 {
			t.Errorf("%+v: power %.3f, false alarms %.3f", c, found, alarms)
		}
	}
}

func TestNeededPeopleDetectTheGoal(t *testing.T) {
	plan := experiment.NewPlan(546, 0.628, stats.Down, 0.1)
	enough := experiment.NewPlan(plan.Needed+10, 0.628, stats.Down, 0.1)
	if fewer := experiment.NewPlan(plan.Needed-50, 0.628, stats.Down, 0.1); plan.Enough(plan.Design) || !enough.Enough(enough.Design) || fewer.Enough(fewer.Design) {
		t.Errorf("%+v, and with the people it asks for, %+v", plan, enough)
	}
}

func TestTheHoldoutIsTheSmallestThatIsEnough(t *testing.T) {
	for people, want := range map[int]float64{100: 0.5, 1000: 0.5, 1300: 0.3, 2000: 0.2, 3000: 0.1} {
		if got := experiment.HoldoutFor(people, 0.44, stats.Down); got != want {
			t.Errorf("%d people: got %v, want %v", people, got, want)
		}
	}
}

func export(t *testing.T, split experiment.Split, ids ...string) string {
	t.Helper()
	var out bytes.Buffer
	_, err := split.Write(&out, func(yield func(string) error) error {
		for _, id := range ids {
			if err := yield(id); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func readBack(t *testing.T, text, dateOrder string) (*experiment.Assignment, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "audience.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return experiment.ReadAssignment(path, dateOrder)
}

var split = experiment.Split{Journey: "=winback", Date: time.Date(2025, 3, 4, 0, 0, 0, 0, time.UTC), Holdout: 0.5, Days: 14}

// The arms are pinned: a change to the hash would move people in tests that are running.
func TestExportIsStableAndInert(t *testing.T) {
	got := export(t, split, "007", "=1+1", "-5", "'quoted", "a,b")
	want := `customer_id,arm,journey,assigned_on,holdout,journey_days,version
007,treatment,'=winback,2025-03-04,0.5,14,1
'=1+1,treatment,'=winback,2025-03-04,0.5,14,1
'-5,holdout,'=winback,2025-03-04,0.5,14,1
''quoted,holdout,'=winback,2025-03-04,0.5,14,1
"a,b",holdout,'=winback,2025-03-04,0.5,14,1
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff, got)
	}
}

func TestExportReadsBackAfterASpreadsheetSavesIt(t *testing.T) {
	ids := []string{"007", "=1+1", "'quoted", "ana"}
	want := &experiment.Assignment{Split: split, HeldOut: map[string]bool{}}
	for _, id := range ids {
		if want.HeldOut[id] = split.Arm(id) == experiment.Holdout; want.HeldOut[id] {
			want.Control++
		}
	}
	text := export(t, split, ids...)
	brazilian := "\ufeffPúblico, março\r\n" + strings.NewReplacer(",", ";", "0.5", "0,5", "2025-03-04", "04/03/2025", "\n", "\r\n").Replace(text) + ";;;;;;\r\n \r\n"
	for saved, dateOrder := range map[string]string{text: "", brazilian: "dmy"} {
		got, err := readBack(t, saved, dateOrder)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%v\n%s", err, diff)
		}
	}
	for saved, cause := range map[string]string{
		brazilian:                  "--date-order",
		export(t, split, "1", "1"): ":3: the id \"1\" is listed twice",
		export(t, split):           "holds nobody",
		"id,group\n1,a\n":          "no column \"customer_id\"",
		text + "9,holdout,other,2025-03-04,0.5,14,1\n": "another export",
		strings.ReplaceAll(text, ",14,1", ",14,2"):     "upgrade",
	} {
		if _, err := readBack(t, saved, ""); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
}
