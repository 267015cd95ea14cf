package router

import (
	"regexp"
	"strings"

	"example.com/lifecycle/pkg/lazy"
)

// Markers are matched as whole words, in lower case and without accents.
const (
	journeyPT = `(jornadas?|reguas?|fluxos?|campanhas?|automacao|cadencia|estrategia|acao de|plano de (acao|retencao|reativacao))`
	journeyEN = `(journeys?|flows?|campaigns?|sequence|playbook|strategy|(action|retention) plan|winback|win back)`
	journey   = `(` + journeyPT + `|` + journeyEN + `)`
	segment   = `(segmentos?|publicos?|coortes?|grupos?|segments?|audiences?|cohorts?|groups?)`
	people    = `(` + segment + `|clientes|alunos|quem|onde|customers|students|users|who|whom|where)`
	should    = `(dev(e|o|emos|eria|eriamos)|vale|vamos|precisamos|should|to|must)`
	workOn    = `(trabalh(ar|ando)|priorizar|focar|atacar|mirar|abordar|atuar|investir|escolher|contatar|acionar|comecar|` +
		`target(ing)?|prioriti[sz]e|focus(ing)?|work(ing)? (on|with)|go after|pick|choose|contact|e ?mail|start|tackle)`
	keep   = `(reter|retemos|reativar|reengajar|reconquistar|recuperar|segurar|fidelizar|trazer de volta|retain|reactivate|re ?engage|win back|bring back)`
	leave  = `(cancel(a|am|ar|ando|amentos?|s|l?ing|lations?)?|sa(i|em|ir|indo)|abandon(a|am|ar|o)|desist(e|em|ir|encias?)|perd(e|em|emos|endo)|leav(e|es|ing)|los(e|es|ing)|quit)`
	reduce = `(reduzi(r|mos)|diminuir|baixar|evitar|combater|melhorar|aumentar|reduce|lower|cut|prevent|stop|improve|increase)` +
		few + `(churn(ing)?|evasao|retencao|recompra|retention|attrition|` + leave + `)`
	// few and several allow some words between two markers.
	few, several = `( \w+){0,3} `, `( \w+){0,6} `
)

var (
	// proposal asks for one, whatever else the question says.
	proposal = markers(
		`propon(ha|ham|do)|propo(r|e|em)|(uma|sua|a|de) proposta (de|para)|^proposta|uma proposta|sug(ira|ere|erir)|recomend(e|ar|aria)|(voce|vc) recomenda`,
		`propose|(a|your) proposal|suggest|recommend`,
		`(cri(e|a|ar)|mont(e|a|ar)|desenh(e|a|ar)|elabor(e|a|ar)|faca|faz|fazer|ger(e|a|ar)|escrev(a|e|er)|planej(e|ar)|constru(a|ir)|bol(e|ar)|`+
			`prepar(e|ar)|desenvolv(a|er)|estrutur(e|ar)|defin(a|ir)|create|build|design|draft|write|make|generate|set up|develop|outline)`+few+journey,
		people+several+should+few+workOn,
		`(como|how (to|do|can|could|should))`+few+`(`+keep+`|`+reduce+`|keep|manter)`,
		`o que`+few+`fazer|what (should|can|do) (we|i) do|what to do`,
	)
	// ambition speaks of a journey or of keeping people, which asks for a proposal unless the question is factual.
	ambition = markers(
		keep, reduce, `sugest(ao|oes)|recomendac(ao|oes)|recomenda|suggestions?|recommendations?`,
		`uma?( \w+){0,2} `+journeyPT, `an?( \w+){0,2} `+journeyEN,
		`^((que|qual|which|what) )?(\w+ ){0,2}(jornada|regua|journey)( (de )?\w+){0,2} (para|pra|pros?|for|to)`,
		`(`+segment+`|quem|onde)`+several+`(trabalh(ar|amos)|prioriz(ar|amos|o)|foc(ar|amos)|atacar|mirar|abordar|atuar|investir|merecem?|deserves?|needs? attention)`,
		`(melhor|best) `+segment+` (para|pra|for|to)|(maior|melhor|biggest|best) (oportunidade|opportunity)`,
	)
	// factual asks what happened, or why.
	factual = markers(`^(quant[oa]s|how many|liste|list)|por ?que|pq|why|receb(eu|eram)|received?|existem?|is there|did|jornada d[oa]s?`)

	diagnosis = markers(
		`compar(e|a|ar|ando|acao|ativo|ison|ing)|versus|vs|diferencas?|differences?`,
		`diagnos\w+|analis(e|a|ar)|analy[sz](e|is)|investig(ue|ar|ate)|expli(que|ca|car)|explains?|entend(a|er)|understand`,
		`por ?que|pq|why|causas?|motivos?|razao|razoes|causes?|reasons?|driv(es|ers?|ing)`,
		`churn(s|ed|ing)?|evasao|evad(e|em|indo)|retencao|retem|retention|retains|attrition|risco|risk`,
		leave+` (mais|menos|(the )?(most|least)|rates?)`,
		`(mais|menos|maior|menor|taxas?|indice|leva|faz|prestes|chance|quem|most|highest|likely|makes|who)`+several+leave,
		`rfm|recencia|recency|quint(il|is|iles?)`,
	)
	sizing = markers(
		`tamanhos?|dimension(e|a|ar)|coortes?|amostra|grande o (bastante|suficiente)|sizes?|how (big|large)|(big|large) enough|cohorts?`,
		`(quant[oa]s|how many)`+few+`((no|nesse|neste) (segmento|publico)|in (the|this|that)`+few+`(segment|audience))`,
	)
	// declined is a request not to propose, which must not count as a request to.
	declined = markers(
		`(nao|sem|do not|don t|dont|without)( (quero|precisa|preciso|want|need|me))? (propo\w+|sug\w+|recom\w+|cri\w+|mont\w+|creat\w+|build\w*)(( \w+){0,2} `+journey+`)?`,
		`(nao (quero|preciso de|precisa de)|(do not|don t|dont) (want|need))( \w+)? `+journey,
	)
)

func markers(patterns ...string) func() *regexp.Regexp {
	return lazy.Regexp(`\b(` + strings.Join(patterns, "|") + `)\b`)
}
