// Package experiment plans a holdout test, splits an audience into its arms, and reads the result.
package experiment

import (
	"math"
	"slices"

	"example.com/lifecycle/pkg/stats"
)

// Design is one way to split an audience.
type Design struct {
	Holdout          float64
	Treated, Control int
	// Lift is the smallest move in the rate that the split detects with 80% power; 0 when none is.
	Lift float64
	// Needed is how many people would detect the plan's goal with this holdout.
	Needed int
}

// usualHoldouts are the shares that a plan weighs, smallest first.
var usualHoldouts = []float64{0.1, 0.2, 0.3, 0.5}

// Plan says what a holdout can tell, and what it would take to tell more.
type Plan struct {
	Design
	Way stats.Direction
	// Goal is a move that a good journey could cause: a fifth of the rarer side of the rate.
	Goal float64
	// Choices are the usual holdouts and the planned one, smallest first.
	Choices []Design
}

// Enough reports whether the design detects the plan's goal with today's audience.
func (p Plan) Enough(d Design) bool { return d.Lift > 0 && d.Lift <= p.Goal }

// Best is the smallest holdout that is enough. When none is, it is the one that needs the fewest people.
func (p Plan) Best() Design {
	if i := slices.IndexFunc(p.Choices, p.Enough); i >= 0 {
		return p.Choices[i]
	}
	return p.Choices[len(p.Choices)-1]
}

// NewPlan plans a test on people whose outcome happens at rate when nothing is done.
func NewPlan(people int, rate float64, way stats.Direction, holdout float64) Plan {
	plan := Plan{Way: way, Goal: min(rate, 1-rate) / 5}
	for _, share := range slices.Compact(slices.Sorted(slices.Values(append([]float64{holdout}, usualHoldouts...)))) {
		d := Design{Holdout: share, Control: int(math.Round(float64(people) * share))}
		d.Treated = people - d.Control
		d.Lift, _ = stats.DetectableLift(rate, way, d.Treated, d.Control)
		d.Needed, _ = stats.NeededSize(rate, float64(way)*plan.Goal, share)
		if plan.Choices = append(plan.Choices, d); share == holdout {
			plan.Design = d
		}
	}
	return plan
}

// HoldoutFor chooses a holdout for an audience.
func HoldoutFor(people int, rate float64, way stats.Direction) float64 {
	return NewPlan(people, rate, way, usualHoldouts[0]).Best().Holdout
}
