// Package lint audits customer journeys, alone and as a portfolio.
//
// Journeys and a [Config] go in, and findings come out; nothing is printed.
// [Load] reads journeys from files, be they YAML or a platform's exports.
package lint

import (
	"slices"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/internal/mermaid"
	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// Audit applies every enabled rule, and returns the findings by file and position.
func Audit(journeys []*journey.Journey, config Config) []*finding.Finding {
	return rules.Run(journeys, config)
}

// AuditAgainst returns the findings that a candidate would bring to a portfolio:
// its own, and those on each group of journeys that it would be part of. It takes
// the place of a journey with the same id.
func AuditAgainst(candidate *journey.Journey, portfolio []*journey.Journey, config Config) []*finding.Finding {
	others := slices.DeleteFunc(slices.Clone(portfolio), func(j *journey.Journey) bool { return j.ID == candidate.ID })
	return slices.DeleteFunc(Audit(append(others, candidate), config), func(f *finding.Finding) bool {
		return f.JourneyID != candidate.ID && !slices.Contains(f.Related, candidate.ID)
	})
}

// Timeline is what one person receives: the path that holds the heaviest week,
// with the other paths' messages marked Aside.
type Timeline = flow.Timeline

// Send is one message of a [Timeline].
type Send = flow.Send

// TimelineOf follows a person through a journey, day by day.
func TimelineOf(j *journey.Journey, config Config) Timeline {
	return flow.Build(j).Walk().Timeline(config.ChannelWeights)
}

// Mermaid draws a journey as a Mermaid flowchart, labelled in Portuguese or English.
func Mermaid(j *journey.Journey, lang i18n.Lang) string { return mermaid.Draw(j, lang) }
