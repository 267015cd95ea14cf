// Package eval runs the routing cases and the sessions, and scores each block by itself.
package eval

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/llm"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/pkg/yamldoc"
	"example.com/lifecycle/segment-brief/evals"
	"example.com/lifecycle/segment-brief/internal/agent"
	"example.com/lifecycle/segment-brief/internal/ask"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/tools"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// Cases is the content of cases.yaml.
type Cases struct {
	Version int `yaml:"version"`
	Routing []struct {
		Question string        `yaml:"question,required"`
		Intent   router.Intent `yaml:"intent,required"`
		Tools    []router.Tool `yaml:"tools,required"`
	} `yaml:"routing"`
	Sessions []Session `yaml:"sessions"`
}

// Session is a question with a known answer on the synthetic base.
type Session struct {
	ID       string `yaml:"id,required"`
	Question string `yaml:"question,required"`
	Expect   struct {
		Mentions []string `yaml:"mentions"`
		Cohort   string   `yaml:"cohort"` // whom the approved journey must be for
	} `yaml:"expect,required"`
	Script agent.Script `yaml:"script,required"`
	// Rounds are the findings that each of the script's proposals must get.
	Rounds [][]string `yaml:"rounds"`
}

// Load reads the built-in cases.
func Load() (*Cases, error) {
	var cases Cases
	return &cases, yamldoc.Unmarshal("evals/cases.yaml", evals.Cases, &cases)
}

// Block is the score of one kind of case.
type Block struct {
	Measures string   `json:"measures"`
	Passed   int      `json:"passed"`
	Total    int      `json:"total"`
	Cases    []Result `json:"cases"`
}

// Result is one case. It passed when it has no fault.
type Result struct {
	Name   string `json:"name"`
	Passed bool   `json:"passed"`
	Fault  string `json:"fault,omitempty"`
}

func (b *Block) add(name, fault string) {
	b.Cases = append(b.Cases, Result{name, fault == "", fault})
	if b.Total++; fault == "" {
		b.Passed++
	}
}

// Route scores the router.
func (c *Cases) Route(lang i18n.Lang) Block {
	block := Block{Measures: lang.T("o roteador, sem modelo", "the router, with no model")}
	for _, want := range c.Routing {
		fault := ""
		if got := router.Of(want.Question); got.Intent != want.Intent || !slices.Equal(got.Tools, want.Tools) {
			fault = lang.T("deu %v, e devia dar %s %v", "gave %v, and should give %s %v", got, want.Intent, want.Tools)
		}
		block.add(want.Question, fault)
	}
	return block
}

// Options say who answers the sessions, and where their records go.
type Options struct {
	Data     *warehouse.Warehouse
	Provider agent.Provider // nil replays each session's script
	Model    string
	Lang     i18n.Lang
	Out      string // empty keeps no record
}

// Run scores the sessions. A provider that cannot be reached is an error, never a failed case.
func (c *Cases) Run(ctx context.Context, opts Options) (Block, error) {
	block := Block{Measures: opts.Lang.T("o encanamento (ferramentas, validador e correção), no provedor scripted", "the plumbing (tools, validator and correction loop), on the scripted provider")}
	if opts.Model != "" {
		block.Measures = opts.Lang.T("o modelo %s, sem a varredura, nesta execução", "the model %s, with no scan, on this run", opts.Model)
	} else if opts.Provider != nil {
		block.Measures = opts.Lang.T("o planejador offline, com a varredura", "the offline planner, with the scan")
	}
	for _, session := range c.Sessions {
		fault, err := session.run(ctx, opts)
		if err != nil {
			return block, fmt.Errorf("session %s: %w", session.ID, err)
		}
		block.add(session.ID, fault)
	}
	return block, nil
}

func (s Session) run(ctx context.Context, opts Options) (fault string, err error) {
	provider := opts.Provider
	if provider == nil {
		provider = agent.Scripted(s.Script)
	}
	record := ask.NewRecord(s.Question, provider.Name())
	record.Model, record.Synthetic = opts.Model, true
	run := &ask.Run{Record: record, Data: opts.Data, Provider: provider, Lang: opts.Lang, Config: lint.DefaultConfig(), NoScan: provider.Name() != "offline"}
	failure := run.Answer(ctx)
	if opts.Out != "" {
		if _, err := record.Save(opts.Out, failure); err != nil {
			return "", err
		}
	}
	switch {
	case failure == nil:
		return s.check(ctx, run, opts.Provider == nil)
	case slices.ContainsFunc([]error{agent.ErrTurns, llm.ErrBudget, llm.ErrRefusal, llm.ErrTruncated}, func(e error) bool { return errors.Is(failure, e) }):
		return failure.Error(), nil
	}
	return "", failure
}

// sameCohort is the share of two cohorts' people that they must have in common.
const sameCohort = 0.9

func (s Session) check(ctx context.Context, run *ask.Run, scripted bool) (fault string, err error) {
	record, l := run.Record, run.Lang
	worked := 0
	var rounds [][]string
	for _, call := range record.Calls {
		if _, failed := call.Result.(*tools.Failure); !failed {
			worked++
		}
		if call.Round > 0 {
			rounds = append(rounds, call.Findings)
		}
	}
	missing := slices.DeleteFunc(slices.Clone(s.Expect.Mentions), func(word string) bool { return strings.Contains(textfile.Fold(record.Answer), word) })
	switch {
	case worked == 0 || scripted && worked < len(s.Script.Calls):
		return l.T("só %d de %d chamadas funcionaram", "only %d of %d calls worked", worked, len(record.Calls)), nil
	case len(record.Notes) > 0:
		return record.Notes[0], nil
	case len(missing) > 0:
		return l.T("a resposta não cita %s", "the answer does not mention %s", i18n.List(missing)), nil
	case scripted && fmt.Sprint(rounds) != fmt.Sprint(s.Rounds):
		return l.T("os achados foram %v, e deviam ser %v", "the findings were %v, and should be %v", rounds, s.Rounds), nil
	case s.Expect.Cohort == "":
		return "", nil
	case run.Approved == nil:
		return l.T("nenhuma jornada foi aprovada", "no journey was approved"), nil
	}
	planted, err := run.Base.Measure(ctx, s.Expect.Cohort)
	if err != nil {
		return "", err
	}
	both, err := run.Base.Measure(ctx, fmt.Sprintf("(%s) AND (%s)", s.Expect.Cohort, record.Cohort.Where))
	if err == nil && float64(both.Inside.N) < sameCohort*float64(max(planted.Inside.N, record.Cohort.N)) {
		fault = l.T("a jornada é para %s, e não para a coorte plantada", "the journey is for %s, not for the planted cohort", record.Cohort.Where)
	}
	return fault, err
}
