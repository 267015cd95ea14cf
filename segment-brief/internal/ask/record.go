package ask

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"example.com/lifecycle/pkg/cmdline"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/tools"
)

const recordVersion = 1

// Record is what a run did, as it is stored and as --format json prints it.
type Record struct {
	Version  int    `json:"version"`
	Question string `json:"pergunta"`
	router.Route
	Provider  string       `json:"provedor"`
	Model     string       `json:"modelo,omitempty"`
	Synthetic bool         `json:"base_sintetica"`
	Outcome   string       `json:"desfecho,omitempty"`
	Calls     []tools.Call `json:"chamadas"`
	Cohort    *Cohort      `json:"coorte"`
	Journey   *string      `json:"jornada"`
	Brief     []string     `json:"briefing,omitempty"`
	Answer    string       `json:"resposta,omitempty"`
	Notes     []string     `json:"avisos,omitempty"`
	Error     string       `json:"erro,omitempty"`
	Tokens    int          `json:"tokens"`
	Cost      float64      `json:"custo_usd,omitempty"`
	Started   time.Time    `json:"inicio"`
	Seconds   float64      `json:"tempo_s"`
}

// Cohort is the evidence behind an approved journey.
type Cohort struct {
	Where     string  `json:"where"`
	N         int     `json:"n"`
	Rate      float64 `json:"taxa"`
	RestRate  float64 `json:"taxa_resto"`
	Reachable int     `json:"ao_alcance"`
	Monthly   float64 `json:"pessoas_por_mes,omitempty"`
	// Detectable is the smallest fall in the rate that the holdout detects with 80% power.
	Detectable float64 `json:"queda_detectavel,omitempty"`
}

// NewRecord starts a question's record, so that a run which fails before its first call has one too.
func NewRecord(question, provider string) *Record {
	return &Record{Version: recordVersion, Question: question, Route: router.Of(question), Provider: provider, Calls: []tools.Call{}, Started: time.Now()}
}

// Save closes the record with the run's error, if any, and writes it into dir.
func (r *Record) Save(dir string, failure error) (path string, err error) {
	if failure != nil {
		r.Error = failure.Error()
	}
	r.Seconds, r.Started = time.Since(r.Started).Round(time.Millisecond).Seconds(), r.Started.Truncate(time.Second)
	path = filepath.Join(dir, fmt.Sprintf("%s-%s-%s.json", r.Started.Format("20060102-150405"), r.Intent, strings.ToLower(rand.Text()[:4])))
	return path, textfile.WriteFunc(path, func(w io.Writer) error { return cmdline.WriteJSON(w, r) })
}

// freeStem names a journey's files after its id, and never takes the name of a file that says something else.
func freeStem(dir, id string, content []byte) (string, error) {
	name := []rune(header.Slug(id))
	wanted := filepath.Join(dir, cmp.Or(string(name[:min(len(name), 60)]), "journey"))
	for stem, n := wanted, 2; ; stem, n = fmt.Sprintf("%s-%d", wanted, n), n+1 {
		old, err := os.ReadFile(stem + ".yaml")
		if errors.Is(err, fs.ErrNotExist) || err == nil && bytes.Equal(old, content) {
			return stem, nil
		} else if err != nil {
			return "", err
		}
	}
}
