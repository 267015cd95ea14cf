package journey

import (
	"strconv"
	"strings"
	"sync"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/yamldoc"
)

func audienceKeys() keys[Audience] {
	return keys[Audience]{
		textKey("segment", "The name of the base that the filters narrow.", func(a *Audience) *string { return &a.Segment }),
		filtersKey("filters", "Conditions that must all hold.", func(a *Audience) *[]Filter { return &a.Filters }),
		textsKey("suppression", "Who is kept out: unsubscribed, bounced, journey:ID.", func(a *Audience) *[]string { return &a.Suppression }).
			after(func(r *reader, a *Audience) { a.SuppressionPos = r.pair.Pos }),
		{
			"estimated_size", schema{Description: "How many people.", Type: "integer", Minimum: new(0.0)},
			readSize,
			func(a *Audience) any {
				if a.EstimatedSize == nil {
					return nil
				}
				return *a.EstimatedSize
			},
		},
	}
}

func readSize(r *reader, a *Audience, n *yamldoc.Node) {
	switch size, err := n.Int(); {
	case !r.ok(err):
	case size < 0:
		r.outOfRange(n, i18n.M("um número de pessoas", "a number of people"))
	default:
		a.EstimatedSize = &size
	}
}

func filtersKey[T any](name, doc string, field func(*T) *[]Filter) key[T] {
	return listKey(name, doc, "filter", field, readFilter, filterKeys)
}

// A filter's keys hold filters, which a package-level initializer cannot say.
var filterTable struct {
	once sync.Once
	keys keys[Filter]
}

func filterKeys() keys[Filter] {
	filterTable.once.Do(func() {
		filterTable.keys = keys[Filter]{
			textKey("field", "An attribute of the person.", func(f *Filter) *string { return &f.Field }),
			{
				"op", schema{Description: "How the field is compared. An unknown operator matches only itself.", Type: "string", Examples: anys(Ops)},
				func(r *reader, f *Filter, n *yamldoc.Node) { f.Op = Op(strings.ToLower(r.text(n))) },
				func(f *Filter) any { return writeText(string(f.Op)) },
			},
			{
				"value", schema{Description: "A value, or a list for in, not_in and between_dates."},
				func(_ *reader, f *Filter, n *yamldoc.Node) { f.Values = scalarsOf(nil, n) },
				writeValues,
			},
			textKey("window", "The period over which the field is counted.", func(f *Filter) *string { return &f.Window }),
			filtersKey("any_of", "Conditions of which one must hold.", func(f *Filter) *[]Filter { return &f.AnyOf }),
			flagKey("checks_purchase", "The condition says that the person has not bought since entering.", func(f *Filter) *bool { return &f.ChecksPurchase }),
		}
	})
	return filterTable.keys
}

// scalarsOf also reads a mapping, as in `value: {from: 2027-01-01, to: 2027-01-31}`.
func scalarsOf(values []string, n *yamldoc.Node) []string {
	if n.Kind == yamldoc.Scalar {
		return append(values, n.Text)
	}
	for _, item := range n.Items {
		values = scalarsOf(values, item)
	}
	for _, pair := range n.Pairs {
		values = scalarsOf(values, pair.Value)
	}
	return values
}

func writeValues(f *Filter) any {
	switch {
	case len(f.Values) == 0:
		return nil
	case len(f.Values) == 1 && !f.Op.TakesList():
		return literal(f.Values[0])
	}
	return writeList(f.Values, literal)
}

func readFilter(r *reader, f *Filter, n *yamldoc.Node) {
	f.Pos = n.Pos
	filterKeys().read(r, f, n)
	if f.AnyOf != nil {
		return
	}
	if f.Field == "" {
		r.missing(n, "field", "plano")
	}
	if f.Op == "" {
		f.Op = Equals
	}
	value := n.Get("value")
	switch {
	case f.Op.TakesList() && value != nil && value.Kind == yamldoc.Scalar && !value.Quoted:
		f.Values = splitCommas(value.Text)
	case f.Op != WithinDays && f.Op != WithinHours && f.Op != LastNDays && f.Op != MoreThanDays:
	case len(f.Values) == 0:
		r.missing(n, "value", "30")
	case value != nil:
		r.pair = yamldoc.Pair{Key: "value", Pos: value.Pos}
		if amount, err := value.Float(); r.ok(err) && amount < 0 {
			r.outOfRange(value, i18n.M("um número de 0 para cima", "a number from 0 up"))
		} else if err == nil {
			f.Values[0] = strconv.FormatFloat(amount, 'f', -1, 64)
		}
	}
}
