package rehearsal

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/lifecycle/lentes/internal/agent"
	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/knowledge"
	"example.com/lifecycle/lentes/internal/queue"
	"example.com/lifecycle/lentes/internal/quota"
	"example.com/lifecycle/lentes/internal/runs"
	"example.com/lifecycle/lentes/internal/shopper"
	"example.com/lifecycle/pkg/llm"
)

// performance is one process's work on one run.
type performance struct {
	book   runs.Book
	run    runs.Run
	world  runs.World
	desk   agent.Desk
	prompt string
	cast   players
	// guest marks a worker, which leaves a run that it cannot serve instead of failing it.
	guest            bool
	talking, judging breaker
	// seats bounds the conversations that are with a model at one time.
	seats chan struct{}
}

func (s Stage) prepare(ctx context.Context, run runs.Run, workers int, guest bool) (*performance, error) {
	world, err := s.World(ctx, run.ID)
	if err != nil {
		return nil, err
	}
	prompt, err := s.JudgePrompt(ctx, run.JudgePrompt)
	if err != nil {
		return nil, err
	}
	cast, err := s.hire(run.Cast)
	if err != nil {
		return nil, err
	}
	desk, err := s.deskOf(ctx, run, world)
	return &performance{
		book: s.Book, run: run, world: world, desk: desk, prompt: prompt.Text, cast: cast, guest: guest, seats: make(chan struct{}, max(1, workers)),
	}, err
}

// deskOf returns a desk whose search leaves out what was added after the run's world was taken.
func (s Stage) deskOf(ctx context.Context, run runs.Run, world runs.World) (agent.Desk, error) {
	added, err := s.Knowledge.AddedSince(ctx, world.Knowledge)
	today := agent.RealDesk(nil, world.Rules, s.DB, s.Knowledge)
	if err == nil && run.Demo {
		today, err = agent.DemoDesk(ctx, s.DB, s.Knowledge)
	}
	isNew := func(p agent.Passage) bool { return added[knowledge.Section{Source: p.Source, Heading: p.Heading}] }
	search := func(ctx context.Context, question string, limit int) (agent.Found, error) {
		depth := limit
		if len(added) > 0 {
			depth = knowledge.MaxResults
		}
		found, err := queue.Patiently(ctx, s.DB, func() (agent.Found, error) { return today.Search(ctx, question, depth) })
		older := slices.DeleteFunc(found.Passages, isNew)
		found.Passages = older[:min(len(older), limit)]
		return found, err
	}
	return agent.Desk{Rules: world.Rules, Search: search}, err
}

// do holds a conversation and judges it, storing each step as it ends and
// skipping any that is stored already.
func (p *performance) do(ctx context.Context, id string) error {
	record, err := queue.Patiently(ctx, p.book.DB, func() (runs.Record, error) {
		record, err := p.book.Record(ctx, id)
		if errors.Is(err, runs.ErrNotFound) {
			return record, nil // its shopper was forgotten
		}
		return record, err
	})
	if err != nil || record.Judging != p.run.Judging {
		return err
	}
	if record.Code == grade.Pending {
		outcome, err := p.hold(ctx, record.Case)
		if err != nil {
			return err
		}
		kept, err := queue.Patiently(ctx, p.book.DB, func() (bool, error) { return p.book.Finish(ctx, id, outcome) })
		switch {
		case err != nil || outcome.Problem != "":
			return err
		case !kept: // the judge must see the transcript that counts
			return p.do(ctx, id)
		}
		record.Transcript = outcome.Transcript
	}
	if record.Judge != grade.Pending {
		return nil
	}
	return p.judge(ctx, record)
}

func (p *performance) hold(ctx context.Context, c runs.Case) (outcome runs.Outcome, err error) {
	err = p.seated(&p.talking, func() (err error) {
		outcome.Transcript.Turns, outcome.Usage, err = p.converse(ctx, c)
		return err
	})
	if err != nil {
		outcome.Problem = err.Error()
		return outcome, p.reasonToLeave(ctx, &p.talking)
	}
	outcome.Transcript.Checks = grade.Code(c.Scenario, outcome.Transcript.Turns)
	outcome.Cause = grade.CodeCause(c.Scenario, outcome.Transcript.Turns, outcome.Transcript.Checks)
	return outcome, nil
}

func (p *performance) converse(ctx context.Context, c runs.Case) (turns []agent.Turn, usage llm.Usage, err error) {
	desk := p.desk
	desk.Shop = setShop{c.Account, p.world.Catalog}
	desk.Now = func() time.Time { return p.world.Clock(c) }
	conversation, err := desk.Sandbox(ctx, c.Account.Shopper.ID, p.cast.agent, p.world.Guidance)
	if err != nil {
		return nil, usage, err
	}
	customer := shopper.New(c.Scenario, p.cast.shopper)
	for {
		message, err := customer.Next(ctx, turns)
		if message == "" {
			return turns, usage.Plus(customer.Spent()), err
		}
		turn, err := conversation.Say(ctx, message)
		turns, usage = append(turns, turn), usage.Plus(turn.Usage)
		if err != nil {
			return turns, usage.Plus(customer.Spent()), fmt.Errorf("the agent could not answer: %w", err)
		}
	}
}

func (p *performance) judge(ctx context.Context, record runs.Record) error {
	var verdict grade.Verdict
	err := p.seated(&p.judging, func() (err error) {
		verdict, err = grade.Judge(ctx, p.cast.judge, p.prompt, record.Evidence(p.world))
		return err
	})
	if err != nil {
		verdict.Error = "the judge gave no verdict: " + err.Error()
		if err := p.reasonToLeave(ctx, &p.judging); err != nil {
			return err
		}
	}
	_, err = queue.Patiently(ctx, p.book.DB, func() (struct{}, error) {
		return struct{}{}, p.book.SaveVerdict(ctx, record.ID, p.run.Judging, verdict)
	})
	return err
}

// seated runs a step that calls models once a seat is free, unless their endpoint has failed for good.
func (p *performance) seated(b *breaker, step func() error) error {
	p.seats <- struct{}{}
	defer func() { <-p.seats }()
	err := b.tripped()
	if err == nil {
		err = step()
		b.note(err)
	}
	return err
}

// reasonToLeave is not nil when a failure is this process's own, so that the
// job must stay pending instead of being stored as an error.
func (p *performance) reasonToLeave(ctx context.Context, b *breaker) error {
	_, pastRunsCap := errors.AsType[*quota.Exceeded](b.tripped())
	if p.guest && !pastRunsCap && ctx.Err() == nil {
		return b.tripped()
	}
	return ctx.Err()
}
