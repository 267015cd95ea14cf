// Command bench times lentes beside its peers and baselines. Run it with scripts/bench.
package main

import "example.com/lifecycle/pkg/benchkit"

func main() {
	benchkit.Main("lentes",
		benchkit.Benchmark{Name: "score", Run: scoreAgainstPromptfoo},
		benchkit.Benchmark{Name: "record", Run: recordAgainstFloor},
		benchkit.Benchmark{Name: "lenses", Run: lensCommands},
		benchkit.Benchmark{Name: "scifact", Run: sciFact},
		benchkit.Benchmark{Name: "search", Run: searchAtScale},
		benchkit.Benchmark{Name: "turn", Run: turnTime},
		benchkit.Benchmark{Name: "rehearse", Run: rehearseAtScale},
		benchkit.Benchmark{Name: "runs", Run: runReports},
		benchkit.Benchmark{Name: "studio", Run: studioAtScale},
	)
}
