package main

import (
	"path/filepath"

	"example.com/lifecycle/pkg/benchkit"
)

const question = "Que segmento trabalhar para reter melhor? Proponha uma jornada."

func benchAsk(b *benchkit.B) {
	often := func(args ...string) benchkit.Sample {
		return b.Measure(benchkit.Command{Args: append([]string{b.Tool}, args...), Env: []string{"LIFECYCLE_MODEL=", "XDG_CACHE_HOME=" + filepath.Join(b.Dir, "cache")}, Runs: 7})
	}
	query := often("sql", "SELECT aluno_id, count(*) FROM eventos GROUP BY aluno_id") // its first run generates the base
	usual := often("ask", question)
	b.Within("ask on the synthetic base, against one sql query of its events", usual.Wall, query.Wall, 3)

	b.Measure(benchkit.Command{Args: []string{b.Tool, "generate", "--students", "200000", "--parquet", "--out", "tenfold"}, Runs: 1})
	for _, c := range []struct{ what, command, question string }{
		{"ask, a proposal", "ask", question},
		{"ask, a diagnosis", "ask", "Diagnostique por que mensais evadem"},
		{"ask, an exploration", "ask", "Quais eventos existem?"},
	} {
		b.Growth(c.what+": 20,000 → 200,000 students", often(c.command, c.question, "--provider", "offline"), b.Time(c.command, c.question, "--provider", "offline", "--data", "tenfold"))
	}
	b.Note("eval", "%.0f ms", 1000*often("eval").Wall.Seconds())
	b.Note("route", "%.0f ms", 1000*often("route", question).Wall.Seconds())
}
