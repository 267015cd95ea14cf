package stats

import (
	"math"
	"sort"
)

// plannedPower is the power that tests are planned for.
const plannedPower = 0.8

// Direction is the way a treatment is meant to move a rate.
type Direction int

// A journey raises conversion and lowers churn.
const (
	Up   Direction = 1
	Down Direction = -1
)

// Power is the chance that DiffProportions, at Alpha, detects the control's base
// rate moving by lift (a fraction, negative for a fall) in arms of these sizes.
func Power(base, lift float64, treated, control int) float64 {
	if treated <= 0 || control <= 0 {
		return 0
	}
	moved, nt, nc := min(1, max(0, base+lift)), float64(treated), float64(control)
	spread := math.Sqrt(moved*(1-moved)/nt + base*(1-base)/nc)
	if spread == 0 && moved == base {
		return 0
	}
	threshold := z95 * spread
	if min(min(moved, 1-moved)*nt, min(base, 1-base)*nc) < normalCell {
		// Fisher's test is close to the pooled normal one with a continuity correction, which
		// holds in full for equal arms and by half for very unequal ones.
		pooled := (moved*nt + base*nc) / (nt + nc)
		threshold = z95*math.Sqrt(pooled*(1-pooled)*(1/nt+1/nc)) + (1/nt+1/nc)*(1+min(nt, nc)/max(nt, nc))/4
	}
	return math.Erfc((threshold-math.Abs(lift))/spread/math.Sqrt2) / 2
}

// DetectableLift is the size of the smallest move from the base rate that these arms
// detect with 80% power. ok is false when even a move to 0% or 100% is too small.
func DetectableLift(base float64, way Direction, treated, control int) (lift float64, ok bool) {
	low, high := 0.0, base
	if way == Up {
		high = 1 - base
	}
	enough := func(size float64) bool { return Power(base, float64(way)*size, treated, control) >= plannedPower }
	if !enough(high) {
		return 0, false
	}
	for range 50 {
		if mid := (low + high) / 2; enough(mid) {
			high = mid
		} else {
			low = mid
		}
	}
	return high, true
}

// NeededSize is how many people, both arms together, detect the lift (negative for
// a fall) with 80% power when the holdout share of them is the control. ok is false
// when the lift is zero or leaves 0 to 1, or when an arm would be empty.
func NeededSize(base, lift, holdout float64) (people int, ok bool) {
	if lift == 0 || base+lift < 0 || base+lift > 1 || holdout <= 0 || holdout >= 1 {
		return 0, false
	}
	return sort.Search(math.MaxInt32, func(people int) bool {
		control := int(math.Round(float64(people) * holdout))
		return Power(base, lift, people-control, control) >= plannedPower
	}), true
}
