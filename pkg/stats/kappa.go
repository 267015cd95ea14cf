package stats

import "errors"

// The cases in which Cohen's kappa is undefined.
var (
	ErrNoPairs  = errors.New("no case has both a label and a verdict")
	ErrOneClass = errors.New("every label and verdict is the same, so chance alone explains the agreement")
)

// Confusion counts a judge's pass/fail verdicts against a person's labels.
type Confusion struct {
	BothPass  int `json:"human_pass_judge_pass"`
	HumanOnly int `json:"human_pass_judge_fail"`
	JudgeOnly int `json:"human_fail_judge_pass"`
	BothFail  int `json:"human_fail_judge_fail"`
}

// Add counts one case.
func (c *Confusion) Add(humanPass, judgePass bool) {
	switch {
	case humanPass && judgePass:
		c.BothPass++
	case humanPass:
		c.HumanOnly++
	case judgePass:
		c.JudgeOnly++
	default:
		c.BothFail++
	}
}

// N is the number of cases.
func (c Confusion) N() int { return c.BothPass + c.HumanOnly + c.JudgeOnly + c.BothFail }

// Agreement counts the cases on which both said the same.
func (c Confusion) Agreement() Count { return Count{c.BothPass + c.BothFail, c.N()} }

// Kappa is Cohen's kappa, or ErrNoPairs or ErrOneClass.
//
// The interval is Donner and Eliasziw's goodness-of-fit one. The textbook normal
// interval has no width at perfect agreement, and would call five labels proof.
func (c Confusion) Kappa() (float64, Interval, error) {
	switch c.N() {
	case 0:
		return 0, Interval{}, ErrNoPairs
	case c.BothPass, c.BothFail:
		return 0, Interval{}, ErrOneClass
	}
	n := float64(c.N())
	human, judge := float64(c.BothPass+c.HumanOnly)/n, float64(c.BothPass+c.JudgeOnly)/n
	chance := human*judge + (1-human)*(1-judge)
	kappa := (c.Agreement().Rate() - chance) / (1 - chance)

	// The fit assumes one pass rate for both raters, so it peaks at Scott's pi. Kappa
	// lies above that when their rates differ, and the interval moves with it.
	pass := (human + judge) / 2
	pi := 1 - (1-c.Agreement().Rate())/(2*pass*(1-pass))
	floor := -min(pass/(1-pass), (1-pass)/pass)
	below, above := pi-c.lastFit(pass, pi, floor), c.lastFit(pass, pi, 1)-pi
	return kappa, Interval{max(-1, kappa-below), min(1, kappa+above)}, nil
}

// lastFit walks from a kappa that fits the table towards limit, to the last that still fits.
func (c Confusion) lastFit(pass, fits, limit float64) float64 {
	n, spread := float64(c.N()), pass*(1-pass)
	misfit := func(seen int, share float64) float64 {
		if seen == 0 {
			return n * share
		}
		gap := float64(seen) - n*share
		return gap * gap / (n * share)
	}
	for range 50 {
		k := (fits + limit) / 2
		chiSquare := misfit(c.BothPass, pass*pass+k*spread) +
			misfit(c.HumanOnly+c.JudgeOnly, 2*spread*(1-k)) +
			misfit(c.BothFail, (1-pass)*(1-pass)+k*spread)
		if chiSquare <= z95*z95 {
			fits = k
		} else {
			limit = k
		}
	}
	return fits
}
