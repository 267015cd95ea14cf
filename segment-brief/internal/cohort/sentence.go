package cohort

import (
	"slices"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// bounds word a comparison before what is counted ("mais de 3 pedidos") and after a name ("idade acima de 40").
var bounds = map[journey.Op]struct{ beforeName, afterName i18n.Message }{
	journey.Lte: {i18n.M("até", "at most"), i18n.M("até", "up to")},
	journey.Lt:  {i18n.M("menos de", "under"), i18n.M("abaixo de", "under")},
	journey.Gte: {i18n.M("pelo menos", "at least"), i18n.M("a partir de", "of at least")},
	journey.Gt:  {i18n.M("mais de", "over"), i18n.M("acima de", "over")},
}

// money names the derived features that are amounts. The others count something.
const money header.Vocabulary = "monetary average amount"

// Clauses words each filter to follow "customers with", for a reader who does not write SQL.
func (b *Base) Clauses(l i18n.Lang, filters []journey.Filter) []string {
	clauses := make([]string, len(filters))
	for i, f := range filters {
		var feature warehouse.Feature
		if at := slices.IndexFunc(b.Features, func(x warehouse.Feature) bool { return x.Name == f.Field }); at >= 0 {
			feature = b.Features[at]
		}
		label, value := strings.ReplaceAll(b.Label(f.Field).In(l), "_", " "), b.value(l, f)
		bound, bounded := bounds[f.Op]
		switch {
		case f.Op == journey.Equals && feature.Kind == warehouse.Text:
			clauses[i] = l.T("%s “%s”", "%s “%s”", label, value)
		case f.Op == journey.Equals && feature.Event != "" && (value == "0" || value == "1"):
			clauses[i] = counted(l, f, feature, label)
		case !bounded || feature.Kind != warehouse.Number:
			clauses[i] = b.Words(l, filters[i:i+1])
		case feature.Derived && (feature.Event != "" || !money.In(f.Field)):
			clauses[i] = counted(l, f, feature, label)
		default:
			clauses[i] = l.Sprintf("%s %s %s", label, bound.afterName, value)
		}
	}
	return clauses
}

// counted puts the number before what it counts. An event's name is singular, and the other labels plural.
func counted(l i18n.Lang, f journey.Filter, feature warehouse.Feature, label string) string {
	is := func(spellings ...string) bool { return slices.Contains(spellings, string(f.Op)+" "+f.Values[0]) }
	none, atMostOne, event := is("lte 0", "lt 1", "equals 0"), is("lte 1", "lt 2"), feature.Event != ""
	switch {
	case none && event:
		return l.T("nenhum registro de %s", "no %s", label)
	case none:
		return l.T("zero %s", "no %s", label)
	case atMostOne && event:
		return l.T("no máximo 1 %s", "at most 1 %s", label)
	case atMostOne && f.Field == "frequency":
		return l.T("um único pedido", "a single order")
	case atMostOne:
		return l.T("menos de 2 %s", "under 2 %s", label)
	case is("equals 1"):
		return "1 " + label
	case is("gt 0", "gte 1") && event:
		return l.T("pelo menos 1 %s", "at least 1 %s", label)
	case event:
		label = l.T("registros de %s", "counts of %s", label)
	}
	if is("gt 1") {
		return l.T("2 ou mais %s", "2 or more %s", label)
	}
	return l.Sprintf("%s %s %s", bounds[f.Op].beforeName, f.Values[0], label)
}

// Sentence names a cohort in a heading.
func (b *Base) Sentence(l i18n.Lang, filters []journey.Filter) string {
	if len(filters) == 0 {
		return l.T("Todos os clientes", "All customers")
	}
	return l.T("Clientes com %s", "Customers with %s", i18n.List(b.Clauses(l, filters)))
}
