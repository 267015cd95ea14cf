package runs

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
)

const scenariosNamedInGap = 5

// GapKind says what closes a gap.
type GapKind string

// A knowledge gap needs a source, and a behaviour gap needs guidance.
const (
	Knowledge GapKind = "knowledge"
	Behaviour GapKind = "behaviour"
)

// Gap is the failed conversations of a run that share a cause. Its ID is like "r7-source-garantia".
type Gap struct {
	ID   string  `json:"id"`
	Run  string  `json:"run"`
	Kind GapKind `json:"kind"`
	// Cause renders as the gap's title.
	Cause         grade.Cause `json:"cause"`
	Conversations int         `json:"conversations"`
	// Scenarios names the first five of ScenarioCount.
	Scenarios     []string `json:"scenarios"`
	ScenarioCount int      `json:"scenario_count"`
	Example       Example  `json:"example"`
	// Demo says that it was found in the demo shop.
	Demo bool `json:"demo,omitempty"`
	// Proof is that of the latest rerun, and nil before there is one.
	Proof *Proof `json:"rerun,omitempty"`
}

// Example is the first conversation that exposed a gap.
type Example struct {
	Conversation string `json:"conversation"`
	// Shopper is the first message and Agent the last reply, of so many Turns.
	Shopper string `json:"shopper"`
	Agent   string `json:"agent"`
	Turns   int    `json:"turns"`
	// Check is set for a gap of the codigo family, and Ruling for one of the judge's.
	Check  *grade.Check  `json:"check,omitempty"`
	Ruling *grade.Ruling `json:"ruling,omitempty"`
}

func gapID(run string, cause grade.Cause) string {
	if cause == "" {
		return ""
	}
	return run + "-" + string(cause)
}

// Gap returns a gap by id. Without its run, as in "source-garantia" or
// "garantia", it is looked for in the newest run that is not a rerun.
func (b Book) Gap(ctx context.Context, id string) (Gap, error) {
	id = strings.ToLower(strings.TrimSpace(id))
	run, _, _ := strings.Cut(id, "-")
	if len(run) < 2 || strings.Trim(run[1:], "0123456789") != "" {
		var err error
		if run, err = b.LatestRoot(ctx); err != nil {
			return Gap{}, err
		}
	}
	summary, err := b.Summary(ctx, run)
	if err != nil {
		return Gap{}, err
	}
	var ids []string
	var matches []Gap
	for _, gap := range summary.Gaps {
		ids = append(ids, gap.ID)
		if id == gap.ID || id == string(gap.Cause) || id == gap.Cause.Subject() {
			matches = append(matches, gap)
		}
	}
	if len(matches) != 1 {
		return Gap{}, fmt.Errorf("%w gap %q in %s%s", ErrNotFound, id, run, suggest.Hint(id, ids))
	}
	return matches[0], nil
}

// GapCases returns the scenarios that exposed a gap.
func (b Book) GapCases(ctx context.Context, gap Gap) ([]Case, error) {
	return store.All(ctx, b.DB, caseColumns, `SELECT body FROM rehearsal_cases WHERE run = $1
		AND scenario IN (SELECT scenario FROM rehearsal_conversations WHERE run = $1 AND cause = $2 AND cause <> '')
		ORDER BY scenario`, gap.Run, gap.Cause)
}

// cluster groups a run's failures, the largest gap first.
func (b Book) cluster(ctx context.Context, run Run, results []result) ([]Gap, error) {
	gaps, index := []Gap{}, map[grade.Cause]int{}
	counted := map[[2]string]bool{}
	for _, r := range results {
		if r.cause == "" {
			continue
		}
		if _, seen := index[r.cause]; !seen {
			record, err := b.Record(ctx, r.id)
			if err != nil {
				return nil, err
			}
			gap := Gap{ID: gapID(run.ID, r.cause), Run: run.ID, Kind: Behaviour, Cause: r.cause, Example: exampleOf(record), Demo: run.Demo}
			if r.cause.NeedsSource() {
				gap.Kind = Knowledge
			}
			index[r.cause], gaps = len(gaps), append(gaps, gap)
		}
		gap := &gaps[index[r.cause]]
		gap.Conversations++
		if key := [2]string{string(r.cause), r.scenario}; !counted[key] {
			counted[key] = true
			if gap.ScenarioCount++; gap.ScenarioCount <= scenariosNamedInGap {
				gap.Scenarios = append(gap.Scenarios, r.scenario)
			}
		}
	}
	slices.SortStableFunc(gaps, func(a, b Gap) int { return b.Conversations - a.Conversations })
	return gaps, nil
}

func exampleOf(r Record) Example {
	example := Example{Conversation: r.ID, Shopper: r.Opening, Turns: r.Turns}
	for _, turn := range r.Transcript.Turns {
		if turn.Reply.Text != "" {
			example.Agent = textfile.Excerpt(turn.Reply.Text, 300)
		}
	}
	if check, failed := grade.Gravest(r.Transcript.Turns, r.Transcript.Checks); failed {
		example.Check = &check
	} else if r.Verdict != nil {
		for _, ruling := range r.Verdict.Rulings {
			if string(ruling.Criterion) == r.Cause.Subject() {
				example.Ruling = &ruling
			}
		}
	}
	return example
}
