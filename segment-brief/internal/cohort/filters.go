package cohort

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/pkg/textfile"
	"example.com/lifecycle/segment-brief/internal/warehouse"
)

// EnteredSegment is the field that a time window uses when the data has no fitting date.
const EnteredSegment = "entrou_no_segmento"

// Fields are the columns that filters can name.
type Fields struct {
	columns []warehouse.Column
	asOf    time.Time // the data's last date; zero when it has none
	labels  map[string]i18n.Message
}

// FieldsOf lets filters name a table's columns.
func FieldsOf(columns []warehouse.Column) Fields {
	return Fields{columns: columns, labels: map[string]i18n.Message{}}
}

// Has reports whether there is such a column.
func (t Fields) Has(name string) bool {
	return slices.ContainsFunc(t.columns, func(c warehouse.Column) bool { return c.Name == name })
}

var comparisons = map[journey.Op]string{
	journey.Equals: "=", journey.NotEquals: "<>", journey.Gt: ">", journey.Gte: ">=", journey.Lt: "<", journey.Lte: "<=",
}

// Where writes the filters as a predicate on the base. A time window decides who
// enters from now on, so it is checked and left out. Errors are i18n.Messages.
func (t Fields) Where(filters []journey.Filter) (string, error) { return t.join(filters, " AND ") }

func (t Fields) join(filters []journey.Filter, connective string) (string, error) {
	var parts []string
	for _, f := range filters {
		part, err := t.predicate(f)
		if err != nil {
			return "", err
		}
		if part != "" {
			parts = append(parts, part)
		}
	}
	if len(parts) == 0 {
		return "TRUE", nil
	}
	return strings.Join(parts, connective), nil
}

// Entered returns the date column that the filters' time window is on, if any.
func Entered(filters []journey.Filter) string {
	for _, f := range filters {
		if f.Op.HasWindow() && f.Field != EnteredSegment {
			return f.Field
		}
	}
	return ""
}

func (t Fields) predicate(f journey.Filter) (string, error) {
	switch {
	case slices.ContainsFunc(f.AnyOf, func(f journey.Filter) bool { return f.Op.HasWindow() }):
		return "", i18n.M("uma janela de tempo não pode ficar dentro de any_of", "a time window cannot stand inside any_of")
	case len(f.AnyOf) > 0:
		either, err := t.join(f.AnyOf, " OR ")
		return "(" + either + ")", err
	case f.Window != "" || f.ChecksPurchase:
		return "", i18n.M("o filtro em %q só pode ter field, op e value", "the filter on %q may have only field, op and value", f.Field)
	case f.Field == EnteredSegment && f.Op.HasWindow():
		return "", nil
	case f.Field == EnteredSegment:
		return "", i18n.M("%s só vale com uma janela, como within_days", "%s is valid only with a window, such as within_days", f.Field)
	}
	column, err := t.column(f.Field)
	switch {
	case err != nil:
		return "", err
	case !f.Op.HasWindow():
		return t.compare(column, f)
	case column.Kind != warehouse.Date:
		return "", i18n.M("%q não é uma data; ponha a janela em uma data ou em %s", "%q is not a date; put the window on a date or on %s", f.Field, EnteredSegment)
	}
	return "", nil
}

func (t Fields) column(name string) (warehouse.Column, error) {
	var names []string
	for _, column := range t.columns {
		if column.Name == name {
			return column, nil
		}
		names = append(names, column.Name)
	}
	if near, ok := suggest.Nearest(name, names); ok {
		return warehouse.Column{}, i18n.M("o campo %q não existe nos dados; quis dizer %q?", "the data has no field %q; did you mean %q?", name, near)
	}
	return warehouse.Column{}, i18n.M("o campo %q não existe nos dados", "the data has no field %q", name)
}

func (t Fields) compare(column warehouse.Column, f journey.Filter) (string, error) {
	name := warehouse.Ident(column.Name)
	switch {
	case f.Op == journey.Exists:
		return name + " IS NOT NULL", nil
	case f.Op == journey.NotExists:
		return name + " IS NULL", nil
	case len(f.Values) == 0 || len(f.Values) > 1 && !f.Op.TakesList():
		return "", i18n.M("o filtro em %q precisa de um valor; para vários, use in", "the filter on %q needs one value; for several, use in", f.Field)
	}
	kind := column.Kind
	if f.Op == journey.MoreThanDays {
		kind = warehouse.Number
	}
	values := make([]string, len(f.Values))
	for i, value := range f.Values {
		var ok bool
		if values[i], ok = literal(kind, value); !ok {
			return "", i18n.M("%q não é um valor possível para %q", "%q is not a possible value of %q", value, f.Field)
		}
	}
	if column.Kind == warehouse.Date {
		name += "::DATE"
	}
	switch {
	case f.Op == journey.Equals || f.Op == journey.NotEquals || comparisons[f.Op] != "" && column.Kind != warehouse.Text:
		return name + " " + comparisons[f.Op] + " " + values[0], nil
	case f.Op == journey.In:
		return name + " IN (" + strings.Join(values, ", ") + ")", nil
	case f.Op == journey.NotIn:
		return name + " NOT IN (" + strings.Join(values, ", ") + ")", nil
	case f.Op == journey.Contains && column.Kind == warehouse.Text:
		return "contains(" + name + ", " + values[0] + ")", nil
	case f.Op == journey.MoreThanDays && column.Kind == warehouse.Number:
		return name + " > " + values[0], nil
	case f.Op == journey.MoreThanDays && column.Kind == warehouse.Date:
		return t.lastDate(name) + " - " + name + " > " + values[0], nil
	}
	return "", i18n.M("o operador %q não se aplica a %q", "the operator %q does not apply to %q", string(f.Op), f.Field)
}

// lastDate is the data's own today: its last date, or the column's if that is later.
func (t Fields) lastDate(column string) string {
	latest := "(SELECT max(" + column + ") FROM " + warehouse.BaseTable + ")"
	if t.asOf.IsZero() {
		return latest
	}
	return "greatest(DATE '" + t.asOf.Format(time.DateOnly) + "', " + latest + ")"
}

var truth = map[string]string{"true": "true", "yes": "true", "sim": "true", "1": "true", "false": "false", "no": "false", "nao": "false", "0": "false"}

func literal(kind warehouse.Kind, value string) (string, bool) {
	switch kind {
	case warehouse.Number:
		x, err := strconv.ParseFloat(value, 64)
		text := strconv.FormatFloat(x, 'f', -1, 64)
		if len(text) > 15 && x != math.Trunc(x) { // DuckDB would read it as a DECIMAL, and could round it to the next DOUBLE
			text = strconv.FormatFloat(x, 'e', -1, 64)
		}
		return text, err == nil && !math.IsNaN(x) && !math.IsInf(x, 0)
	case warehouse.Date:
		_, err := time.Parse(time.DateOnly, value)
		return "DATE " + warehouse.Literal(value), err == nil
	case warehouse.Boolean:
		word, ok := truth[textfile.Fold(value)]
		return word, ok
	default:
		return warehouse.Literal(value), true
	}
}
