package cohort

import (
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

var bounds = map[journey.Op]i18n.Message{
	journey.Lte: i18n.M("até", "at most"), journey.Lt: i18n.M("menos de", "under"),
	journey.Gte: i18n.M("pelo menos", "at least"), journey.Gt: i18n.M("mais de", "over"),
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
		case !bounded || feature.Kind != warehouse.Number:
			clauses[i] = b.Words(l, filters[i:i+1])
		case feature.Derived && (feature.Event != "" || !money.In(f.Field)):
			clauses[i] = counted(l, f, feature, label)
		default:
			clauses[i] = l.T("%s de %s %s", "%s %s %s", label, bound, value)
		}
	}
	return clauses
}

// counted puts the number before what it counts, and avoids "at most 1 orders".
func counted(l i18n.Lang, f journey.Filter, feature warehouse.Feature, label string) string {
	if feature.Event != "" {
		label = l.T("eventos de %s", "events of %s", label)
	}
	switch n, err := strconv.Atoi(f.Values[0]); {
	case err != nil || n != 1:
	case f.Op == journey.Lte && f.Field == "frequency":
		return l.T("um único pedido", "a single order")
	case f.Op == journey.Lte:
		return l.T("menos de 2 %s", "under 2 %s", label)
	case f.Op == journey.Gt:
		return l.T("2 ou mais %s", "2 or more %s", label)
	}
	return l.Sprintf("%s %s %s", bounds[f.Op], f.Values[0], label)
}

// Sentence names a cohort in a heading.
func (b *Base) Sentence(l i18n.Lang, filters []journey.Filter) string {
	if len(filters) == 0 {
		return l.T("Todos os clientes", "All customers")
	}
	return l.T("Clientes com %s", "Customers with %s", i18n.List(b.Clauses(l, filters)))
}
