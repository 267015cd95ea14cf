package stats

import "math"

// z80 is the normal quantile at 80%, the power that tests are planned for.
const z80 = 0.8416212335729143

// Direction is the way a treatment is meant to move a rate.
type Direction int

// A journey raises conversion and lowers churn.
const (
	Up   Direction = 1
	Down Direction = -1
)

// Power is the chance that a two-sided test at Alpha detects the control's base
// rate moving by lift (a fraction, negative for a fall) in arms of these sizes.
func Power(base, lift float64, treated, control int) float64 {
	if treated <= 0 || control <= 0 {
		return 0
	}
	null, actual := standardErrors(base, lift, float64(treated), float64(control))
	if null == 0 {
		return 0
	}
	return math.Erfc((z95*null-math.Abs(lift))/actual/math.Sqrt2) / 2
}

// DetectableLift is the size of the smallest move from the base rate that these arms
// detect with 80% power. ok is false when even a move to 0% or 100% is too small.
func DetectableLift(base float64, way Direction, treated, control int) (lift float64, ok bool) {
	low, high := 0.0, base
	if way == Up {
		high = 1 - base
	}
	enough := func(size float64) bool { return Power(base, float64(way)*size, treated, control) >= 0.8 }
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
	null, actual := standardErrors(base, lift, 1-holdout, holdout)
	root := (z95*null + z80*actual) / lift
	return int(math.Ceil(root * root)), true
}

// standardErrors gives the difference's standard error with no effect and with the lift.
func standardErrors(base, lift, treated, control float64) (null, actual float64) {
	moved := min(1, max(0, base+lift))
	pooled := (moved*treated + base*control) / (treated + control)
	return math.Sqrt(pooled * (1 - pooled) * (1/treated + 1/control)),
		math.Sqrt(moved*(1-moved)/treated + base*(1-base)/control)
}
