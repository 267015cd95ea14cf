package scan_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/scan"
)

// randomTable has numbers with blanks and categories, and an outcome drawn at risk(row).
func randomTable(seed uint64, rows, columns int, risk func(t scan.Table, row int) float64) scan.Table {
	random := rand.New(rand.NewPCG(seed, 1))
	var table scan.Table
	for c := range columns {
		column := scan.Column{Name: fmt.Sprint("c", c)}
		for range rows {
			switch {
			case c%2 == 1:
				column.Codes, column.Values = append(column.Codes, int32(random.IntN(4)-1)), []string{"a", "b", "c"}
			case random.IntN(20) == 0:
				column.Numbers = append(column.Numbers, math.NaN())
			default:
				column.Numbers = append(column.Numbers, float64(random.IntN(6)))
			}
		}
		table.Columns = append(table.Columns, column)
	}
	for row := range rows {
		table.Outcome = append(table.Outcome, random.Float64() < risk(table, row))
	}
	return table
}

func meets(t scan.Table, row int, conditions ...journey.Filter) bool {
	return !slices.ContainsFunc(conditions, func(c journey.Filter) bool {
		column := t.Columns[slices.IndexFunc(t.Columns, func(x scan.Column) bool { return x.Name == c.Field })]
		if c.Op == journey.Equals {
			return column.Codes[row] < 0 || column.Values[column.Codes[row]] != c.Values[0]
		}
		cut, _ := strconv.ParseFloat(c.Values[0], 64)
		x := column.Numbers[row]
		return math.IsNaN(x) || (x <= cut) != (c.Op == journey.Lte)
	})
}

func count(t scan.Table, conditions []journey.Filter) (c stats.Count) {
	for row, hit := range t.Outcome {
		if meets(t, row, conditions...) {
			c.N++
			if hit {
				c.Hits++
			}
		}
	}
	return c
}

func search(t *testing.T, table scan.Table, floor int) scan.Result {
	t.Helper()
	result, err := scan.Search(t.Context(), table, scan.Options{Floor: floor, Top: 10})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func planted(conditions ...journey.Filter) func(scan.Table, int) float64 {
	return func(t scan.Table, row int) float64 {
		if meets(t, row, conditions...) {
			return 0.7
		}
		return 0.2
	}
}

func is(column string, op journey.Op, value string) journey.Filter {
	return journey.Filter{Field: column, Op: op, Values: []string{value}}
}

func TestFindsWhatWasPlantedAndNothingElse(t *testing.T) {
	for _, want := range [][]journey.Filter{
		{is("c1", journey.Equals, "b")},
		{is("c0", journey.Gt, "1"), is("c0", journey.Lte, "3")},
		{is("c2", journey.Gt, "0"), is("c2", journey.Lte, "2"), is("c3", journey.Equals, "c")},
		{is("c0", journey.Lte, "3"), is("c3", journey.Equals, "a"), is("c4", journey.Gt, "2")},
	} {
		for seed := range uint64(5) {
			table := randomTable(seed, 6000, 6, planted(want...))
			result := search(t, table, 200)
			if len(result.Cohorts) != 1 || !result.Exhaustive {
				t.Fatalf("seed %d: planted %v, got %+v", seed, want, result)
			}
			if diff := cmp.Diff(want, result.Cohorts[0].Filters); diff != "" {
				t.Errorf("seed %d: %s", seed, diff)
			}
		}
	}
}

func TestCountsEqualARowByRowCount(t *testing.T) {
	for seed := range uint64(20) {
		table := randomTable(seed, 3000+int(seed), 5, func(t scan.Table, row int) float64 {
			return planted(is("c0", journey.Gt, "3"))(t, row)/2 + planted(is("c1", journey.Equals, "a"), is("c2", journey.Lte, "3"))(t, row)/2
		})
		result := search(t, table, 150)
		if len(result.Cohorts) < 2 {
			t.Errorf("seed %d: two causes gave %d cohorts", seed, len(result.Cohorts))
		}
		for _, c := range result.Cohorts {
			if want := count(table, c.Filters); c.Inside != want || want.N < 150 || c.Z != want.Z(result.All.Rate()) {
				t.Errorf("seed %d: %+v, but the rows give %+v", seed, c, want)
			}
		}
	}
}

func TestNoiseGivesNothing(t *testing.T) {
	alarms := 0
	for seed := range uint64(100) {
		result := search(t, randomTable(seed, 3000, 8, func(scan.Table, int) float64 { return 0.25 }), 100)
		alarms += min(1, len(result.Cohorts)+len(result.Leaks))
	}
	if alarms > 5 {
		t.Errorf("%d of 100 tables of noise gave a finding", alarms)
	}
}

func TestColumnsThatGiveTheOutcomeAway(t *testing.T) {
	table := randomTable(1, 4000, 2, planted(is("c1", journey.Equals, "a")))
	reason := scan.Column{Name: "asked of half the leavers", Values: []string{"price", "moved", "none"}}
	filler := scan.Column{Name: "filler for stayers", Values: reason.Values}
	idle := scan.Column{Name: "days idle"}
	for row, hit := range table.Outcome {
		code, word, days := int32(-1), int32(2), float64(row%30)
		if hit {
			code, word, days = int32(row%4%3-1), int32(row%2), days+30
		}
		reason.Codes, filler.Codes, idle.Numbers = append(reason.Codes, code), append(filler.Codes, word), append(idle.Numbers, days)
	}
	table.Columns = append(table.Columns, reason, filler, idle)
	result := search(t, table, 200)
	if diff := cmp.Diff([]string{reason.Name, filler.Name, idle.Name}, result.Leaks); diff != "" {
		t.Error(diff)
	}
	if got := result.Cohorts[0].Filters; !cmp.Equal(got, []journey.Filter{is("c1", journey.Equals, "a")}) {
		t.Errorf("best cohort: %v", got)
	}
}

func TestWideTableStaysWithinItsBudget(t *testing.T) {
	if testing.Short() {
		t.Skip("spends the search's whole budget")
	}
	want := []journey.Filter{is("c40", journey.Lte, "3"), is("c71", journey.Equals, "a"), is("c98", journey.Gt, "2")}
	result := search(t, randomTable(3, 20_000, 100, planted(want...)), 500)
	if result.Exhaustive || len(result.Cohorts) != 1 || !cmp.Equal(result.Cohorts[0].Filters, want) {
		t.Errorf("got %+v", result)
	}
}

func TestCategoryWithTenThousandValues(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 4))
	city := scan.Column{Name: "city"}
	for v := range 10_000 {
		city.Values = append(city.Values, fmt.Sprint("city ", v))
	}
	var outcome []bool
	for row := range 200_000 {
		city.Codes = append(city.Codes, int32(row%10_000))
		outcome = append(outcome, random.Float64() < 0.05 || row%10_000 == 7777 && row < 170_000)
	}
	result := search(t, scan.Table{Outcome: outcome, Columns: []scan.Column{city}}, 20)
	if len(result.Cohorts) != 1 || result.Cohorts[0].Filters[0].Values[0] != "city 7777" || result.Candidates < 10_000 {
		t.Errorf("got %+v", result)
	}
}
