package cohort

import (
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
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
func (b *Base) Words(l i18n.Lang, filters []journey.Filter) string {
	if len(filters) == 0 {
		return l.T("todos os clientes", "all customers")
	}
	return b.phrases(l, filters, " × ")
}

func (b *Base) phrases(l i18n.Lang, filters []journey.Filter, connective string) string {
	parts := make([]string, len(filters))
	for i, f := range filters {
		if len(f.AnyOf) > 0 {
			parts[i] = "(" + b.phrases(l, f.AnyOf, l.T(" ou ", " or ")) + ")"
			continue
		}
		value := strings.Join(f.Values, " / ")
		if x, err := strconv.ParseFloat(value, 64); err == nil && f.Op != journey.Equals && i18n.Number(x).In(i18n.EN) == value {
			value = i18n.Number(x).In(l)
		}
		parts[i] = l.T(phrases[f.Op][0], phrases[f.Op][1], b.Label(f.Field), value)
	}
	return strings.Join(parts, connective)
}

// Label is a column's name for a reader.
func (b *Base) Label(name string) i18n.Message {
	if name == EnteredSegment {
		return i18n.M("entrou no segmento", "entered the segment")
	}
	for _, feature := range b.Features {
		if feature.Name == name && !feature.Label.IsZero() {
			return feature.Label
		}
	}
	return i18n.Verbatim(name)
}
