package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/benchkit"
)

const studioToken = "only-for-this-benchmark"

var studioPages = []string{
	"/runs", "/runs/r1", "/runs/r1?show=failed", "/runs/r1/2", "/gaps", "/gaps/r1-source-garantia", "/compare",
	"/calibration", "/calibration/label?run=r1", "/chat", "/sources?q=prazo", "/guidance", "/limits", "/lenses",
}

// studioAtScale times each page on a store of about 100 conversations, and on
// two of over 10,000: one with two long runs, and one with many short ones.
func studioAtScale(b *benchkit.B) {
	onEachStore(b, func(name, small string) {
		withStoreLike(b, name, func(long string) {
			withStoreLike(b, name, func(many string) {
				rehearseDemo(b, small, "3", "3")
				rehearseDemo(b, long, "315", "315")
				rehearseDemo(b, many, "3")
				copyFirstRun(b, many, 10_000)
				rehearseDemo(b, many, "3", "3")
				timePages(b, name, small, long, many)
			})
		})
	})
}

func rehearseDemo(b *benchkit.B, location string, trials ...string) {
	for _, n := range trials {
		b.Measure(benchkit.Command{Runs: 1, Exit: 1, Args: []string{b.Tool, "rehearse", "--trials", n, "--workers", "32", "--store", location}})
	}
}

func copyFirstRun(b *benchkit.B, location string, conversations int) {
	ctx := context.Background()
	db, err := store.Open(ctx, location)
	b.Check(err)
	defer func() { b.Check(db.Close()) }()
	book := runs.Book{DB: db}
	cases, err := book.Cases(ctx, "r1")
	b.Check(err)
	records, err := book.Records(ctx, "r1", runs.Page{Limit: conversations})
	b.Check(err)
	var trials []runs.Trial
	for _, r := range records {
		trials = append(trials, runs.Trial{Scenario: r.Scenario, Number: r.Trial, Outcome: runs.Outcome{Transcript: r.Transcript, Cause: r.Cause}})
	}
	for range conversations / len(trials) {
		_, err := book.Import(ctx, "copy", cases, trials)
		b.Check(err)
	}
}

// timePages asks the studios in turn, so that a busy moment slows them alike.
func timePages(b *benchkit.B, name string, locations ...string) {
	var studios []string
	for _, location := range locations {
		address, stop := startStudio(b, location)
		defer stop()
		studios = append(studios, address)
	}
	const rounds = 61
	for _, page := range studioPages {
		times := make([][]time.Duration, len(studios))
		for range rounds {
			for i, address := range studios {
				times[i] = append(times[i], timeGet(b, address+page))
			}
		}
		median := func(i int) time.Duration { return slices.Sorted(slices.Values(times[i]))[rounds/2] }
		b.Within(name+": "+page+", 10,000 against 100", max(median(1), median(2)), median(0), 2)
		if page == "/compare" {
			b.Note(name+": first comparison of the two long runs", "%v", times[1][0].Round(time.Millisecond))
		}
	}
}

func startStudio(b *benchkit.B, location string) (address string, stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	command := exec.CommandContext(ctx, b.Tool, "serve", "--addr", "127.0.0.1:0", "--store", location)
	command.Env = append(os.Environ(), "LENTES_ADMIN_TOKEN="+studioToken)
	output, err := command.StdoutPipe()
	b.Check(err)
	b.Check(command.Start())
	line, err := bufio.NewReader(output).ReadString('\n')
	b.Check(err)
	return strings.TrimSpace(line[strings.Index(line, "http://"):]), func() {
		cancel()
		_ = command.Wait() // it was killed
	}
}

func timeGet(b *benchkit.B, address string) time.Duration {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, address, nil)
	b.Check(err)
	request.Header.Set("Authorization", "Bearer "+studioToken)
	start := time.Now()
	response, err := http.DefaultClient.Do(request)
	b.Check(err)
	defer response.Body.Close()
	_, err = io.Copy(io.Discard, response.Body)
	b.Check(err)
	if response.StatusCode != http.StatusOK {
		b.Check(fmt.Errorf("%s: %s", address, response.Status))
	}
	return time.Since(start)
}
