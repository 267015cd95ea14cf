package scan

import (
	"math"
	"slices"
)

// fewValues is the most distinct values at which a number is cut at each of them.
const fewValues = 16

// cutsOf gives every value but the largest where there are few, and otherwise the deciles.
// pair holds both values of a column that has two.
func cutsOf(numbers []float64) (cuts, pair []float64) {
	var distinct []float64
	for _, x := range numbers {
		if slices.Contains(distinct, x) || math.IsNaN(x) {
			continue
		}
		if distinct = append(distinct, x); len(distinct) > fewValues {
			return slices.DeleteFunc(slices.Compact(deciles(numbers)), isInfinite), nil
		}
	}
	slices.Sort(distinct)
	if len(distinct) == 2 && !slices.ContainsFunc(distinct, isInfinite) {
		return distinct[:1], distinct
	}
	return slices.DeleteFunc(distinct[:max(0, len(distinct)-1)], isInfinite), nil
}

func isInfinite(x float64) bool { return math.IsInf(x, 0) }

// deciles gives the values at places ceil(k·m/10) of the m that are not blank. Sorting a
// long column would take longer than the search, so it counts values into buckets
// first, and sorts only the buckets that hold a decile.
func deciles(numbers []float64) []float64 {
	counts, filled := make([]int32, 1<<16), 0
	for _, x := range numbers {
		if !math.IsNaN(x) {
			counts[bucketOf(x)]++
			filled++
		}
	}
	var places []int // among the values of the wanted buckets
	wanted, below, kept := make([]bool, len(counts)), 0, 0
	for bucket, count := range counts {
		for k := len(places) + 1; k <= 9 && (k*filled+9)/10 <= below+int(count); k++ {
			places, wanted[bucket] = append(places, kept+(k*filled+9)/10-1-below), true
		}
		if below += int(count); wanted[bucket] {
			kept += int(count)
		}
	}
	values := make([]float64, 0, kept)
	for _, x := range numbers {
		if wanted[bucketOf(x)] && !math.IsNaN(x) {
			values = append(values, x)
		}
	}
	slices.Sort(values)
	cuts := make([]float64, len(places))
	for i, place := range places {
		cuts[i] = values[place]
	}
	return cuts
}

// bucketOf never falls as x rises: it is the top of x's bits, with the negatives turned around.
func bucketOf(x float64) uint16 {
	bits := math.Float32bits(float32(x))
	return uint16((bits ^ (uint32(int32(bits)>>31) | 1<<31)) >> 16)
}
