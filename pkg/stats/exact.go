package stats

import (
	"math"
	"sort"
)

// LogBinomialTail is the natural log of the chance of c.Hits or more in c.N trials
// at the given rate. It stays finite where the chance itself underflows.
func LogBinomialTail(c Count, rate float64) float64 {
	switch {
	case c.Hits <= 0 || rate >= 1:
		return 0
	case rate <= 0:
		return math.Inf(-1)
	}
	return binomial(c.N, rate).logAtLeast(c.Hits)
}

// Binomial is the two-sided exact p-value of c against a rate between 0 and 1.
func Binomial(c Count, rate float64) float64 {
	if rate <= 0 || rate >= 1 {
		if float64(c.Hits) == rate*float64(c.N) {
			return 1
		}
		return 0
	}
	return binomial(c.N, rate).twoSided(c.Hits)
}

// LogFisherTail is the natural log of Fisher's one-sided p-value: the chance that
// group, drawn at random from group and rest together, holds as many hits or more.
// For the lower tail, count the misses as hits.
func LogFisherTail(group, rest Count) float64 {
	return hypergeometric(group, rest).logAtLeast(group.Hits)
}

// Fisher is the two-sided p-value of Fisher's exact test.
func Fisher(a, b Count) float64 { return hypergeometric(a, b).twoSided(a.Hits) }

// Sign is the two-sided sign test on paired cases, given how many got better and
// how many got worse. On pass/fail pairs it is McNemar's exact test.
func Sign(better, worse int) float64 { return Binomial(Count{better, better + worse}, 0.5) }

// Bonferroni corrects the log of a p-value for the number of candidates tried, and
// returns a plain p-value.
func Bonferroni(logP float64, candidates int) float64 {
	return math.Exp(min(0, logP+math.Log(float64(max(1, candidates)))))
}

// SampleRatio checks one arm's size (Hits) among everyone assigned (N) against its
// planned share. The bar is 0.001, as is usual for a check that runs on every test.
func SampleRatio(arm Count, planned float64) (p float64, mismatch bool) {
	p = Binomial(arm, planned)
	return p, p < 0.001
}

// discrete is a distribution on the integers low to high with a single peak.
type discrete struct {
	low, mode, high int
	logMass         func(k int) float64
	// step is mass(k+1) / mass(k), which is far cheaper than logMass.
	step func(k int) float64
}

func binomial(n int, rate float64) discrete {
	return discrete{
		mode: min(n, int(float64(n+1)*rate)),
		high: n,
		logMass: func(k int) float64 {
			return logChoose(n, k) + float64(k)*math.Log(rate) + float64(n-k)*math.Log1p(-rate)
		},
		step: func(k int) float64 { return float64(n-k) / float64(k+1) * rate / (1 - rate) },
	}
}

// hypergeometric is the number of hits in group when the two counts' hits are dealt at random.
func hypergeometric(group, rest Count) discrete {
	hits, all := group.Hits+rest.Hits, group.N+rest.N
	return discrete{
		low:  max(0, hits-rest.N),
		mode: int(float64(group.N+1) * float64(hits+1) / float64(all+2)),
		high: min(hits, group.N),
		logMass: func(k int) float64 {
			return logChoose(group.N, k) + logChoose(rest.N, hits-k) - logChoose(all, hits)
		},
		step: func(k int) float64 {
			return float64(group.N-k) * float64(hits-k) / (float64(k+1) * float64(rest.N-hits+k+1))
		},
	}
}

// negligible is the share of a sum below which a term cannot change a float64.
const negligible = 1e-17

// logAtLeast and logAtMost always add terms away from the peak, where they only
// shrink, so a tail costs a few standard deviations of steps whatever n is.
func (d discrete) logAtLeast(k int) float64 {
	switch {
	case k <= d.low:
		return 0
	case k > d.high:
		return math.Inf(-1)
	case k <= d.mode:
		return math.Log1p(-math.Exp(d.logAtMost(k - 1)))
	}
	sum, term := 1.0, 1.0
	for i := k; i < d.high && term > sum*negligible; i++ {
		term *= d.step(i)
		sum += term
	}
	return min(0, d.logMass(k)+math.Log(sum))
}

// logAtMost needs k below the mode.
func (d discrete) logAtMost(k int) float64 {
	if k < d.low {
		return math.Inf(-1)
	}
	sum, term := 1.0, 1.0
	for i := k; i > d.low && term > sum*negligible; i-- {
		term /= d.step(i - 1)
		sum += term
	}
	return min(0, d.logMass(k)+math.Log(sum))
}

// twoSided adds up every outcome that is no likelier than k.
func (d discrete) twoSided(k int) float64 {
	bar := d.logMass(k) + 1e-7 // equal masses differ by rounding
	if d.logMass(d.mode) <= bar {
		return 1
	}
	below := d.low - 1 + sort.Search(d.mode-d.low, func(i int) bool { return d.logMass(d.low+i) > bar })
	above := d.mode + sort.Search(d.high-d.mode+1, func(i int) bool { return d.logMass(d.mode+i) <= bar })
	return min(1, math.Exp(d.logAtMost(below))+math.Exp(d.logAtLeast(above)))
}

func logChoose(n, k int) float64 { return logFactorial(n) - logFactorial(k) - logFactorial(n-k) }

func logFactorial(n int) float64 {
	v, _ := math.Lgamma(float64(n + 1))
	return v
}
