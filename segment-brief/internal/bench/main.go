// Command bench times segment-brief beside Python's csv module and plain DuckDB. Run it with scripts/bench.
package main

import (
	"context"
	"fmt"
	"os"

	"example.com/lifecycle/pkg/benchkit"
	"example.com/lifecycle/segment-brief/internal/engine"
)

const duckDBFlag = "--duckdb"

func main() {
	if len(os.Args) == 3 && os.Args[1] == duckDBFlag {
		if err := runDuckDB(os.Args[2]); err != nil {
			fmt.Fprintln(os.Stderr, err)
			os.Exit(2)
		}
		return
	}
	benchkit.Main("segment-brief",
		benchkit.Benchmark{Name: "csv", Run: largeCSV},
		benchkit.Benchmark{Name: "synthetic", Run: syntheticBase},
		benchkit.Benchmark{Name: "events", Run: largeEvents},
		benchkit.Benchmark{Name: "rfm", Run: largeOrders},
		benchkit.Benchmark{Name: "wide", Run: wideTables},
		benchkit.Benchmark{Name: "questions", Run: questions},
		benchkit.Benchmark{Name: "followup", Run: followUp},
	)
}

func runDuckDB(statements ...string) error {
	db, err := engine.OpenLocal(context.Background())
	if err != nil {
		return err
	}
	defer db.Close()
	return db.Run(context.Background(), statements...)
}

// duckDB times one statement in a process that does nothing else.
func duckDB(b *benchkit.B, statement string) benchkit.Sample {
	self, err := os.Executable()
	b.Check(err)
	return b.Measure(benchkit.Command{Args: []string{self, duckDBFlag, statement}})
}
