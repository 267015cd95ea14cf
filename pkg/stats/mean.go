package stats

import (
	"math"

	"gonum.org/v1/gonum/mathext"
)

// Sample summarises measurements. Variance divides by N-1, as SQL's var_samp does.
type Sample struct {
	N              int
	Mean, Variance float64
}

// SampleOf summarises values.
func SampleOf(values []float64) Sample {
	s := Sample{N: len(values)}
	var squares float64
	for i, v := range values {
		step := v - s.Mean
		s.Mean += step / float64(i+1)
		squares += step * (v - s.Mean)
	}
	if s.N > 1 {
		s.Variance = squares / float64(s.N-1)
	}
	return s
}

// Test compares the mean with zero by Student's t. Given each case's difference,
// it is the paired t-test. ok is false with fewer than two values or no spread.
func (s Sample) Test() (d Difference, ok bool) {
	if s.N < 2 || s.Variance <= 0 {
		return Difference{Estimate: s.Mean, P: 1}, false
	}
	return student(s.Mean, s.meanVariance(), float64(s.N-1)), true
}

// DiffMeans compares two means by Welch's t. ok is false when an arm has fewer
// than two values or neither has any spread; only Estimate holds then.
func DiffMeans(treated, control Sample) (d Difference, ok bool) {
	diff := treated.Mean - control.Mean
	if treated.N < 2 || control.N < 2 || treated.Variance+control.Variance <= 0 {
		return Difference{Estimate: diff, P: 1}, false
	}
	vt, vc := treated.meanVariance(), control.meanVariance()
	freedom := (vt + vc) * (vt + vc) / (vt*vt/float64(treated.N-1) + vc*vc/float64(control.N-1))
	return student(diff, vt+vc, freedom), true
}

func (s Sample) meanVariance() float64 { return s.Variance / float64(s.N) }

func student(estimate, variance, freedom float64) Difference {
	// Past this, t equals the normal to five digits and the beta function loses them.
	freedom = min(freedom, 1e6)
	x := mathext.InvRegIncBeta(freedom/2, 0.5, Alpha)
	half := math.Sqrt(variance * freedom * (1 - x) / x)
	p := mathext.RegIncBeta(freedom/2, 0.5, freedom/(freedom+estimate*estimate/variance))
	return Difference{estimate, Interval{estimate - half, estimate + half}, p}
}
