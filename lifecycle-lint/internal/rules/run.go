package rules

import (
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/parallel"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/suggest"
)

// Run applies the enabled rules to each journey and to all together, and returns the findings in order.
func Run(journeys []*journey.Journey, config Config) []*finding.Finding {
	enabled := slices.DeleteFunc(slices.Clone(All), func(r *Rule) bool { return slices.Contains(config.DisabledRules, r.ID) })
	members := make([]*Member, len(journeys))
	perJourney := parallel.Map(len(journeys), func(i int) []*finding.Finding {
		p := newPass(journeys[i], &config)
		for _, p.rule = range enabled {
			if p.rule.Check != nil && p.rule.Applies.covers(p.Journey, &config) {
				p.rule.Check(p)
			}
		}
		members[i] = &Member{p.Journey, p.Peak}
		return p.findings
	})

	portfolio := &Portfolio{reporter: reporter{Config: &config, findings: slices.Concat(perJourney...)}}
	for _, portfolio.rule = range enabled {
		if rule := portfolio.rule; rule.CheckPortfolio != nil {
			portfolio.Members = slices.DeleteFunc(slices.Clone(members), func(m *Member) bool { return !rule.Applies.covers(m.Journey, &config) })
			rule.CheckPortfolio(portfolio)
		}
	}
	finding.Sort(portfolio.findings)
	return portfolio.findings
}

func newPass(j *journey.Journey, config *Config) *Pass {
	p := &Pass{reporter: reporter{Config: config}, Journey: j, Flow: flow.Build(j)}
	p.Walk = p.Flow.Walk()
	p.Peak = p.Walk.Peak(config.ChannelWeights)
	return p
}

// Find returns the rule with an id or a name, in any letter case, or nil.
func Find(idOrName string) *Rule {
	for _, rule := range All {
		if strings.EqualFold(rule.ID, idOrName) || strings.EqualFold(rule.Name, idOrName) {
			return rule
		}
	}
	return nil
}

// nearest returns the id of the rule that a mistyped id or name was meant to be.
func nearest(typed string) (id string, ok bool) {
	// L7 and LO07 are slips; L099 is near every id and means none.
	digits := strings.TrimLeft(strings.ReplaceAll(strings.ToUpper(typed), "O", "0"), "L0")
	names := make([]string, len(All))
	for i, rule := range All {
		if names[i] = rule.Name; digits != "" && strings.TrimLeft(rule.ID, "L0") == digits {
			return rule.ID, true
		}
	}
	if name, ok := suggest.Nearest(typed, names); ok {
		return Find(name).ID, true
	}
	return "", false
}

// Unknown says that no rule has an id, and what may have been meant.
func Unknown(typed string) i18n.Message {
	if id, ok := nearest(typed); ok {
		return i18n.M("não há regra %q; você quis dizer %s?", "there is no rule %q; did you mean %s?", typed, id)
	}
	return i18n.M("não há regra %q; elas vão de %s a %s", "there is no rule %q; they run from %s to %s", typed, All[0].ID, All[len(All)-1].ID)
}
