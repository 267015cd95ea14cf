// Package router decides, from a question's words alone, which tools a run may use.
package router

import (
	"slices"
	"strings"

	"example.com/lifecycle/pkg/textfile"
)

// Intent is what a question asks for.
type Intent string

// The intents, narrowest first.
const (
	Explore  Intent = "exploracao"
	Diagnose Intent = "diagnostico"
	Propose  Intent = "proposta"
)

// Tool names one of the agent's tools.
type Tool string

// The four tools.
const (
	RunSQL         Tool = "run_sql"
	CohortSize     Tool = "cohort_size"
	RFM            Tool = "rfm"
	ProposeJourney Tool = "propose_journey"
)

// Route is a question's intent and the tools released for it.
type Route struct {
	Intent Intent `json:"rota"`
	Tools  []Tool `json:"ferramentas_liberadas"`
}

// Allows reports whether the tool was released.
func (r Route) Allows(tool Tool) bool { return slices.Contains(r.Tools, tool) }

// Of routes a question. Mixed markers resolve to the wider intent, and none to the narrowest.
func Of(question string) Route {
	text := declined().ReplaceAllString(strings.Join(textfile.Words(question), " "), "")
	if proposal().MatchString(text) || ambition().MatchString(text) && !factual().MatchString(text) {
		return Route{Propose, []Tool{RunSQL, CohortSize, RFM, ProposeJourney}}
	}
	route := Route{Explore, []Tool{RunSQL}}
	if sizing().MatchString(text) {
		route = Route{Diagnose, append(route.Tools, CohortSize)}
	}
	if diagnosis().MatchString(text) {
		route = Route{Diagnose, append(route.Tools, RFM)}
	}
	return route
}
