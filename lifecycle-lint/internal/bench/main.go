// Command bench times lifecycle-lint beside its baselines. Run it with scripts/bench.
package main

import "example.com/lifecycle/pkg/benchkit"

func main() {
	benchkit.Main("lifecycle-lint",
		benchkit.Benchmark{Name: "audit", Run: audit},
		benchkit.Benchmark{Name: "steps", Run: steps},
		benchkit.Benchmark{Name: "exports", Run: exports},
	)
}
