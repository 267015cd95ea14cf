package warehouse

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/roles"
	"example.com/lifecycle/segment-brief/internal/source"
)

var (
	whyID        = i18n.M("identificador", "an identifier")
	whyPersonal  = i18n.M("dado pessoal", "personal")
	whyDate      = i18n.M("data", "a date")
	whyEmpty     = i18n.M("vazia", "empty")
	whyAsked     = i18n.M("em leave_out", "listed in leave_out")
	whyRevealing = i18n.M("entrega o desfecho", "gives the outcome away")
	whyLater     = i18n.M("muda depois do período observado", "changes after the days observed")
	whyUnread    = i18n.M("tem valores que não puderam ser lidos", "has values that could not be read")
)

// loadPeople brings the customers to this machine, each once, and adds their own columns.
func (b *builder) loadPeople(ctx context.Context) (err error) {
	table := b.roles.Customers
	if table == nil {
		return nil
	}
	if table.Rows == 0 {
		return fmt.Errorf("%s has no rows", table.Origin)
	}
	shown := slices.DeleteFunc(slices.Clone(table.Columns), func(c *source.Column) bool { return b.privacy.hidden[c] && !b.isID(c) })
	cells := make([]string, len(shown))
	for i, column := range shown {
		cells[i] = column.SQL()
	}
	if b.people = table; table.DB != b.db {
		if b.people, err = b.loader.Keep(ctx, table.Origin, table.DB, "SELECT "+strings.Join(cells, ", ")+" FROM "+table.From); err != nil {
			return err
		}
	}
	for _, column := range table.Columns {
		if err := b.addOwn(ctx, column); err != nil {
			return err
		}
	}
	return b.dropRepeats(ctx, strings.Join(cells, ", "))
}

// addOwn adds one of the customers' own columns, as a feature unless there is a reason not to.
func (b *builder) addOwn(ctx context.Context, column *source.Column) error {
	r := b.roles
	if b.privacy.hidden[column] && column != r.ID {
		b.leaveOut(column.Name, whyPersonal)
		return nil
	}
	if column == r.Outcome {
		return nil
	}
	b.add(column.Name, "c."+column.SQL())
	switch {
	case column == r.ID:
		b.c.ID = column.Name
	case column == r.Signup && column.Kind == Date:
		b.c.Signup = column.Name
	case column == r.Value:
		if err := roles.Need(r.Customers, column, Number); err != nil {
			return err
		}
		b.c.Value, b.c.ValueMeaning = column.Name, i18n.Verbatim(column.Name)
	}
	if why := b.whyNot(column); !why.IsZero() {
		b.leaveOut(column.Name, why)
		return nil
	}
	if b.skips(column) {
		return nil
	}
	local, err := b.people.Column(column.Name)
	if err != nil {
		return err
	}
	return b.addFeature(ctx, Feature{Name: column.Name, Kind: column.Kind, Label: i18n.Verbatim(column.Name)}, b.people, local)
}

// addFeature lists a feature whose values are a local column's.
func (b *builder) addFeature(ctx context.Context, feature Feature, table *source.Table, column *source.Column) error {
	if err := b.loader.MergeSpellings(ctx, table, column); err != nil {
		return err
	}
	if column.Kind == Text && len(column.Levels) == 0 {
		why := whyID
		if len(column.Sample) == 0 {
			why = whyEmpty
		}
		b.leaveOut(feature.Name, why)
		return nil
	}
	for _, level := range column.Levels {
		b.c.levels[feature.Name] = append(b.c.levels[feature.Name], level.Value)
	}
	b.c.Features = append(b.c.Features, feature)
	return nil
}

// whyNot returns the reason why no cohort may use a column, if there is one.
func (b *builder) whyNot(column *source.Column) i18n.Message {
	kept := lists(b.config.Keep, column)
	switch {
	case lists(b.config.LeaveOut, column):
		return whyAsked
	case b.isID(column):
		return whyID
	case !kept && roles.Revealing.In(column.Name):
		return whyRevealing
	case column.Kind == Date || column.Resembles == Date:
		return whyDate
	case column.Ambiguous || column.Resembles == Number && column.Distinct() > 20:
		return whyUnread
	case !kept && isIdentifier(column):
		return whyID
	case !kept && b.c.Shape != OneTable && roles.Later.In(column.Name) && !header.Vocabulary("marital civil").In(column.Name):
		return whyLater
	}
	return i18n.Message{}
}

// isIdentifier reports whether a column names each row: unique text, or numbers that count the rows.
func isIdentifier(column *source.Column) bool {
	if len(column.Sample) < 20 || !column.Unique() {
		return false
	}
	if column.Type != engine.TypeWhole {
		return column.Kind == Text
	}
	first, _ := strconv.Atoi(column.Sample[0])
	last, _ := strconv.Atoi(column.Sample[len(column.Sample)-1])
	return header.ID.In(column.Name) || last-first == len(column.Sample)-1
}

// dropRepeats leaves each customer once. Rows that share an id and disagree cannot be chosen between.
func (b *builder) dropRepeats(ctx context.Context, cells string) error {
	id := b.roles.ID
	if id == nil {
		return nil
	}
	key := roles.JoinKey(id, b.roles.Customer)
	repeats := func() (n int, err error) {
		err = b.db.Row(ctx, fmt.Sprintf("SELECT count(%[1]s) - count(DISTINCT hash(%[1]s)) FILTER (%[1]s IS NOT NULL) FROM %s", key, b.people.From), &n)
		return n, err
	}
	before, err := repeats()
	if before == 0 || err != nil {
		return err
	}
	origin := b.people.Origin
	query := fmt.Sprintf("SELECT DISTINCT %[1]s FROM %[2]s WHERE %[3]s IS NOT NULL UNION ALL SELECT %[1]s FROM %[2]s WHERE %[3]s IS NULL", cells, b.people.From, key)
	if b.people, err = b.loader.Keep(ctx, origin, b.db, query); err != nil {
		return err
	}
	examples, err := b.db.Strings(ctx, fmt.Sprintf("SELECT %s FROM %s WHERE %s IS NOT NULL GROUP BY %[3]s HAVING count(*) > 1 ORDER BY 1 LIMIT 1",
		engine.AsText(b.shownID(engine.DuckDB, key)), b.people.From, key))
	if len(examples) > 0 {
		return fmt.Errorf("%s should have one row a customer, but rows that differ share the %s %s; keep one row for each, or name the right id in segment-brief.yaml",
			origin, id.Name, examples[0])
	}
	b.note(i18n.M("%s: fora da conta: %s em duplicata", "%s: left out: %s in duplicate", b.roles.Customers.Name, rows(before)))
	return err
}
