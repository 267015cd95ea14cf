package runs

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/pkg/stats"
)

// These keep a report's size the same however large the run.
const (
	listedScenarios = 50
	listedProblems  = 5
	largestK        = 100
)

// Summary is a run's results.
type Summary struct {
	Run
	Totals
}

// Totals is the part of a summary that comes from the conversations.
type Totals struct {
	// Errors counts the conversations that broke. They are in no rate.
	Errors int `json:"errors"`
	// PassK is pass^k on the codigo family, from k = 1.
	PassK []float64   `json:"pass_k"`
	Code  Family      `json:"codigo"`
	Judge JudgeFamily `json:"juiz"`
	// Scenarios are the 50 with most failures, of ScenarioCount.
	Scenarios     []ScenarioTally `json:"scenarios"`
	ScenarioCount int             `json:"scenario_count"`
	Gaps          []Gap           `json:"gaps"`
	// Problems are the commonest errors, of conversations and of the judge.
	Problems []Problem `json:"problems,omitempty"`
	Tokens   int       `json:"tokens"`
	// Cost is in US dollars, and leaves out calls whose price is unknown.
	Cost float64 `json:"cost,omitempty"`
}

// Family is the results of one family.
type Family struct {
	Tally
	PassK []stats.PassRate `json:"pass_k"`
}

// JudgeFamily passes a conversation that meets all five criteria.
type JudgeFamily struct {
	// Ran is false for a run with no judge.
	Ran bool `json:"ran"`
	Family
	Criteria []CriterionRate `json:"criteria,omitempty"`
}

// CriterionRate is how often one criterion was met, averaged over scenarios.
type CriterionRate struct {
	Criterion grade.Criterion `json:"criterion"`
	Passed    int             `json:"passed"`
	Failed    int             `json:"failed"`
	Rate      float64         `json:"rate"`
	stats.Interval
}

// Problem is one error message and how many conversations had it.
type Problem struct {
	Message       string `json:"message"`
	Conversations int    `json:"conversations"`
	Example       string `json:"example"`
}

// Summary reports on a run as it stands. That of an unfinished run reads every
// conversation: follow its progress with Run.
func (b Book) Summary(ctx context.Context, id string) (Summary, error) {
	run, err := b.Run(ctx, id)
	if err != nil {
		return Summary{}, err
	}
	totals, err := b.Totals(ctx, run)
	if err == nil {
		totals.Gaps = slices.Clone(totals.Gaps)
		err = b.attachProofs(ctx, run, totals.Gaps)
	}
	return Summary{run, totals}, err
}

// Totals is Summary for a run in hand, without its gaps' reruns.
func (b Book) Totals(ctx context.Context, run Run) (Totals, error) {
	return remembered(ctx, b, "totals", []Run{run}, func() (Totals, error) {
		results, err := b.results(ctx, run.ID)
		if err != nil {
			return Totals{}, err
		}
		totals := total(results, run.Judging > 0)
		totals.Gaps, err = b.cluster(ctx, run, results)
		return totals, err
	})
}

func total(results []result, judged bool) Totals {
	t := Totals{PassK: []float64{}, Problems: problems(results)}
	for _, r := range results {
		t.Code.add(r.code)
		t.Judge.add(r.judge)
		t.Tokens += r.tokens
		t.Cost += r.cost
	}
	scenarios := byScenario(results)
	t.Errors, t.ScenarioCount, t.Judge.Ran = t.Code.Errors, len(scenarios), judged
	t.Code.PassK = passK(scenarios, func(s ScenarioTally) Tally { return s.Code })
	t.Judge.PassK = passK(scenarios, func(s ScenarioTally) Tally { return s.Judge })
	for _, rate := range t.Code.PassK {
		t.PassK = append(t.PassK, rate.Value)
	}
	if len(t.Judge.PassK) > 0 {
		for _, criterion := range grade.Criteria() {
			t.Judge.Criteria = append(t.Judge.Criteria, criterionRate(criterion, results))
		}
	}
	slices.SortStableFunc(scenarios, func(a, b ScenarioTally) int {
		return cmp.Or(b.Code.Failed-a.Code.Failed, b.Judge.Failed-a.Judge.Failed, b.Code.Errors-a.Code.Errors, b.Code.NotChecked-a.Code.NotChecked)
	})
	t.Scenarios = scenarios[:min(len(scenarios), listedScenarios)]
	return t
}

func passK(scenarios []ScenarioTally, family func(ScenarioTally) Tally) []stats.PassRate {
	counts := make([]stats.Count, len(scenarios))
	for i, s := range scenarios {
		counts[i] = family(s).Decided()
	}
	rates := stats.PassK(counts)
	return rates[:min(len(rates), largestK)]
}

// meets gives a conversation's status on one criterion.
func (r result) meets(criterion grade.Criterion) grade.Status {
	if r.judge == grade.Fail && !slices.Contains(strings.Fields(r.failedCriteria), string(criterion)) {
		return grade.Pass
	}
	return r.judge
}

func criterionRate(criterion grade.Criterion, results []result) CriterionRate {
	var all Tally
	narrowed := make([]result, len(results))
	for i, r := range results {
		narrowed[i] = result{scenario: r.scenario, judge: r.meets(criterion)}
		all.add(narrowed[i].judge)
	}
	rate := passK(byScenario(narrowed), func(s ScenarioTally) Tally { return s.Judge })[0]
	return CriterionRate{criterion, all.Passed, all.Failed, rate.Value, rate.Interval}
}

func problems(results []result) []Problem {
	var all []Problem
	index := map[string]int{}
	for _, r := range results {
		if r.problem == "" {
			continue
		}
		if _, seen := index[r.problem]; !seen {
			index[r.problem] = len(all)
			all = append(all, Problem{Message: r.problem, Example: r.id})
		}
		all[index[r.problem]].Conversations++
	}
	slices.SortStableFunc(all, func(a, b Problem) int { return b.Conversations - a.Conversations })
	return all[:min(len(all), listedProblems)]
}
