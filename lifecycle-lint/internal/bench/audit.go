package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"

	"example.com/lifecycle/pkg/benchkit"
)

const readWithPyYAML = `import pathlib, sys, yaml
for path in sorted(pathlib.Path(sys.argv[1]).glob("*.yaml")):
    yaml.safe_load(path.read_text())`

// audiences say how a portfolio's journeys relate, from hardly at all to every pair overlapping.
var audiences = []struct {
	name  string
	write func(random *rand.Rand, i int) string
}{
	{"mixed audiences", func(random *rand.Rand, i int) string {
		return audience(fmt.Sprint("segment_", i/10), filter("plan", "equals", pick(random, "monthly", "yearly", "trial")),
			filter(pick(random, "signup", "last_order"), "within_days", 7+random.IntN(90)))
	}},
	{"one audience", func(*rand.Rand, int) string {
		return audience("customers", filter("plan", "equals", "monthly"), filter("signup", "within_days", 30))
	}},
	{"one segment, all filters different", func(random *rand.Rand, i int) string {
		return audience("customers", filter("orders", "gte", i), filter("city", "equals", fmt.Sprint("city_", random.IntN(40))),
			filter("signup", "within_days", 1+random.IntN(5000)))
	}},
}

func audit(b *benchkit.B) {
	run := func(folder string, flags ...string) benchkit.Sample {
		return b.Measure(benchkit.Command{Args: append([]string{b.Tool, "audit", folder, "--fail-on", "none"}, flags...), Runs: 9})
	}
	python := func(folder string, runs int) benchkit.Sample {
		return b.Measure(benchkit.Command{Args: []string{b.Python(), "-c", readWithPyYAML, folder}, Runs: runs})
	}
	writePortfolio(b, "one", 1, audiences[0].write)
	hook := b.Measure(benchkit.Command{Args: []string{b.Tool, "audit", "one", "--fail-on", "none"}, Runs: 21})
	b.Within("1 journey, against Python starting and reading it", hook.Wall, python("one", 11).Wall, 0.25)

	for i, kind := range audiences {
		usual, tenfold := fmt.Sprint("usual", i), fmt.Sprint("tenfold", i)
		writePortfolio(b, usual, 1000, kind.write)
		writePortfolio(b, tenfold, 10_000, kind.write)
		small, large := run(usual), run(tenfold)
		if i == 0 {
			peer, asJSON := python(usual, 1), run(usual, "--format", "json")
			if !bytes.Contains(asJSON.Stdout, []byte(`"journeys_audited": 1000,`)) || bytes.Contains(asJSON.Stdout, []byte(`"L014"`)) {
				b.Check(fmt.Errorf("the audit misread its input:\n%.500s", asJSON.Stdout))
			}
			b.Faster("1,000 journeys as text, against PyYAML reading them", small.Wall, peer.Wall, 15)
			b.Faster("1,000 journeys as JSON, against the same", asJSON.Wall, peer.Wall, 15)
		}
		b.Within("10,000 against 1,000: "+kind.name, large.Wall, small.Wall, 12)
		b.Memory("10,000: "+kind.name, large, 300)
	}
}

func writePortfolio(b *benchkit.B, folder string, n int, audience func(*rand.Rand, int) string) {
	random := rand.New(rand.NewPCG(uint64(n), 1))
	for i := range n {
		b.Write(fmt.Sprintf("%s/journey_%05d.yaml", folder, i), tenSteps(random, i, audience(random, i)))
	}
}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

func audience(segment string, filters ...string) string {
	return "audience:\n  segment: " + segment + "\n  filters:\n" + strings.Join(filters, "") + "  suppression: [unsubscribed, bounced]\n  estimated_size: 8000\n"
}

func filter(field, op string, value any) string {
	return fmt.Sprintf("    - field: %s\n      op: %s\n      value: %v\n", field, op, value)
}

// tenSteps writes a journey with a branch, often a loop, and about three findings.
func tenSteps(random *rand.Rand, i int, audience string) []byte {
	text := fmt.Appendf(nil, "id: journey_%05d\nname: Journey %d\nstatus: active\nowner: crm@example.com\n%s", i, i, audience)
	text = fmt.Appendf(text, "entry:\n  trigger: event\n  event: event_%d\n  reentry: false\nholdout: %v\nsuccess_metric: %s\nsteps:\n",
		i, pick(random, 0, 0.05, 0.1), pick(random, "retention_d30", "second_order", "open_rate"))
	for _, id := range []string{"a", "", "b", "", "split", "c", "d", "", "e"} {
		switch id {
		case "":
			text = fmt.Appendf(text, "  - id: wait_%d\n    type: delay\n    days: %d\n", len(text), 1+random.IntN(5))
		case "split":
			text = append(text, "  - id: split\n    type: branch\n    branches:\n      engaged: [c]\n      default: [d]\n"...)
		default:
			text = fmt.Appendf(text, "  - id: %s\n    type: message\n    channel: %s\n    template: template_%s\n    respects_quiet_hours: %v\n",
				id, pick(random, "email", "email", "push", "sms"), id, random.IntN(3) > 0)
		}
	}
	text = append(text, pick(random, "  - id: again\n    type: loop\n    max_iterations: 2\n", "  - id: mark\n    type: update\n    template: done=true\n")...)
	return append(text, "exit:\n  - when: event\n    event: order.completed\n  - when: timeout\n    after_days: 30\n"...)
}
