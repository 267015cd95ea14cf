package warehouse

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/suggest"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/roles"
	"example.com/lifecycle/segment-brief/internal/source"
)

// fromOutcome builds the tables from a column that says who has left.
func (b *builder) fromOutcome(ctx context.Context) (base, audience string, err error) {
	r, c := b.roles, b.c
	outcome, err := b.outcomeSQL(ctx)
	if err != nil {
		return "", "", err
	}
	from := b.people.From + " AS c"
	if r.ID == nil {
		c.ID, c.HasID = b.add("row_id", "c.__row"), false
		from = "(SELECT row_number() OVER () AS __row, * FROM " + b.people.From + ") AS c"
	}
	c.Outcome = b.add(r.Outcome.Name, outcome)
	if r.Tenure != nil && r.Tenure.Kind == Number && !b.privacy.hidden[r.Tenure] {
		c.clock = r.Tenure.Name
	}
	everyone := "SELECT * FROM (" + b.selectFrom(from) + ") WHERE " + Ident(c.Outcome)
	if err := b.tally(ctx, "("+b.selectFrom(from)+")"); err != nil {
		return "", "", err
	}
	if c.TooNew > 0 {
		b.note(i18n.M("fora da conta: %s com %s em branco", "left out: %s with a blank %s", people(c.TooNew), c.Outcome))
	}
	if c.Signup != "" {
		var last *int
		if err := b.db.Row(ctx, "SELECT max("+b.db.DayNumber(Ident(c.Signup))+") FROM "+b.people.From, &last); err != nil {
			return "", "", err
		}
		if last != nil {
			c.AsOf = engine.Day(*last)
		}
	}
	return everyone + " IS NOT NULL", everyone + " IS NOT TRUE", nil
}

// maxOutcomeValues is more than any column of statuses has.
const maxOutcomeValues = 1000

// outcomeSQL returns the outcome as a boolean, NULL where the cell is blank.
func (b *builder) outcomeSQL(ctx context.Context) (string, error) {
	column, wanted := b.roles.Outcome, b.roles.OutcomeValue
	if b.privacy.hidden[column] {
		return "", fmt.Errorf("%s is personal, so it cannot be the outcome", column.Name)
	}
	values, err := b.db.Strings(ctx, fmt.Sprintf("SELECT %s FROM (SELECT DISTINCT %s FROM %s LIMIT %d) ORDER BY 1",
		engine.AsText(column.SQL()), column.SQL(), b.people.From, maxOutcomeValues+1))
	if err != nil {
		return "", err
	}
	where := b.people.Origin + ": " + column.Name
	if len(values) >= maxOutcomeValues {
		return "", fmt.Errorf("%s has too many values to be an outcome, which is yes or no", where)
	}
	var yes, no []string
	for _, value := range values {
		isYes, known := roles.YesNo(value)
		switch {
		case source.IsBlank(strings.TrimSpace(value)) && !sameValue(value, wanted):
		case wanted == "" && !known:
			return "", fmt.Errorf("%s holds %q, which is neither yes nor no; say which value counts, as in --outcome %q",
				where, b.mask(value), column.Name+"="+b.mask(value))
		case wanted == "" && isYes, wanted != "" && sameValue(value, wanted):
			yes = append(yes, value)
		default:
			no = append(no, value)
		}
	}
	if len(yes) == 0 && wanted != "" {
		return "", fmt.Errorf("%s is never %q%s", where, wanted, suggest.Hint(wanted, values))
	}
	shown := "1"
	if len(yes) > 0 {
		shown = yes[0]
	}
	b.c.Definition = i18n.M("%s = %s", "%s = %s", column.Name, shown)
	cell := "c." + column.SQL()
	if wanted != "" && len(no) == 0 { // a mark on some rows, and nothing on the others
		return cell + " IS NOT NULL", nil
	}
	return fmt.Sprintf("CASE WHEN %s THEN TRUE WHEN %s THEN FALSE END", isAmong(cell, yes), isAmong(cell, no)), nil
}

func isAmong(expr string, values []string) string {
	if len(values) == 0 {
		return "FALSE"
	}
	return expr + " IN (" + engine.Literals(values) + ")"
}

// sameValue compares a cell with what the user typed, as words, as numbers and as yes or no.
func sameValue(cell, typed string) bool {
	a, errA := strconv.ParseFloat(cell, 64)
	b, errB := strconv.ParseFloat(typed, 64)
	if errA == nil && errB == nil {
		return a == b
	}
	cellYes, cellKnown := roles.YesNo(cell)
	typedYes, typedKnown := roles.YesNo(typed)
	spelledOut := len(cell) > 1 && len(typed) > 1 // F and N may be two statuses
	return typed != "" && source.Fold(cell) == source.Fold(typed) || spelledOut && cellKnown && typedKnown && cellYes == typedYes
}
