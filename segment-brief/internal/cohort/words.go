package cohort

import (
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/stats"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

var phrases = map[journey.Op][2]string{
	journey.Equals:       {"%s = %s", "%s = %s"},
	journey.NotEquals:    {"%s ≠ %s", "%s ≠ %s"},
	journey.In:           {"%s = %s", "%s = %s"},
	journey.NotIn:        {"%s fora de: %s", "%s none of: %s"},
	journey.Gt:           {"%s > %s", "%s > %s"},
	journey.Gte:          {"%s ≥ %s", "%s ≥ %s"},
	journey.Lt:           {"%s < %s", "%s < %s"},
	journey.Lte:          {"%s ≤ %s", "%s ≤ %s"},
	journey.Exists:       {"%s preenchido%s", "%s filled in%s"},
	journey.NotExists:    {"%s em branco%s", "%s blank%s"},
	journey.Contains:     {"%s contém %s", "%s contains %s"},
	journey.MoreThanDays: {"%s há mais de %s dias", "%s more than %s days ago"},
	journey.WithinDays:   {"%s nos últimos %s dias", "%s in the last %s days"},
	journey.LastNDays:    {"%s nos últimos %s dias", "%s in the last %s days"},
	journey.WithinHours:  {"%s nas últimas %s horas", "%s in the last %s hours"},
	journey.Since:        {"%s desde %s", "%s since %s"},
	journey.BetweenDates: {"%s entre as datas %s", "%s between the dates %s"},
}

// Words says who meets the filters, all of which Where has accepted.
func (t Fields) Words(l i18n.Lang, filters []journey.Filter) string {
	if len(filters) == 0 {
		return l.T("todos os clientes", "all customers")
	}
	return t.phrases(l, filters, " × ")
}

func (t Fields) phrases(l i18n.Lang, filters []journey.Filter, connective string) string {
	parts := make([]string, len(filters))
	for i, f := range filters {
		if len(f.AnyOf) > 0 {
			parts[i] = "(" + t.phrases(l, f.AnyOf, l.T(" ou ", " or ")) + ")"
			continue
		}
		parts[i] = l.T(phrases[f.Op][0], phrases[f.Op][1], t.Label(f.Field), t.value(l, f))
	}
	return strings.Join(parts, connective)
}

func (t Fields) value(l i18n.Lang, f journey.Filter) string {
	text := strings.Join(f.Values, " / ")
	if column, err := t.column(f.Field); err == nil && column.Kind == warehouse.Number {
		if whole, decimals, _ := strings.Cut(text, "."); len(f.Values) == 1 && len(decimals) > 6 && strings.Trim(whole+decimals[:3], "-0") != "" {
			text = whole + "." + decimals[:4] + "…"
		}
		return strings.ReplaceAll(text, ".", l.T(",", "."))
	}
	return text
}

// Label is a column's name for a reader.
func (t Fields) Label(name string) i18n.Message {
	if name == EnteredSegment {
		return i18n.M("entrou no segmento", "entered the segment")
	}
	if label := t.labels[name]; !label.IsZero() {
		return label
	}
	return i18n.Verbatim(name)
}

// Range writes a rate's interval.
func Range(i stats.Interval) i18n.Message {
	return i18n.M("%s a %s", "%s to %s", i18n.Percent(i.Low), i18n.Percent(i.High))
}

// Points writes a difference of rates in percentage points.
func Points(difference float64) i18n.Message {
	return i18n.M("%.1f p.p.", "%.1f points", 100*difference)
}

// Nothing says why a ranking is empty.
func (r *Ranking) Nothing() i18n.Message {
	switch {
	case r.Among.Hits == 0 || r.Among.Misses() == 0:
		return i18n.M("Nenhuma coorte se destaca: as %d pessoas têm o mesmo desfecho.", "No cohort stands out: all %d people have the same outcome.", r.Among.N)
	case r.Candidates == 0:
		return i18n.M("Nenhuma coorte se destaca: entre %d pessoas, nenhuma condição chega ao piso de %d.",
			"No cohort stands out: among %d people, no condition reaches the floor of %d.", r.Among.N, r.Floor)
	}
	return i18n.M("Nenhuma coorte se destaca: entre %d candidatas, nenhuma diferença é maior do que o acaso daria.",
		"No cohort stands out: among %d candidates, no difference is larger than chance would give.", r.Candidates)
}

// Scope says who and what a search covered. The ranking is nil when there was none.
func (b *Base) Scope(ranking *Ranking) []i18n.Message {
	sentences := []i18n.Message{i18n.M("%d pessoas com desfecho conhecido, %s de %s.", "%d people with a known outcome, %s %s.",
		b.Rows, i18n.Percent(stats.Count{Hits: b.Positives, N: b.Rows}.Rate()), b.RateName())}
	if b.TooNew > 0 {
		sentences = append(sentences, i18n.M("%d pessoas são novas demais para ter desfecho, e ficam fora da evidência.",
			"%d people are too new to have an outcome, and are left out of the evidence.", b.TooNew))
	}
	var excluded []i18n.Message
	for _, column := range b.Excluded() {
		excluded = append(excluded, i18n.M("%s (%s)", "%s (%s)", column.Name, column.Why))
	}
	if len(excluded) > 0 {
		sentences = append(sentences, i18n.M("Colunas fora da busca: %s.", "Columns left out of the search: %s.", i18n.List(excluded)))
	}
	if ranking != nil && !ranking.Exhaustive {
		sentences = append(sentences, i18n.M("A tabela é larga demais para tentar toda combinação: a busca seguiu as colunas e os valores mais promissores.",
			"The table is too wide to try every combination: the search followed the most promising columns and values."))
	}
	return sentences
}
