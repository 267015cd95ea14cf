package tools

import (
	"context"
	"slices"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
)

// The verdicts on a proposal.
const (
	Approved = "aprovado"
	Rejected = "reprovado"
)

// Judgement is what propose_journey returns.
type Judgement struct {
	Verdict    string    `json:"veredito"`
	RoundsLeft int       `json:"rodadas_restantes"`
	Findings   []Finding `json:"achados"`
	Cohort     *Size     `json:"coorte,omitempty"`
	Monthly    float64   `json:"pessoas_por_mes,omitempty"`
}

// Finding is one thing that the validator holds against a proposal.
type Finding struct {
	Rule     string   `json:"regra"`
	Blocks   bool     `json:"reprova"`
	Title    string   `json:"titulo"`
	Step     string   `json:"passo,omitempty"`
	Detail   string   `json:"detalhe"`
	Fix      string   `json:"correcao"`
	Journeys []string `json:"jornadas,omitempty"`
}

func (b *Box) propose(ctx context.Context, call *Call) (*Judgement, error) {
	switch {
	case b.Approved != nil:
		return nil, i18n.M("já há uma jornada aprovada; responda ao analista", "a journey is already approved; answer the analyst")
	case b.rounds == Rounds:
		return nil, i18n.M("as %d rodadas acabaram, e esta proposta não foi avaliada", "the %d rounds are spent, and this proposal was not judged", Rounds)
	}
	b.rounds++
	verdict, err := b.Validator.Judge(ctx, call.Arguments)
	if err != nil {
		return nil, err
	}
	judgement := &Judgement{Verdict: Rejected, RoundsLeft: Rounds - b.rounds, Findings: []Finding{}, Monthly: verdict.Audience.Monthly}
	if verdict.Approved() {
		b.Approved, judgement.Verdict, judgement.RoundsLeft = verdict, Approved, 0
	}
	if verdict.Cohort.Where != "" {
		judgement.Cohort = sizeOf(verdict.Cohort, &verdict.Audience.People)
	}
	call.Round, call.Verdict, call.Findings = b.rounds, judgement.Verdict, []string{}
	for _, f := range verdict.Findings {
		if f.Severity == finding.Info {
			continue
		}
		judgement.Findings = append(judgement.Findings, Finding{
			f.RuleID, f.Severity == finding.Error, f.Title.In(b.Lang), f.StepID, f.Detail.In(b.Lang), f.Fix.In(b.Lang), f.Related,
		})
		if !slices.Contains(call.Findings, f.RuleID) {
			call.Findings = append(call.Findings, f.RuleID)
		}
	}
	return judgement, nil
}
