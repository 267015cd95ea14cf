package scan

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestDecilesEqualASort(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	draws := []func() float64{
		random.NormFloat64,
		func() float64 { return float64(random.IntN(30) - 10) },
		func() float64 { return 1e9 + random.Float64() },
		func() float64 { return math.Exp(400*random.NormFloat64()) * float64(random.IntN(3)-1) },
	}
	for trial := range 200 {
		numbers := []float64{math.NaN(), 1}
		for range random.IntN(500) {
			numbers = append(numbers, draws[trial%len(draws)]())
		}
		sorted := slices.DeleteFunc(slices.Sorted(slices.Values(numbers)), math.IsNaN)
		var want []float64
		for k := 1.0; k <= 9; k++ {
			want = append(want, sorted[int(math.Ceil(k*float64(len(sorted))/10))-1])
		}
		if got := deciles(numbers); !slices.Equal(got, want) {
			t.Fatalf("trial %d: got %v, want %v", trial, got, want)
		}
	}
}
