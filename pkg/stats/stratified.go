package stats

import "math"

// Stratum is one case, tried several times before a change and after it.
type Stratum struct {
	Before, After Count
	// Selected says that the case is compared because it missed at least once before.
	// That miss is then no evidence, and the test conditions on it.
	Selected bool
}

// Improvement is the one-sided exact p-value that hits are likelier after the change:
// the chance of as many hits after it, were each case's own trials shuffled between
// before and after. Cases may differ in difficulty and in number of trials.
// For a worsening, swap Before and After. A p below about 1e-25 may come out as 0.
func Improvement(strata []Stratum) float64 {
	// total[i] is the chance that the hits after exceed the least sum kept by i.
	total, observed := []float64{1}, 0
	for _, s := range strata {
		d := hypergeometric(s.After, s.Before)
		if s.Selected && s.Before.Misses() > 0 {
			d.low = max(d.low, s.After.Hits+s.Before.Hits-(s.Before.N-1))
		}
		observed += s.After.Hits - d.low
		total = convolve(total, d.masses())
		// Dropping the far tails keeps thousands of strata from taking quadratic time.
		const vanishing = 1e-30
		for ; total[0] < vanishing; observed-- {
			total = total[1:]
		}
		for total[len(total)-1] < vanishing {
			total = total[:len(total)-1]
		}
	}
	if observed <= 0 {
		return 1
	}
	var p float64
	for _, mass := range total[min(observed, len(total)):] {
		p += mass
	}
	return min(1, p)
}

// masses lists the chances from low to high, scaled to add up to one.
func (d discrete) masses() []float64 {
	masses := make([]float64, d.high-d.low+1)
	peak := d.logMass(max(d.low, d.mode))
	var sum float64
	for i := range masses {
		masses[i] = math.Exp(d.logMass(d.low+i) - peak)
		sum += masses[i]
	}
	for i := range masses {
		masses[i] /= sum
	}
	return masses
}

func convolve(a, b []float64) []float64 {
	if len(b) == 1 {
		return a
	}
	out := make([]float64, len(a)+len(b)-1)
	for i, x := range a {
		for j, y := range b {
			out[i+j] += x * y
		}
	}
	return out
}
