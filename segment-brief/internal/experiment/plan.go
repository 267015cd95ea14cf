// Package experiment plans a holdout test, splits an audience into its arms, and reads the result.
package experiment

import (
	"math"

	"example.com/lifecycle/pkg/stats"
)

// Design is one way to split an audience.
type Design struct {
	Holdout          float64
	Treated, Control int
	// Lift is the smallest fall in the rate that the split detects with 80% power; 0 when none is.
	Lift float64
}

// Plan says what a holdout can tell, and what it would take to tell more.
type Plan struct {
	Design
	// Goal is a fall that a good journey could cause: a fifth of the rarer side of the rate.
	Goal float64
	// Larger lists the usual holdouts above the planned one.
	Larger []Design
	// Needed is how many people detect Goal with the planned holdout, and NeededEven with half held out.
	Needed, NeededEven int
}

// Detects reports whether the design is sensitive enough for a fall of this size.
func (d Design) Detects(fall float64) bool { return d.Lift > 0 && d.Lift <= fall }

// NewPlan plans a test on people whose outcome happens at rate when nothing is done.
func NewPlan(people int, rate, holdout float64) Plan {
	design := func(holdout float64) Design {
		control := int(math.Round(float64(people) * holdout))
		lift, _ := stats.DetectableLift(rate, stats.Down, people-control, control)
		return Design{holdout, people - control, control, lift}
	}
	plan := Plan{Design: design(holdout), Goal: min(rate, 1-rate) / 5}
	for _, larger := range []float64{0.2, 0.3, 0.5} {
		if larger > holdout {
			plan.Larger = append(plan.Larger, design(larger))
		}
	}
	plan.Needed, _ = stats.NeededSize(rate, -plan.Goal, holdout)
	plan.NeededEven, _ = stats.NeededSize(rate, -plan.Goal, 0.5)
	return plan
}
