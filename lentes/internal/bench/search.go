package main

import (
	"bytes"
	"compress/gzip"
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/knowledge/beir"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/benchkit"
)

//go:embed fts5.py
var fts5Script []byte

// searchJob is a corpus indexed and a list of questions answered, by either side.
type searchJob struct {
	Indexing time.Duration
	Searches []time.Duration
	Found    [][]string
}

func (j searchJob) total() time.Duration {
	total := j.Indexing
	for _, search := range j.Searches {
		total += search
	}
	return total
}

func (j searchJob) p95() time.Duration {
	return slices.Sorted(slices.Values(j.Searches))[len(j.Searches)*95/100]
}

func (j searchJob) ndcg(queries []beir.Query) (mean float64) {
	for i, query := range queries {
		mean += query.NDCG(j.Found[i]) / float64(len(queries))
	}
	return mean
}

func sciFact(b *benchkit.B) {
	documents, queries := readSciFact(b)
	corpus := b.Write("corpus.jsonl", documents)
	peer := searchWithFTS5(b, corpus, queries)
	onEachStore(b, func(name, location string) {
		ours, _ := searchWithLentes(b, location, corpus, queries)
		b.Faster(name+": index SciFact, answer 300 queries, against FTS5", ours.total(), peer.total(), 1)
		b.Note(name+": nDCG@10", "%.4f (FTS5: %.4f)", ours.ndcg(queries), peer.ndcg(queries))
	})
}

// searchAtScale makes 100,000 chunks of SciFact's sentences, drawn at random, so
// that words keep their real frequencies.
func searchAtScale(b *benchkit.B) {
	documents, queries := readSciFact(b)
	queries = queries[:100] // the peer takes a good part of a second over each
	var sentences []string
	for line := range bytes.Lines(documents) {
		var document struct{ Text string }
		b.Check(json.Unmarshal(line, &document))
		sentences = append(sentences, strings.SplitAfter(document.Text, ". ")...)
	}
	random := rand.New(rand.NewPCG(1, 1))
	var chunks []byte
	for id := range 100_000 {
		var text strings.Builder
		for range 4 {
			text.WriteString(sentences[random.IntN(len(sentences))] + " ")
		}
		quoted, err := json.Marshal(text.String())
		b.Check(err)
		chunks = fmt.Appendf(chunks, `{"_id": "%d", "title": "", "text": %s}`+"\n", id, quoted)
	}
	corpus := b.Write("chunks.jsonl", chunks)
	peer := searchWithFTS5(b, corpus, queries)
	onEachStore(b, func(name, location string) {
		ours, add := searchWithLentes(b, location, corpus, queries)
		b.Faster(name+": p95 search of 100,000 chunks, against FTS5", ours.p95(), peer.p95(), 1)
		b.Note(name+": sources add, 100,000 chunks", "%.1f s, %.0f MiB (FTS5: %.1f s)", add.Wall.Seconds(), add.MiB, peer.Indexing.Seconds())
		command := b.Time("sources", "search", queries[0].Text, "--store", location)
		b.Note(name+": sources search, whole process", "%v", command.Wall.Round(time.Millisecond))
	})
}

func readSciFact(b *benchkit.B) ([]byte, []beir.Query) {
	dir := filepath.Join(b.Root, "..", "shared", "data", "agents", "scifact")
	zipped, err := os.ReadFile(filepath.Join(dir, "corpus.jsonl.gz"))
	b.Check(err)
	unzipped, err := gzip.NewReader(bytes.NewReader(zipped))
	b.Check(err)
	documents, err := io.ReadAll(unzipped)
	b.Check(err)
	queries, err := beir.Queries(dir)
	b.Check(err)
	return documents, queries
}

func searchWithFTS5(b *benchkit.B, corpus string, queries []beir.Query) (job searchJob) {
	var questions []string
	for _, query := range queries {
		questions = append(questions, query.Text)
	}
	list, err := json.Marshal(questions)
	b.Check(err)
	peer := b.Measure(benchkit.Command{Runs: 1, Args: []string{
		b.Python(), b.Write("fts5.py", fts5Script), corpus, b.Write("questions.json", list), "fts5.db",
	}})
	b.Check(json.Unmarshal(peer.Stdout, &job))
	return job
}

// searchWithLentes indexes with the command, and searches in process as the agent does.
func searchWithLentes(b *benchkit.B, location, corpus string, queries []beir.Query) (searchJob, benchkit.Sample) {
	ctx := context.Background()
	add := b.Measure(benchkit.Command{Runs: 1, Args: []string{b.Tool, "sources", "add", corpus, "--store", location}})
	db, err := store.Open(ctx, location)
	b.Check(err)
	defer func() { b.Check(db.Close()) }()
	job := searchJob{Indexing: add.Wall}
	for _, query := range queries {
		start := time.Now()
		answer, err := knowledge.New(db).Search(ctx, query.Text, 10)
		b.Check(err)
		job.Searches = append(job.Searches, time.Since(start))
		var found []string
		for _, result := range answer.Results {
			found = append(found, result.Source)
		}
		job.Found = append(job.Found, found)
	}
	return job, add
}
