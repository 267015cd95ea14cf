package main

import (
	"encoding/json"
	"fmt"
	"slices"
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

// runReports times the other commands on the demo's run and on one ten times as large.
func runReports(b *benchkit.B) {
	rehearse := func(store, trials string) benchkit.Sample {
		return b.Measure(benchkit.Command{Exit: 1, Args: []string{b.Tool, "rehearse", "--trials", trials, "--store", store}})
	}
	b.Growth("rehearse, offline", rehearse("usual.db", "3"), rehearse("tenfold.db", "30"))
	judge := llmtest.Start(casttest.Cast{}.Handle)
	defer judge.Close()
	growth := func(times int, args ...string) {
		run := func(store string) benchkit.Sample {
			return b.Measure(benchkit.Command{Runs: times, Env: judge.Env(), Args: slices.Concat([]string{b.Tool}, args, []string{"--store", store})})
		}
		b.Growth(strings.Join(args, " "), run("usual.db"), run("tenfold.db"))
	}
	for _, line := range []string{"runs list", "runs show r1", "runs show r1.2", "runs compare r1 r2", "gaps r1", "label r1.2 goal=pass", "sources list"} {
		growth(3, strings.Fields(line)...)
	}
	// These change the store, so a second run would have other work to do.
	growth(1, "rejudge", "r1", "--judge-model", casttest.JudgeModel)
	growth(1, "sources", "add", "demo:garantia")
	growth(1, "rerun", "r1-source-garantia")
	growth(1, "forget", "demo-1")

	imported := func(tasks int) benchkit.Sample {
		file := b.Write("tau.json", tauBenchRun(tasks))
		return b.Measure(benchkit.Command{Runs: 1, Args: []string{b.Tool, "runs", "import", file, "--store", fmt.Sprint(tasks, ".db")}})
	}
	b.Growth("runs import, 200 and 2,000 trials", imported(50), imported(500))
}

// tauBenchRun is a result file of four trials a task, each of twenty messages.
func tauBenchRun(tasks int) []byte {
	text := strings.Repeat("words ", 80)
	exchange := fmt.Sprintf(`{"role": "user", "content": %[1]q}, {"role": "assistant", "content": %[1]q}`, text)
	trials := make([]string, 4*tasks)
	for i := range trials {
		trials[i] = fmt.Sprintf(`{"task_id": %d, "trial": %d, "reward": %d, "info": {"task": {"instruction": %q}}, "traj": [%s]}`,
			i/4, i%4, i%3%2, text, strings.Join(slices.Repeat([]string{exchange}, 10), ","))
	}
	return []byte("[" + strings.Join(trials, ",") + "]")
}
