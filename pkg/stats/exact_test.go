package stats_test

import (
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"example.com/lifecycle/pkg/stats"
)

func choose(n, k int) float64 {
	if k < 0 {
		return 0
	}
	f, _ := new(big.Int).Binomial(int64(n), int64(k)).Float64()
	return f
}

// tails adds up every outcome, one by one.
func tails(n, seen int, mass func(int) float64) (upper, twoSided float64) {
	for k := 0; k <= n; k++ {
		if k >= seen {
			upper += mass(k)
		}
		if mass(k) <= mass(seen)*(1+1e-9) {
			twoSided += mass(k)
		}
	}
	return upper, twoSided
}

func TestExactTestsMatchPlainSums(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	draw := func() stats.Count {
		n := random.IntN(30)
		return count(random.IntN(n+1), n)
	}
	for range 500 {
		a, b, rate := draw(), draw(), float64(1+random.IntN(9))/10
		upper, both := tails(a.N, a.Hits, func(k int) float64 {
			return choose(a.N, k) * math.Pow(rate, float64(k)) * math.Pow(1-rate, float64(a.N-k))
		})
		near(t, "binomial tail", stats.LogBinomialTail(a, rate), math.Log(upper), 1e-9)
		near(t, "binomial", stats.Binomial(a, rate), both, 1e-9)

		upper, both = tails(a.N, a.Hits, func(k int) float64 {
			return choose(a.N, k) * choose(b.N, a.Hits+b.Hits-k) / choose(a.N+b.N, a.Hits+b.Hits)
		})
		near(t, "Fisher tail", stats.LogFisherTail(a, b), math.Log(upper), 1e-9)
		near(t, "Fisher", stats.Fisher(a, b), both, 1e-9)
		near(t, "one stratum", stats.Improvement([]stats.Stratum{{Before: b, After: a}}), upper, 1e-9)
	}
}

func TestExactTestsAtScale(t *testing.T) {
	near(t, "all heads", stats.LogBinomialTail(count(1e7, 1e7), 0.5), -1e7*math.Ln2, 1e-3)
	near(t, "two standard errors", stats.Binomial(count(50_010_000, 1e8), 0.5), 0.0455, 1e-4)
	if logP := stats.LogFisherTail(count(6e5, 2e6), count(14e5, 8e6)); math.IsInf(logP, 0) || logP > -50_000 {
		t.Errorf("a huge effect has log p %v", logP)
	}
	near(t, "corrected", stats.Bonferroni(math.Log(1e-6), 2000), 0.002, 1e-12)
	near(t, "sign", stats.Sign(9, 1), 22.0/1024, 1e-12)
	near(t, "no discordant pair", stats.Sign(0, 0), 1, 0)
	for control, want := range map[int]bool{1040: false, 1150: true} {
		if _, got := stats.SampleRatio(count(control, 10000), 0.1); got != want {
			t.Errorf("%d of 10000 against 10%%: mismatch = %v", control, got)
		}
	}
}

func TestImprovement(t *testing.T) {
	fixed := stats.Stratum{Before: count(0, 3), After: count(3, 3)}
	near(t, "two strata", stats.Improvement([]stats.Stratum{fixed, fixed}), 1.0/400, 1e-12)
	fixed.Selected = true
	near(t, "selected", stats.Improvement([]stats.Stratum{fixed}), 1.0/19, 1e-12)
	better, worse := stats.Stratum{Before: count(0, 1), After: count(1, 1)}, stats.Stratum{Before: count(1, 1), After: count(0, 1)}
	pairs := append(slices.Repeat([]stats.Stratum{better}, 2560), slices.Repeat([]stats.Stratum{worse}, 2440)...)
	near(t, "single trials are a sign test", stats.Improvement(pairs), stats.Sign(2560, 2440)/2, 1e-9)
	near(t, "the selecting miss alone", stats.Improvement([]stats.Stratum{{Before: count(0, 1), After: count(30, 30), Selected: true}}), 1, 0)
}

// Retrying only the cases that failed makes any agent look better.
func TestImprovementIsNotFooledBySelection(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	trials := func(n int, rate float64) stats.Count {
		c := count(0, n)
		for range n {
			if random.Float64() < rate {
				c.Hits++
			}
		}
		return c
	}
	for _, rate := range []float64{0.25, 0.6, 0.9} {
		fooled := 0
		for range 1000 {
			var strata []stats.Stratum
			for range 20 {
				if before := trials(3, rate); before.Misses() > 0 {
					strata = append(strata, stats.Stratum{Before: before, After: trials(8, rate), Selected: true})
				}
			}
			if stats.Improvement(strata) <= stats.Alpha {
				fooled++
			}
		}
		if fooled > 55 {
			t.Errorf("at a pass rate of %v, %d of 1000 retries looked like a gain", rate, fooled)
		}
	}
}
