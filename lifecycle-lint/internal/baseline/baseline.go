// Package baseline tells new findings from those that a team has accepted.
package baseline

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/textfile"
)

const (
	version  = 1
	maxBytes = 256 << 20
)

// Baseline is a set of accepted findings. It holds no positions and no text, so
// that it outlives edits, moved files and a change of language. Its fields are
// those of the JSON report, which can therefore serve as one.
type Baseline struct {
	Version  int     `json:"version"`
	Findings []entry `json:"findings"`
}

type entry struct {
	RuleID    string   `json:"rule_id"`
	Severity  string   `json:"severity"`
	JourneyID string   `json:"journey_id"`
	StepID    string   `json:"step_id,omitempty"`
	Related   []string `json:"related,omitempty"`
	Measure   float64  `json:"measure,omitempty"`
}

// Of accepts findings, but for files that could not be read.
func Of(findings []*finding.Finding) *Baseline {
	b := &Baseline{Version: version, Findings: make([]entry, 0, len(findings))}
	for _, f := range findings {
		if f.RuleID != rules.Unreadable.ID {
			b.Findings = append(b.Findings, entry{f.RuleID, f.Severity.String(), f.JourneyID, f.StepID, f.Related, measure(f)})
		}
	}
	slices.SortStableFunc(b.Findings, func(x, y entry) int {
		return cmp.Or(cmp.Compare(x.JourneyID, y.JourneyID), cmp.Compare(x.RuleID, y.RuleID), cmp.Compare(x.StepID, y.StepID))
	})
	return b
}

func measure(f *finding.Finding) float64 { return min(f.Measure, math.MaxFloat32) }

// Read reads a baseline, or a JSON report.
func Read(path string) (*Baseline, error) {
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	var b Baseline
	switch err := json.Unmarshal(text, &b); {
	case err != nil:
		return nil, fmt.Errorf("%s is not a baseline: %w", path, err)
	case b.Findings == nil:
		return nil, fmt.Errorf("%s is not a baseline: it has no list of findings", path)
	case b.Version > version:
		return nil, fmt.Errorf("%s is a baseline of version %d, and this program reads up to %d; upgrade it", path, b.Version, version)
	}
	return &b, nil
}

// Write saves the baseline with a finding on each line, so that it diffs well.
func (b *Baseline) Write(path string) error {
	text := fmt.Appendf(nil, `{"version": %d, "findings": [`, b.Version)
	for i, e := range b.Findings {
		line, err := json.Marshal(e)
		if err != nil {
			return err
		}
		if i > 0 {
			text = append(text, ',')
		}
		text = append(append(text, "\n  "...), line...)
	}
	return textfile.Write(path, append(text, "\n]}\n"...))
}

// New returns the findings that the baseline does not accept: those that are not
// in it, that got worse, or whose group of journeys has a new member.
func (b *Baseline) New(findings []*finding.Finding) []*finding.Finding {
	type place struct{ rule, journey, step string }
	accepted := map[place][]*acceptance{}
	for i := range b.Findings {
		a := &acceptance{entry: &b.Findings[i]}
		if len(a.Related) == 0 {
			key := place{a.RuleID, a.JourneyID, a.StepID}
			accepted[key] = append(accepted[key], a)
			continue
		}
		// A group's finding may move to any of its members.
		a.members = append(slices.Clone(a.Related), a.JourneyID)
		slices.Sort(a.members)
		for _, id := range a.members {
			key := place{rule: a.RuleID, journey: id}
			accepted[key] = append(accepted[key], a)
		}
	}
	return slices.DeleteFunc(slices.Clone(findings), func(f *finding.Finding) bool {
		key := place{f.RuleID, f.JourneyID, f.StepID}
		if len(f.Related) > 0 {
			key.step = ""
		}
		return f.RuleID != rules.Unreadable.ID && slices.ContainsFunc(accepted[key], func(a *acceptance) bool { return a.take(f) })
	})
}

type acceptance struct {
	*entry
	members []string // of a group, sorted
	used    bool
}

// take accepts one finding, or any number of groups that its own has split into.
func (a *acceptance) take(f *finding.Finding) bool {
	stranger := func(id string) bool {
		_, found := slices.BinarySearch(a.members, id)
		return !found
	}
	worse := measure(f) > a.Measure || slices.Index(bySeverity, a.Severity) < slices.Index(bySeverity, f.Severity.String())
	if a.used || worse || slices.ContainsFunc(f.Related, stranger) {
		return false
	}
	a.used = a.members == nil
	return true
}

var bySeverity = []string{finding.Info.String(), finding.Warning.String(), finding.Error.String()}
