package runs

import (
	"context"
	"slices"

	"example.com/lifecycle/lentes/internal/grade"
	"example.com/lifecycle/lentes/internal/judge"
	"example.com/lifecycle/lentes/internal/store"
	"example.com/lifecycle/pkg/stats"
)

// Calibration is how far a run's judge agrees with its labels.
type Calibration struct {
	Run string `json:"run"`
	// Labelled counts the conversations with a label.
	Labelled int `json:"labelled"`
	Agreement
	// Previous is the judge before the latest rejudge, on the same evidence and labels.
	Previous *Agreement `json:"previous,omitempty"`
	// Shifts say, for each criterion, what changed from Previous.
	Shifts []Shift `json:"shifts,omitempty"`
}

// Agreement is one judge's agreement with the labels, criterion by criterion.
type Agreement struct {
	Model    string               `json:"judge"`
	Prompt   int                  `json:"judge_prompt"`
	Criteria []CriterionAgreement `json:"criteria"`
}

// CriterionAgreement is kappa on one criterion.
type CriterionAgreement struct {
	Criterion grade.Criterion `json:"criterion"`
	judge.Calibration
	// Disagreed are the first conversations on which judge and label differ.
	Disagreed []string `json:"disagreed"`
}

// Shift is how two judges differ on one criterion.
type Shift struct {
	Criterion grade.Criterion `json:"criterion"`
	// ToPass and ToFail count the rulings that flipped, labelled or not.
	ToPass int `json:"to_pass"`
	ToFail int `json:"to_fail"`
	// Gained and Lost count the labels that only the new judge, or only the old,
	// agrees with. P is McNemar's exact test on them.
	Gained int     `json:"gained"`
	Lost   int     `json:"lost"`
	P      float64 `json:"p"`
}

const listedDisagreements = 10

// labelled is a label beside the verdicts of the current and the previous judging.
type labelled struct {
	Label
	current, previous result
}

func verdictColumns(r *result) []any { return []any{&r.judge, &r.failedCriteria} }

// Calibrate measures a run's judge against its labels. It reads only the labelled conversations.
func (b Book) Calibrate(ctx context.Context, id string) (Calibration, error) {
	run, err := b.Run(ctx, id)
	if err != nil {
		return Calibration{}, err
	}
	labels, err := store.All(ctx, b.DB, func(l *labelled) []any {
		return append(append([]any{&l.Conversation, &l.Criterion, &l.Pass}, verdictColumns(&l.current)...), verdictColumns(&l.previous)...)
	}, `SELECT l.conversation, criterion, pass, coalesce(v.status, ''), coalesce(v.failed, ''), coalesce(w.status, ''), coalesce(w.failed, '')
		FROM rehearsal_labels l
		LEFT JOIN rehearsal_verdicts v ON v.conversation = l.conversation AND v.judging = $2
		LEFT JOIN rehearsal_verdicts w ON w.conversation = l.conversation AND w.judging = $3
		WHERE l.run = $1 ORDER BY labelled`, run.ID, run.Judging, run.Judging-1)
	if err != nil {
		return Calibration{}, err
	}
	conversations := map[string]bool{}
	for _, l := range labels {
		conversations[l.Conversation] = true
	}
	c := Calibration{Run: run.ID, Labelled: len(conversations)}
	c.Agreement = Agreement{run.Cast.Judge, run.JudgePrompt, agreement(labels, func(l labelled) result { return l.current })}
	if run.Judging < 2 {
		return c, nil
	}
	c.Previous = &Agreement{Criteria: agreement(labels, func(l labelled) result { return l.previous })}
	err = b.DB.QueryRow(ctx, `SELECT model, prompt FROM rehearsal_judgings WHERE run = $1 AND number = $2`, run.ID, run.Judging-1).
		Scan(&c.Previous.Model, &c.Previous.Prompt)
	if err != nil {
		return c, err
	}
	flips, err := b.flips(ctx, run)
	c.Shifts = slices.Clone(flips)
	for i := range c.Shifts {
		c.Shifts[i].weigh(labels)
	}
	return c, err
}

func agreement(labels []labelled, verdict func(labelled) result) []CriterionAgreement {
	var all []CriterionAgreement
	for _, criterion := range grade.Criteria() {
		var table stats.Confusion
		unparsed, disagreed := 0, []string{}
		for _, l := range labels {
			switch ruling := verdict(l).meets(criterion); {
			case l.Criterion != criterion:
			case !decided(ruling):
				unparsed++
			default:
				table.Add(l.Pass, ruling == grade.Pass)
				if l.Pass != (ruling == grade.Pass) && len(disagreed) < listedDisagreements {
					disagreed = append(disagreed, l.Conversation)
				}
			}
		}
		all = append(all, CriterionAgreement{criterion, judge.Calibrate(table, unparsed), disagreed})
	}
	return all
}

// flips counts the rulings that changed between the last two judgings.
func (b Book) flips(ctx context.Context, run Run) ([]Shift, error) {
	return remembered(ctx, b, "flips", []Run{run}, func() ([]Shift, error) {
		pairs, err := store.All(ctx, b.DB, func(l *labelled) []any { return append(verdictColumns(&l.current), verdictColumns(&l.previous)...) },
			`SELECT v.status, v.failed, w.status, w.failed FROM rehearsal_conversations c
			JOIN rehearsal_verdicts v ON v.conversation = c.id AND v.judging = $2
			JOIN rehearsal_verdicts w ON w.conversation = c.id AND w.judging = $3
			WHERE c.run = $1 AND v.failed <> w.failed`, run.ID, run.Judging, run.Judging-1)
		var shifts []Shift
		for _, criterion := range grade.Criteria() {
			shift := Shift{Criterion: criterion}
			for _, pair := range pairs {
				switch was, is := pair.previous.meets(criterion), pair.current.meets(criterion); {
				case was == grade.Fail && is == grade.Pass:
					shift.ToPass++
				case was == grade.Pass && is == grade.Fail:
					shift.ToFail++
				}
			}
			shifts = append(shifts, shift)
		}
		return shifts, err
	})
}

func (s *Shift) weigh(labels []labelled) {
	for _, l := range labels {
		switch was, is := l.previous.meets(s.Criterion), l.current.meets(s.Criterion); {
		case l.Criterion != s.Criterion || !decided(was) || !decided(is) || was == is:
		case l.Pass == (is == grade.Pass):
			s.Gained++
		default:
			s.Lost++
		}
	}
	s.P = stats.Sign(s.Gained, s.Lost)
}

func decided(status grade.Status) bool { return status == grade.Pass || status == grade.Fail }
