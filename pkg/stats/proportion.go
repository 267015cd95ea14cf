// Package stats holds the suite's statistics: intervals, exact tests, power,
// Cohen's kappa and pass^k. Intervals are 95% and two-sided. No function returns
// NaN or an infinity for an empty sample, so every result can be written as JSON.
package stats

import "math"

// Alpha is the significance level that goes with the package's 95% intervals.
const Alpha = 0.05

// z95 is the normal quantile at 1 - Alpha/2.
const z95 = 1.959963984540054

// Count is how many of N trials were hits.
type Count struct {
	Hits int `json:"hits"`
	N    int `json:"n"`
}

// Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Contains reports whether x lies in the interval, ends included.
func (i Interval) Contains(x float64) bool { return i.Low <= x && x <= i.High }

// Misses is the number of trials that were not hits.
func (c Count) Misses() int { return c.N - c.Hits }

// Rate is the share of hits, or 0 with no trials.
func (c Count) Rate() float64 {
	if c.N == 0 {
		return 0
	}
	return float64(c.Hits) / float64(c.N)
}

// Interval is Wilson's score interval for the rate, which stays honest at 0%,
// at 100% and in small samples. With no trials it is 0 to 1.
func (c Count) Interval() Interval { return wilson(c.Rate(), float64(c.N)) }

func wilson(rate, n float64) Interval {
	if n == 0 {
		return Interval{0, 1}
	}
	const zz = z95 * z95
	centre := (rate + zz/(2*n)) / (1 + zz/n)
	half := z95 * math.Sqrt(rate*(1-rate)/n+zz/(4*n*n)) / (1 + zz/n)
	// Rounding must not push an end past the rate or out of range.
	return Interval{max(0, min(rate, centre-half)), min(1, max(rate, centre+half))}
}

// Z is how many standard errors the rate lies above base, or 0 where that is undefined.
func (c Count) Z(base float64) float64 {
	if base <= 0 || base >= 1 {
		return 0
	}
	return (c.Rate() - base) * math.Sqrt(float64(c.N)/(base*(1-base)))
}

// Difference is an estimate of treated minus control, with its two-sided p-value.
type Difference struct {
	Estimate float64 `json:"estimate"`
	Interval
	P float64 `json:"p"`
}

// normalCell is the smallest cell of a 2×2 table at which the normal approximation is used.
const normalCell = 50

// DiffProportions compares two rates. With at least 50 hits and 50 misses in each
// arm it gives the unpooled normal (Wald) interval and test. Below that, where
// Wald is too narrow, it gives Newcombe's interval and Fisher's exact test.
func DiffProportions(treated, control Count) Difference {
	pt, pc := treated.Rate(), control.Rate()
	diff := pt - pc
	if min(treated.Hits, treated.Misses(), control.Hits, control.Misses()) >= normalCell {
		se := math.Sqrt(pt*(1-pt)/float64(treated.N) + pc*(1-pc)/float64(control.N))
		return Difference{diff, Interval{diff - z95*se, diff + z95*se}, math.Erfc(math.Abs(diff) / se / math.Sqrt2)}
	}
	t, c := treated.Interval(), control.Interval()
	newcombe := Interval{diff - math.Hypot(pt-t.Low, c.High-pc), diff + math.Hypot(t.High-pt, pc-c.Low)}
	return Difference{diff, newcombe, Fisher(treated, control)}
}
