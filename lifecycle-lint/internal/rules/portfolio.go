package rules

import (
	"cmp"
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/audience"
	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/pkg/journey"
)

// Portfolio is one rule looking at all the journeys that it applies to.
type Portfolio struct {
	reporter
	Members []*Member

	overlaps *overlaps
	named    int // journeys listed in findings so far
}

// Member is a journey, and what the pass over it measured.
type Member struct {
	*journey.Journey
	Peak flow.Peak
}

// Report records a defect that is best mended in one journey.
func (p *Portfolio) Report(j *journey.Journey, d Defect) { p.report(j, d) }

// overlaps is an audience index of the members, heaviest first.
type overlaps struct {
	*audience.Index
	members []*Member
}

// audiences builds the index once, for the rules on live journeys that share it.
func (p *Portfolio) audiences() *overlaps {
	if p.overlaps == nil {
		members := slices.Clone(p.Members)
		slices.SortStableFunc(members, func(a, b *Member) int {
			return cmp.Or(cmp.Compare(b.Peak.Pressure, a.Peak.Pressure), cmp.Compare(a.ID, b.ID))
		})
		journeys := make([]*journey.Journey, len(members))
		for i, m := range members {
			journeys[i] = m.Journey
		}
		p.overlaps = &overlaps{audience.NewIndex(journeys, p.Config.AudienceOverlapThreshold), members}
	}
	return p.overlaps
}

// others lists a group without one of its members. Thousands of groups of
// thousands would fill the memory, so past a total only the heaviest few are named.
func (p *Portfolio) others(group audience.Group, but int) []string {
	const mostNamed, few = 50_000, 10
	size := group.Size - 1
	if p.named += size; p.named > mostNamed {
		size = min(size, few)
	}
	ids := make([]string, 0, size)
	for i := range group.Members() {
		if len(ids) == size {
			break
		}
		if i != but {
			ids = append(ids, p.overlaps.members[i].ID)
		}
	}
	return ids
}
