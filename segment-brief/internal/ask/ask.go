// Package ask runs one question from end to end: route, scan, agent, brief, record.
package ask

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/agent"
	"example.com/lifecycle/segment-brief/internal/brief"
	"example.com/lifecycle/segment-brief/internal/cohort"
	"example.com/lifecycle/segment-brief/internal/experiment"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/scan"
	"example.com/lifecycle/segment-brief/internal/tools"
	"example.com/lifecycle/segment-brief/internal/validator"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// Run is a question and what it is asked of. Answer fills the fields at the end, and the record.
type Run struct {
	Record    *Record
	Data      *warehouse.Warehouse
	Provider  agent.Provider
	Lang      i18n.Lang
	Config    lint.Config
	Portfolio []*journey.Journey
	NoScan    bool
	// These hear of the run as it happens, and may be nil.
	OnProgress func(share float64)
	OnScan     func()
	OnCall     func(tools.Call)

	Base     *cohort.Base    // nil when the data has no outcome
	Ranking  *cohort.Ranking // nil when there was no scan
	Approved *validator.Verdict
	Plan     experiment.Plan
	tools    *tools.Box
}

// Answer lets the provider work on the question.
func (r *Run) Answer(ctx context.Context) error {
	if err := r.prepare(ctx); err != nil {
		return err
	}
	r.tools = &tools.Box{
		Route: r.Record.Route, Lang: r.Lang, Data: r.Data, Base: r.Base, Watch: r.OnCall,
		Validator: validator.Validator{Base: r.Base, Config: r.Config, Portfolio: r.Portfolio},
	}
	answer, err := r.Provider.Answer(ctx, agent.Task{Question: r.Record.Question, Tools: r.tools, Ranking: r.Ranking})
	r.Approved = r.tools.Approved
	// Once the validator has spoken, or a proposal has run out of turns, the verdict stands without the closing words.
	settled := r.Approved != nil || r.Record.Intent == router.Propose && errors.Is(err, agent.ErrTurns)
	if err != nil && ctx.Err() == nil && settled {
		answer.Notes, err = append(answer.Notes, i18n.M("O modelo não concluiu o texto: %v", "The model did not finish its text: %v", err.Error())), nil
	}
	record := r.Record
	if r.Base != nil {
		record.Outcome = r.Base.Definition.In(r.Lang)
	}
	record.Calls = append(record.Calls, r.tools.Calls...)
	record.Answer, record.Tokens, record.Cost = answer.Text, answer.Usage.Tokens(), answer.Usage.Cost
	for _, note := range answer.Notes {
		record.Notes = append(record.Notes, note.In(r.Lang))
	}
	if v := r.Approved; v != nil {
		c := v.Cohort
		r.Plan = experiment.NewPlan(v.Audience.People, c.Inside.Rate(), r.Base.Better(), v.Journey.Holdout)
		record.Cohort = &Cohort{c.Where, c.Inside.N, c.Inside.Rate(), c.Rest.Rate(), v.Audience.People, v.Audience.Monthly, r.Plan.Lift}
	}
	return err
}

// prepare builds the base and scans it. Only a proposal cannot do without an outcome.
func (r *Run) prepare(ctx context.Context) (err error) {
	r.Base, err = cohort.Load(ctx, r.Data)
	if errors.Is(err, warehouse.ErrNoOutcome) && r.Record.Intent != router.Propose {
		return nil
	}
	if err == nil && r.Record.Intent == router.Propose {
		err = r.Base.CheckOutcome()
	}
	if err != nil || r.NoScan || r.Record.Intent == router.Explore {
		return err
	}
	if r.Ranking, err = r.Base.Search(ctx, nil, scan.Options{Floor: cohort.Floor, Top: 5, Progress: r.OnProgress}); err == nil && r.OnScan != nil {
		r.OnScan()
	}
	return err
}

// Publish writes an approved journey and its brief into dir.
func (r *Run) Publish(ctx context.Context, dir string) error {
	if r.Approved == nil {
		return nil
	}
	content := journey.Marshal(r.Approved.Journey)
	stem, err := freeStem(dir, r.Approved.Journey.ID, content)
	if err != nil {
		return err
	}
	paths := []string{stem + ".yaml", stem + ".md", stem + ".html"}
	document, err := brief.Build(ctx, brief.Input{
		Question: r.Record.Question, Tools: r.tools, Ranking: r.Ranking, Plan: r.Plan, Remarks: r.Record.Answer, Notes: r.Record.Notes,
		Provider: cmp.Or(r.Record.Model, r.Record.Provider), Synthetic: r.Record.Synthetic, JourneyFile: paths[0],
	})
	if err != nil {
		return fmt.Errorf("write the brief: %w", err)
	}
	page, err := document.HTML()
	if err != nil {
		return err
	}
	for i, data := range [][]byte{content, document.Markdown(), page} {
		if err := textfile.Write(paths[i], data); err != nil {
			return err
		}
	}
	r.Record.Journey, r.Record.Brief = &paths[0], paths[1:]
	return nil
}
