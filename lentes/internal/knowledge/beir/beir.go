// Package beir scores a search on a test collection in the BEIR layout.
package beir

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"strings"
)

// Query is a question and the documents that were judged relevant to it.
type Query struct {
	ID       string `json:"_id"`
	Text     string `json:"text"`
	relevant map[string]bool
}

// Queries reads the judged queries of the collection in dir.
func Queries(dir string) ([]Query, error) {
	judgements, err := os.ReadFile(filepath.Join(dir, "qrels", "test.tsv"))
	if err != nil {
		return nil, err
	}
	relevant := map[string]map[string]bool{}
	for line := range strings.Lines(string(judgements)) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[2] != "0" {
			if relevant[fields[0]] == nil {
				relevant[fields[0]] = map[string]bool{}
			}
			relevant[fields[0]][fields[1]] = true
		}
	}
	lines, err := os.ReadFile(filepath.Join(dir, "queries.jsonl"))
	if err != nil {
		return nil, err
	}
	var queries []Query
	for line := range bytes.Lines(lines) {
		var query Query
		if err := json.Unmarshal(line, &query); err != nil {
			return nil, err
		}
		if query.relevant = relevant[query.ID]; query.relevant != nil {
			queries = append(queries, query)
		}
	}
	return queries, nil
}

// NDCG is nDCG@10 with binary gain, for the ids of the documents found, best first.
func (q Query) NDCG(found []string) float64 {
	var gain, ideal float64
	for rank := range 10 {
		discount := 1 / math.Log2(float64(rank+2))
		if rank < len(found) && q.relevant[found[rank]] {
			gain += discount
		}
		if rank < len(q.relevant) {
			ideal += discount
		}
	}
	return gain / ideal
}
