package main

import (
	"fmt"

	"example.com/lifecycle/pkg/benchkit"
	"example.com/lifecycle/pkg/journey"
)

// steps times one journey at a tenth of the step limit, and at the limit.
func steps(b *benchkit.B) {
	for _, shape := range []struct {
		name  string
		write func(steps, hours int) []byte
	}{{"a line", line}, {"branches", branches}} {
		for _, command := range []string{"audit", "timeline", "graph", "diff"} {
			var samples []benchkit.Sample
			for _, n := range []int{journey.MaxSteps / 10, journey.MaxSteps} {
				args := []string{command, b.Write("old.yaml", shape.write(n, 1))}
				switch command {
				case "audit":
					args = append(args, "--fail-on", "none")
				case "diff":
					args = append(args, b.Write("new.yaml", shape.write(n, 2)))
				}
				samples = append(samples, b.Measure(benchkit.Command{Args: append([]string{b.Tool}, args...), Runs: 9}))
			}
			b.Within(fmt.Sprintf("%s, 5,000 steps against 500, %s", command, shape.name), samples[1].Wall, samples[0].Wall, 12)
		}
	}
}

func line(steps, hours int) []byte {
	text := []byte("id: long\nsteps:\n")
	for i := range steps / 2 {
		text = fmt.Appendf(text, "  - {id: m%d, type: message, channel: email}\n  - {id: w%[1]d, type: delay, hours: %d}\n", i, hours)
	}
	return text
}

// branches has a quarter as many branches in a row as steps, and so 2^1250 paths at the limit.
func branches(steps, hours int) []byte {
	text := []byte("id: long\nsteps:\n")
	for i := range steps / 4 {
		text = fmt.Appendf(text, `  - {id: b%d, type: branch, branches: {yes: [s%[1]d, w%[1]d], default: [e%[1]d, w%[1]d]}}
  - {id: s%[1]d, type: message, channel: sms, respects_quiet_hours: true}
  - {id: e%[1]d, type: message, channel: email}
  - {id: w%[1]d, type: delay, hours: %d}
`, i, hours)
	}
	return text
}
