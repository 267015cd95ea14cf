package runs

import (
	"context"
	"math"
	"slices"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/stats"
)

// Standing is what a rerun showed of a gap.
type Standing string

// The standings, best first.
const (
	// Fixed: every trial passed, and luck is an unlikely reason.
	Fixed Standing = "fixed"
	// Improved: the gap is rarer than luck explains, but some trial still fails.
	Improved Standing = "improved"
	// Unproven: every trial passed, but luck could have done that.
	Unproven Standing = "unproven"
	Open     Standing = "open"
	// Incomplete: some trial is pending, broke, or could not be checked, or the runs' judges differ.
	Incomplete Standing = "incomplete"
)

// In implements i18n.Localized.
func (s Standing) In(l i18n.Lang) string {
	switch s {
	case Fixed:
		return l.T("corrigida", "fixed")
	case Improved:
		return l.T("melhorou, mas ainda falha", "improved, but still failing")
	case Unproven:
		return l.T("passou, mas pode ser sorte", "passed, but it could be luck")
	case Incomplete:
		return l.T("sem conclusão", "incomplete")
	case Open:
	}
	return l.T("continua aberta", "still open")
}

// Proof compares a gap's scenarios before a change and in a rerun.
type Proof struct {
	Rerun    string   `json:"run"`
	Standing Standing `json:"status"`
	// Against is the run that gives Before: the gap's own, or its latest baseline.
	Against  string `json:"against"`
	Baseline bool   `json:"against_baseline,omitempty"`
	// Measuring is a baseline that has not finished, and so does not count yet.
	Measuring string `json:"measuring,omitempty"`
	// Before and After count the trials that showed the gap.
	Before stats.Count `json:"before"`
	After  stats.Count `json:"after"`
	// OtherFailures counts the rerun's trials that failed in some other way.
	OtherFailures int `json:"other_failures"`
	// P is the chance of doing this well with no real change.
	P float64 `json:"p"`
}

// Prove returns what a rerun shows of its gap.
func (b Book) Prove(ctx context.Context, rerun Run) (Proof, error) {
	parent, err := b.Run(ctx, rerun.Parent)
	if err != nil {
		return Proof{}, err
	}
	children, err := b.children(ctx, parent.ID)
	if err != nil {
		return Proof{}, err
	}
	proof, err := b.prove(ctx, against(parent, rerun.Gap, children), rerun)
	if i := slices.IndexFunc(children, func(c Run) bool { return c.Kind == Baseline && c.Gap == rerun.Gap && !c.Finished() }); i >= 0 {
		proof.Measuring = children[i].ID
	}
	return proof, err
}

func (b Book) attachProofs(ctx context.Context, run Run, gaps []Gap) error {
	if len(gaps) == 0 {
		return nil
	}
	children, err := b.children(ctx, run.ID)
	if err != nil {
		return err
	}
	for i, gap := range gaps {
		if j := slices.IndexFunc(children, func(c Run) bool { return c.Kind == Rerun && c.Gap == gap.ID }); j >= 0 {
			proof, err := b.prove(ctx, against(run, gap.ID, children), children[j])
			if err != nil {
				return err
			}
			gaps[i].Proof = &proof
		}
	}
	return nil
}

// children lists a run's reruns and baselines, newest first.
func (b Book) children(ctx context.Context, run string) ([]Run, error) {
	return store.All(ctx, b.DB, runColumns, selectRun+`WHERE parent = $1 ORDER BY r.number DESC`, run)
}

// against picks the run that stands for "before".
func against(parent Run, gap string, children []Run) Run {
	if i := slices.IndexFunc(children, func(c Run) bool { return c.Kind == Baseline && c.Gap == gap && c.Finished() }); i >= 0 {
		return children[i]
	}
	return parent
}

func (b Book) prove(ctx context.Context, before, rerun Run) (Proof, error) {
	return remembered(ctx, b, "proof", []Run{before, rerun}, func() (Proof, error) {
		earlier, err := b.results(ctx, before.ID)
		if err != nil {
			return Proof{}, err
		}
		later, err := b.results(ctx, rerun.ID)
		cause := grade.Cause(rerun.Gap[len(rerun.Parent)+1:])
		proof := weigh(cause, earlier, later, before.ID == rerun.Parent)
		if cause.ByJudge() && !rerun.sameJudge(before) {
			proof.Standing = Incomplete // one was re-judged, and a softer judge is no fix
		}
		proof.Rerun, proof.Against, proof.Baseline = rerun.ID, before.ID, before.Kind == Baseline
		return proof, err
	})
}

// weigh tests whether a cause became rarer. When the earlier trials are the very
// ones that exposed the gap (selected), one failure of each scenario is no evidence:
// it is why the scenario is here.
func weigh(cause grade.Cause, earlier, later []result, selected bool) Proof {
	var proof Proof
	before, after := freeOf(cause, earlier), freeOf(cause, later)
	var strata []stats.Stratum
	for _, s := range byScenario(later) {
		stratum := stats.Stratum{Before: before[s.Scenario], After: after[s.Scenario], Selected: selected}
		strata = append(strata, stratum)
		proof.Before = stats.Count{Hits: proof.Before.Hits + stratum.Before.Misses(), N: proof.Before.N + stratum.Before.N}
		proof.After = stats.Count{Hits: proof.After.Hits + stratum.After.Misses(), N: proof.After.N + stratum.After.N}
	}
	for _, r := range later {
		if r.cause != cause && (r.code == grade.Fail || cause.ByJudge() && r.meets(grade.Criterion(cause.Subject())) == grade.Fail) {
			proof.OtherFailures++
		}
	}
	proof.P = stats.Improvement(strata)
	clean, beatsLuck := proof.After.Hits+proof.OtherFailures == 0, proof.P <= stats.Alpha
	switch {
	case proof.After.N < len(later) || len(later) == 0:
		proof.Standing = Incomplete
	case clean && beatsLuck:
		proof.Standing = Fixed
	case clean && !selected && proof.Before.N < len(earlier):
		proof.Standing = Incomplete // the baseline broke
	case clean:
		proof.Standing = Unproven
	case beatsLuck && proof.After.Hits+proof.OtherFailures < proof.After.N:
		proof.Standing = Improved
	default:
		proof.Standing = Open
	}
	return proof
}

// freeOf counts, by scenario, the decided trials that did not show a cause.
func freeOf(cause grade.Cause, results []result) map[string]stats.Count {
	counts := map[string]stats.Count{}
	for _, r := range results {
		status := r.code
		if cause.ByJudge() {
			status = r.judge
		}
		if decided(status) {
			count := counts[r.scenario]
			if count.N++; r.cause != cause {
				count.Hits++
			}
			counts[r.scenario] = count
		}
	}
	return counts
}

// The bounds on the trials of a rerun that names no number.
const (
	fewestRerunTrials = 5
	mostRerunTrials   = 20
	// baselineFailures is how many a baseline should show; five against none beat luck.
	baselineFailures = 10
)

// TrialsToProve is how many trials of each scenario a rerun needs for a clean
// result to beat luck with room to spare, from 5 to 20. Where no number can, it
// is what a baseline needs.
func (b Book) TrialsToProve(ctx context.Context, gap Gap) (int, error) {
	results, err := b.results(ctx, gap.Run)
	var strata []stats.Stratum
	var failuresPerTrial float64
	for _, count := range freeOf(gap.Cause, results) {
		if count.Misses() > 0 {
			strata = append(strata, stats.Stratum{Before: count, Selected: true})
			failuresPerTrial += 1 - count.Rate()
		}
	}
	pIfClean := func(trials int) float64 {
		for i := range strata {
			strata[i].After = stats.Count{Hits: trials, N: trials}
		}
		return stats.Improvement(strata)
	}
	if pIfClean(mostRerunTrials) > stats.Alpha {
		return int(min(max(math.Ceil(baselineFailures/failuresPerTrial), fewestRerunTrials), mostRerunTrials)), err
	}
	trials := fewestRerunTrials
	for trials < mostRerunTrials && pIfClean(trials) > stats.Alpha/2 {
		trials++
	}
	return trials, err
}
