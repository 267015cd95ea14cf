package main

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/rehearsal/casttest"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/pkg/benchkit"
	"example.com/lifecycle/pkg/llm/llmtest"
)

const (
	rehearsalLatency = 50 * time.Millisecond
	rehearsalWorkers = 64
	rehearsalTrials  = 4
)

// rehearseAtScale times whole rehearsals against the time that their model calls
// alone would take, spread perfectly over the workers.
func rehearseAtScale(b *benchkit.B) {
	const conversations = 1000
	const floor = conversations * casttest.CallsPerConversation * rehearsalLatency / rehearsalWorkers
	onEachStore(b, func(name, location string) {
		sample := rehearseWithModels(b, location, conversations, 3)
		b.Within("1,000 conversations on "+name+", against the latency floor", sample.Wall, floor, 1.2)
		b.Memory("1,000 conversations on "+name, sample, 200)
		b.Growth("1,000 and 10,000 conversations on "+name, sample, rehearseWithModels(b, location, 10*conversations, 1))
	})
}

func rehearseWithModels(b *benchkit.B, location string, conversations, times int) benchkit.Sample {
	models := llmtest.Start(casttest.Cast{}.Handle)
	defer models.Close()
	models.SetLatency(rehearsalLatency)
	sample := b.Measure(benchkit.Command{Runs: times, Env: models.Env(), Args: append([]string{
		b.Tool, "rehearse", b.Write("questions.yaml", casttest.Scenarios(conversations/rehearsalTrials)), "--store", location,
		"--trials", strconv.Itoa(rehearsalTrials), "--workers", strconv.Itoa(rehearsalWorkers), "--format", "json",
	}, casttest.Flags()...)})
	var summary runs.Summary
	b.Check(json.Unmarshal(sample.Stdout, &summary))
	if calls := len(models.Requests()); summary.Judge.Passed != conversations || calls != times*conversations*casttest.CallsPerConversation {
		b.Check(fmt.Errorf("%d of %d conversations were judged, in %d calls", summary.Judge.Passed, conversations, calls))
	}
	return sample
}

// runReports times the commands that need no model, on the demo's run and on one ten times as large.
func runReports(b *benchkit.B) {
	rehearse := func(store, trials string) benchkit.Sample {
		return b.Measure(benchkit.Command{Exit: 1, Args: []string{b.Tool, "rehearse", "--trials", trials, "--store", store}})
	}
	b.Growth("rehearse, offline", rehearse("usual.db", "3"), rehearse("tenfold.db", "30"))
	for _, args := range [][]string{{"runs", "list"}, {"runs", "show", "r1"}, {"runs", "show", "r1.2"}, {"runs", "compare", "r1", "r2"}, {"gaps", "r1"}} {
		b.Growth(strings.Join(args, " "), b.Time(append(args, "--store", "usual.db")...), b.Time(append(args, "--store", "tenfold.db")...))
	}
}
