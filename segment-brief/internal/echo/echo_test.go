package echo_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"example.com/lifecycle/segment-brief/internal/echo"
)

func TestWeakLeaksGoAndStrongTraitsStay(t *testing.T) {
	leaks := map[string]bool{"xp": true, "tier": true, "badges": true, "plan": false, "seats": false, "campaign": false, "constant": false}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		columns, customers := map[string][]any{}, make([]echo.Customer, 4000)
		for i := range customers {
			age := float64(len(customers)-i) / 10
			free, seats := random.IntN(2) == 0, float64(1+random.IntN(20))
			campaign := random.Float64() < map[bool]float64{true: 0.7, false: 0.2}[age < 30]
			stayed := random.Float64() > map[bool]float64{true: 0.6, false: 0.15}[free || campaign]
			days := min(age, map[bool]float64{true: 150, false: 40}[stayed])
			later := math.Floor(max(days-7, 0) * math.Exp(random.NormFloat64()) * (5 + seats) / 100)
			customers[i] = echo.Customer{Judged: age >= 90, Stayed: stayed, Later: []float64{later}}
			for name, value := range map[string]any{
				"xp":       math.Sqrt(later)*random.Float64() + 3*random.Float64(),
				"tier":     map[bool]string{true: "gold", false: "basic"}[later > 12 && random.IntN(2) == 0],
				"badges":   min(math.Floor(later/8), float64(random.IntN(6))),
				"plan":     map[bool]string{true: "free", false: "pro"}[free],
				"campaign": map[bool]string{true: "ads", false: "organic"}[campaign],
				"seats":    seats,
				"constant": "no",
			} {
				columns[name] = append(columns[name], value)
			}
		}
		for name, want := range leaks {
			if got := echo.Tracks(columns[name], customers); got != want {
				t.Errorf("seed %d: Tracks(%s) = %v", seed, name, got)
			}
		}
	}
}
