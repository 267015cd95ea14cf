// Package router decides, from a question's words alone, which tools a run may use.
package router

import (
	"regexp"
	"slices"
	"strings"
	"sync"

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

// Markers are matched as whole words, in lower case and without accents.
const (
	journeyNoun = `(jornadas?|reguas?|fluxos?|campanhas?|automacao|cadencia|estrategia|plano de (acao|retencao|reativacao)|` +
		`journeys?|flows?|campaigns?|sequence|playbook|strategy|(action|retention) plan|winback|win back)`
	groupNoun = `(segmentos?|publicos?|coortes?|grupos?|clientes|alunos|quem|onde|segments?|audiences?|cohorts?|groups?|customers|who|whom|where)`
	// near allows a few words between two markers.
	near = `( \w+){0,6} `
)

var (
	proposal = markers(
		`propon(ha|ham|do)|propo(r|e|em)|(uma|sua|a|de) proposta (de|para)|^proposta|uma proposta|sug(ira|ere|erir|estao|estoes)|recomend(e|a|ar|aria|acao|acoes)`,
		`propose|(a|your) proposal|suggest(ions?)?|recommend(ations?)?`,
		`(cri(e|a|ar)|mont(e|a|ar)|desenh(e|a|ar)|elabor(e|a|ar)|faca|faz|fazer|ger(e|a|ar)|escrev(a|e|er)|planej(e|ar)|constru(a|ir)|bol(e|ar)|`+
			`create|build|design|draft|write|make|generate|set up)( \w+){0,3} `+journeyNoun,
		`(quero|queria|preciso|precisamos|me de|want|need|give me)( de)? (uma?|an?)( \w+){0,2} `+journeyNoun,
		`^((uma?|an?|que|qual|which|what) )?(\w+ )?(jornada|regua|journey)( \w+){0,3} (para|pra|for|to)`,
		groupNoun+near+`(trabalh(ar|ando|amos)|prioriz(ar|amos|o)|foc(ar|amos)|atacar|mirar|abordar|atuar|investir|`+
			`target(ing)?|prioriti[sz]e|focus(ing)?|work(ing)? on|go after)`,
		`reter|reativar|reengajar|reconquistar|retain|reactivate|re ?engage|win back`,
		`(reduzi(r|mos)|diminuir|baixar|evitar|combater|melhorar|aumentar|reduce|lower|cut|prevent|improve|increase)( \w+){0,2} `+
			`(churn|evasao|cancelamentos?|retencao|recompra|retention|attrition|cancellations)`,
		`o que( \w+){0,3} fazer|what (should|can|do) (we|i) do|what to do`,
	)
	diagnosis = markers(
		`compar(e|a|ar|ando|acao|ativo|ison|ing)|versus|vs|diferencas?|differences?`,
		`diagnos\w+|analis(e|a|ar)|analy[sz](e|is)|investig(ue|ar|ate)|expli(que|ca|car)|explains?`,
		`por ?que|pq|why|causas?|motivos?|razao|razoes|causes?|reasons?|driv(es|ers?|ing)`,
		`churn(s|ed|ing)?|evasao|evad(e|em|indo)|retencao|retention|attrition|risco|risk`,
		`(cancela|cancelam|sai|saem|abandonam?|desistem?) mais|mais (cancela|cancelam|sai|saem|abandonam?|desistem?)|(cancels?|leaves?) (the )?most`,
		`rfm|recencia|recency|quint(il|is|iles?)`,
	)
	sizing = markers(`tamanhos?|dimension(e|a|ar)|coortes?|amostra|sizes?|how (big|large)|cohorts?`)
	// declined is a request not to propose, which must not count as a request to.
	declined = markers(`(nao|sem|do not|don t|dont|without)( (quero|precisa|preciso|want|need|me))? ` +
		`(propo\w+|sug\w+|recom\w+|cri\w+|mont\w+|creat\w+|build\w*)( \w+){0,2}( ` + journeyNoun + `)?`)
)

func markers(patterns ...string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(` + strings.Join(patterns, "|") + `)\b`) })
}

// Of routes a question. Mixed markers resolve to the wider intent, and none to the narrowest.
func Of(question string) Route {
	text := declined().ReplaceAllString(strings.Join(textfile.Words(question), " "), "")
	if proposal().MatchString(text) {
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
