package planner

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/goccy/go-yaml"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/segment-brief/internal/experiment"
	"example.com/lifecycle/segment-brief/internal/router"
	"example.com/lifecycle/segment-brief/internal/tools"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

func (p *plan) propose(ctx context.Context) error {
	if err := p.readBase(ctx); err != nil {
		return err
	}
	base := p.Tools.Base
	filters, err := p.choose(ctx)
	if err != nil || filters == nil {
		return err
	}
	where, err := base.Where(filters)
	if err != nil {
		return err
	}
	size, err := p.size(ctx, where)
	if err != nil {
		return err
	}
	if !size.OK {
		p.say("%s reúne %d pessoas com desfecho conhecido, abaixo do piso de %d. Alargue o segmento.",
			"%s holds %d people with a known outcome, below the floor of %d. Widen the segment.", base.Words(p.lang, filters), size.N, size.Floor)
		return nil
	}
	if base.Shape != warehouse.OneTable {
		if _, err := p.quintiles(ctx, where); err != nil {
			return err
		}
	}
	return p.submit(ctx, p.draft(filters, experiment.HoldoutFor(*cmp.Or(size.Reachable, &size.N), size.Rate, base.Better())))
}

// choose picks the cohort: the one named, the worst of a column named, or the scan's best.
// With none, it has said why.
func (p *plan) choose(ctx context.Context) ([]journey.Filter, error) {
	p.says(whoWords) // these "who" ask nothing
	base, open := p.Tools.Base, p.says(whichWords)
	p.says(activeWords)
	if p.says(goneWords) {
		if base.Shape != warehouse.Orders {
			p.say("Quem já saiu não está ao alcance: a jornada e o teste são para quem ainda pode sair. Nomeie um segmento pelo que ele é, ou pergunte qual trabalhar.",
				"Those who have left are out of reach: the journey and the test are for those who still may. Name a segment by what it is, or ask which to work on.")
			return nil, nil
		}
		p.filters = append(p.filters, journey.Filter{Field: "recency_days", Op: journey.Gt, Values: []string{fmt.Sprint(base.WindowDays)}})
	}
	p.unread, p.measures = p.measures, nil // with no cut, a number names nobody
	if name := p.unknownAudience(); name != "" && !open {
		p.say("Não achei nos dados a quem %q se refere, e uma jornada para outras pessoas não responderia à pergunta. Escreva a coluna e o valor, ou o limite, como estão nos dados, ou use um modelo (--model).",
			"I could not find who %q means in the data, and a journey for other people would not answer the question. Write the column and its value or bound as the data has them, or use a model (--model).", name)
		return nil, nil
	}
	if len(p.groups) > 0 {
		where, err := base.Where(p.filters)
		if err != nil {
			return nil, err
		}
		worst, err := p.compare(ctx, where)
		if err != nil || worst != nil {
			return slices.Concat(p.filters, worst), err
		}
		p.say("Nenhum desses grupos chega ao piso de amostra.", "None of those groups reaches the sample floor.")
		return nil, nil
	}
	ranking, err := p.rank(ctx)
	if err != nil {
		return nil, err
	}
	found := ranking != nil && len(ranking.Cohorts) > 0
	switch {
	case found && (open || len(p.filters) == 0):
		return ranking.Cohorts[0].Filters, nil
	case found:
		best := ranking.Cohorts[0]
		p.say("A jornada vale para o segmento que a pergunta nomeia. Dentro dele, o desfecho se concentra em %s: %s em %d pessoas, contra %s nas demais.",
			"The journey is for the segment that the question names. Inside it, the outcome concentrates in %s: %s of %d people, against %s of the others.",
			base.Words(p.lang, best.Filters[len(p.filters):]), i18n.Percent(best.Inside.Rate()), best.Inside.N, i18n.Percent(best.Rest.Rate()))
	case len(p.filters) > 0:
	case ranking == nil:
		p.sayNeedsSearch()
	default:
		p.say("Sem uma coorte, não proponho jornada. Para trabalhar um segmento mesmo assim, nomeie-o na pergunta.",
			"With no cohort, I propose no journey. To work on a segment all the same, name it in the question.")
	}
	return p.filters, nil
}

// submit proposes the draft and, if it would crowd live journeys, proposes it again without their people.
func (p *plan) submit(ctx context.Context, draft *journey.Journey) error {
	for range tools.Rounds {
		arguments, err := yaml.YAMLToJSON(journey.Marshal(draft))
		if err != nil {
			return err
		}
		judgement, err := tools.Use[tools.Judgement](ctx, p.Tools, router.ProposeJourney, json.RawMessage(arguments))
		if err != nil || judgement.Verdict == tools.Approved {
			return err
		}
		before := len(draft.Audience.Suppression)
		for _, f := range judgement.Findings {
			for _, id := range f.Journeys {
				if rule := journey.SuppressJourney + id; f.Blocks && !slices.Contains(draft.Audience.Suppression, rule) {
					draft.Audience.Suppression = append(draft.Audience.Suppression, rule)
				}
			}
		}
		if len(draft.Audience.Suppression) == before {
			break
		}
	}
	p.say("O planejador offline não sabe corrigir esses achados; um modelo (--model) pode tentar.",
		"The offline planner cannot mend those findings; a model (--model) can try.")
	return nil
}
