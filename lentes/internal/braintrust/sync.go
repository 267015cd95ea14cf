package braintrust

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"time"

	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/store"
)

const (
	datasetName = "lentes scenarios"
	pageSize    = 200 // conversations in memory at a time
)

// Sent is what a sync did for one run.
type Sent struct {
	Run           string `json:"run"`
	Experiment    string `json:"experiment"`
	Conversations int    `json:"conversations"`
	Labels        int    `json:"labels"`
}

// Report lists the runs that had something to send, and those not yet finished.
type Report struct {
	Project    string   `json:"project"`
	Sent       []Sent   `json:"sent"`
	Unfinished []string `json:"unfinished"`
}

// progress is how much of a run the project has. It is stored only after
// Braintrust has answered, so an outage at any point loses nothing.
type progress struct {
	experiment string
	revision   int
	labelled   time.Time
}

type syncer struct {
	*Client
	book    runs.Book
	project string
	report  Report
}

// Sync sends what the project lacks of the named runs, or else of every run
// but imported ones, whose text was never masked. With an error, the report
// still says what was sent.
func (c *Client) Sync(ctx context.Context, book runs.Book, ids ...string) (Report, error) {
	s := &syncer{Client: c, book: book, report: Report{Project: c.config.Project, Sent: []Sent{}, Unfinished: []string{}}}
	chosen, err := choose(ctx, book, ids)
	if err != nil || len(chosen) == 0 {
		return s.report, err
	}
	if s.project, err = c.ensure(ctx, "project", object{Name: c.config.Project}); err != nil {
		return s.report, err
	}
	for _, run := range chosen {
		if !run.Finished() {
			s.report.Unfinished = append(s.report.Unfinished, run.ID)
		} else if _, err := s.sync(ctx, run); err != nil {
			return s.report, fmt.Errorf("%s: %w", run.ID, err)
		}
	}
	return s.report, nil
}

func choose(ctx context.Context, book runs.Book, ids []string) (chosen []runs.Run, err error) {
	if len(ids) == 0 {
		chosen, err = book.List(ctx, 0, math.MaxInt32)
		slices.Reverse(chosen)
		return slices.DeleteFunc(chosen, func(r runs.Run) bool { return r.Kind == runs.Import }), err
	}
	chosen = make([]runs.Run, len(ids))
	for i, id := range ids {
		if chosen[i], err = book.Run(ctx, id); err != nil {
			return nil, err
		}
	}
	return chosen, nil
}

// sync brings one run up to date, and returns its experiment's id.
func (s *syncer) sync(ctx context.Context, run runs.Run) (string, error) {
	p, err := store.One(ctx, s.book.DB, func(p *progress) []any { return []any{&p.experiment, &p.revision, store.Time(&p.labelled)} },
		`SELECT experiment, revision, labelled FROM braintrust_runs WHERE project = $1 AND run = $2`, s.project, run.ID)
	if errors.Is(err, store.ErrNotFound) {
		p.experiment, err = s.newExperiment(ctx, run)
	}
	if err != nil {
		return "", err
	}
	labels, err := s.book.Labels(ctx, run.ID)
	if err != nil {
		return "", err
	}
	sent := Sent{Run: run.ID, Experiment: experimentName(run)}
	if p.revision != run.Revision && run.Finished() {
		if sent.Conversations, err = s.sendTraces(ctx, run, p.experiment, byConversation(labels)); err != nil {
			return "", err
		}
		p.revision = run.Revision
		if err := s.save(ctx, run, p); err != nil {
			return "", err
		}
	}
	if fresh := slices.DeleteFunc(labels, func(l runs.Label) bool { return !l.At.After(p.labelled) }); len(fresh) > 0 && run.Finished() {
		if err = s.sendFeedback(ctx, p.experiment, fresh); err == nil {
			sent.Labels, p.labelled = len(fresh), fresh[len(fresh)-1].At
			err = s.save(ctx, run, p)
		}
	}
	if sent.Conversations+sent.Labels > 0 {
		s.report.Sent = append(s.report.Sent, sent)
	}
	return p.experiment, err
}

func (s *syncer) save(ctx context.Context, run runs.Run, p progress) error {
	_, err := s.book.DB.Exec(ctx, `INSERT INTO braintrust_runs (project, run, experiment, revision, labelled) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (project, run) DO UPDATE SET revision = excluded.revision, labelled = excluded.labelled`,
		s.project, run.ID, p.experiment, p.revision, p.labelled)
	return err
}

// experimentName is the same on every try, and differs between two stores' "r1".
func experimentName(run runs.Run) string {
	return run.ID + " " + run.Created.UTC().Format("2006-01-02 15:04:05.000000")
}

// newExperiment sends a rerun's parent first, so that the two can be linked.
func (s *syncer) newExperiment(ctx context.Context, run runs.Run) (id string, err error) {
	experiment := object{Name: experimentName(run), Project: s.project, Parameters: run}
	if run.Parent != "" {
		parent, err := s.book.Run(ctx, run.Parent)
		if err != nil {
			return "", err
		}
		if experiment.Base, err = s.sync(ctx, parent); err != nil {
			return "", err
		}
	}
	if experiment.Dataset, err = s.sendScenarios(ctx, run); err != nil {
		return "", err
	}
	return s.ensure(ctx, "experiment", experiment)
}

func (s *syncer) sendScenarios(ctx context.Context, run runs.Run) (string, error) {
	cases, err := s.book.Cases(ctx, run.ID)
	if err != nil {
		return "", err
	}
	dataset, err := s.ensure(ctx, "dataset", object{Name: datasetName, Project: s.project})
	if err != nil {
		return "", err
	}
	rows := make([]row, len(cases))
	for i, c := range cases {
		rows[i] = caseRow(c.Scenario)
	}
	return dataset, s.insert(ctx, "dataset", dataset, rows)
}

func (s *syncer) sendTraces(ctx context.Context, run runs.Run, experiment string, labels map[string][]runs.Label) (sent int, err error) {
	for page := (runs.Page{Limit: pageSize}); ; {
		records, err := s.book.Records(ctx, run.ID, page)
		if err != nil || len(records) == 0 {
			return sent, err
		}
		var rows []row
		for _, r := range records {
			rows, page.After = append(rows, trace(r, labels[r.ID])...), r.Place
		}
		if err := s.insert(ctx, "experiment", experiment, rows); err != nil {
			return sent, err
		}
		sent += len(records)
	}
}

// sendFeedback puts a label's note in the feedback's metadata. As a comment, it
// would show twice after a retry, since feedback has no id of its own.
func (s *syncer) sendFeedback(ctx context.Context, experiment string, labels []runs.Label) error {
	type note struct {
		Note string `json:"note"`
	}
	type item struct {
		ID       string `json:"id"`
		Scores   scores `json:"scores"`
		Metadata note   `json:"metadata,omitzero"`
		Source   string `json:"source"`
	}
	var items []item
	for id, own := range byConversation(labels) {
		items = append(items, item{id, humanScores(own), note{own[len(own)-1].Note}, "external"})
	}
	for batch := range slices.Chunk(items, pageSize) {
		if _, err := s.post(ctx, "/v1/experiment/"+url.PathEscape(experiment)+"/feedback", struct {
			Feedback []item `json:"feedback"`
		}{batch}); err != nil {
			return err
		}
	}
	return nil
}

func byConversation(labels []runs.Label) map[string][]runs.Label {
	grouped := map[string][]runs.Label{}
	for _, l := range labels {
		grouped[l.Conversation] = append(grouped[l.Conversation], l)
	}
	return grouped
}
