package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"runtime"
	"strings"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/roles"
	"example.com/lifecycle/segment-brief/internal/source"
)

// activity is the events or orders reduced to one row a customer, with at least the columns
// id, frequency, first_day, last_day and monetary. Days are numbered as by Dialect.DayNumber.
type activity struct {
	*source.Table
	firstDay, lastDay int
}

// reduce groups "FROM from", which has the columns of activityRows, by customer, where the rows
// are. Only the result, with any further aggregates, comes to this machine.
func (w *Warehouse) reduce(ctx context.Context, from string, more ...string) (*activity, error) {
	table := w.roles.Activity
	monetary := "CAST(NULL AS DOUBLE)"
	if w.roles.Amount != nil {
		monetary = "sum(amount)"
	}
	reduced, err := w.byCustomer(ctx, from, append([]string{"count(*) AS frequency", "min(day) AS first_day", "max(day) AS last_day", monetary + " AS monetary"}, more...))
	if err != nil {
		return nil, err
	}
	if reduced.Rows == 0 {
		return nil, fmt.Errorf("%s has no row that counts as activity", table.Origin)
	}
	a, used := &activity{Table: reduced}, 0
	if err := w.db.Row(ctx, "SELECT sum(frequency)::BIGINT, min(first_day), max(last_day) FROM "+a.From, &used, &a.firstDay, &a.lastDay); err != nil {
		return nil, err
	}
	if unused := rows(table.Rows - w.ignoredRows - used); table.Rows-w.ignoredRows > used && w.config.Churn.AsOf.IsZero() {
		w.note(i18n.M("%s: fora da conta: %s sem cliente ou sem data", "%s: left out: %s with no customer or no date", table.Name, unused))
	} else if table.Rows-w.ignoredRows > used {
		w.note(i18n.M("%s: fora da conta: %s após as_of, sem cliente ou sem data", "%s: left out: %s after as_of, or with no customer or no date", table.Name, unused))
	}
	a.lastDay = w.lastDay(a.lastDay)
	if err := w.checkEnds(ctx, a); err != nil {
		return nil, err
	}
	w.activity = a
	return a, nil
}

// byCustomer groups "FROM from" by id on the engine that has the activity, and keeps the result here.
func (w *Warehouse) byCustomer(ctx context.Context, from string, aggregates []string) (*source.Table, error) {
	table := w.roles.Activity
	defer w.loader.Progress(i18n.M("resumindo %s (%s)", "reducing %s (%s)", table.Name, rows(table.Rows)))()
	// Whole-number ids that span fewer than 2^n values are grouped in an array, three times as fast as
	// by hashing. Each thread fills an array of its own, so their size and their number are capped.
	// The filters keep most rows, and cost more inside the scan than after it.
	n := min(max(bits.Len(uint(table.Rows/8)), 12), 21)
	err := w.db.Run(ctx, fmt.Sprint("SET perfect_ht_threshold = ", n), fmt.Sprint("SET threads = ", min(runtime.GOMAXPROCS(0), 4)),
		"SET disabled_optimizers = 'filter_pushdown,join_filter_pushdown'")
	if err != nil {
		return nil, err
	}
	reduced, err := w.loader.Keep(ctx, table.Origin, table.DB, "SELECT id, "+strings.Join(aggregates, ", ")+" FROM "+from+" GROUP BY id")
	return reduced, cmp.Or(err, w.db.Run(ctx, "RESET perfect_ht_threshold", "RESET threads", "RESET disabled_optimizers"))
}

// lastDay returns the data's last day: the config's, or else that of the last row.
func (w *Warehouse) lastDay(ofLastRow int) int {
	if asOf := w.config.Churn.AsOf; !asOf.IsZero() {
		return engine.DayOf(asOf)
	}
	return ofLastRow
}

// strayDays is how far a first or last date may stand from all the others before it is taken for a slip.
const strayDays = 180

// checkEnds looks for mistyped years at the ends of the data. A stray first date is passed over.
// A stray last one is refused: it would make everyone old enough to judge, and gone.
func (w *Warehouse) checkEnds(ctx context.Context, a *activity) error {
	if a.Rows < 30 {
		return nil
	}
	var usualFirst, usualLast int
	query := fmt.Sprintf("SELECT min(first_day, %[1]d)[%[1]d], max(last_day, %[1]d)[%[1]d] FROM %s", 2+a.Rows/1000, a.From)
	if err := w.db.Row(ctx, query, &usualFirst, &usualLast); err != nil {
		return err
	}
	if usualFirst-a.firstDay > 4*strayDays { // a young company's first customers do trickle in
		a.firstDay = usualFirst
	}
	if a.lastDay-usualLast <= strayDays || !w.config.Churn.AsOf.IsZero() {
		return nil
	}
	return fmt.Errorf("%s: %s runs to %s, but nearly every customer's rows end by %s; mend those dates, or give the data's last day as churn.as_of in segment-brief.yaml",
		a.Origin, w.roles.Time.Name, dateText(a.lastDay), dateText(usualLast))
}

// joinPeople returns the customers, as c, with their activity, as a. It says how many of either
// have no match, and refuses ids that mostly do not.
func (b *builder) joinPeople(ctx context.Context, a *activity) (string, error) {
	r := b.roles
	key := strings.Replace(roles.JoinKey(r.ID, r.Customer), r.ID.SQL(), "c."+r.ID.SQL(), 1)
	var active, strangers, nameless int
	query := fmt.Sprintf("SELECT (SELECT count(*) FROM %[1]s), (SELECT count(*) FROM %[1]s AS a ANTI JOIN %[2]s AS c ON a.id = %[3]s), (SELECT count(*) FROM %[2]s AS c WHERE %[3]s IS NULL)",
		a.From, b.people.From, key)
	if err := b.db.Row(ctx, query, &active, &strangers, &nameless); err != nil {
		return "", err
	}
	if matched := active - strangers; 2*matched < min(active, b.people.Rows) {
		return "", fmt.Errorf("only %d of the %d values of %s in %s are found in %s of %s; the two must hold the same ids",
			matched, active, r.Customer.Name, r.Activity.Origin, r.ID.Name, r.Customers.Origin)
	}
	if strangers > 0 {
		b.note(i18n.M("fora da conta: %s de %s sem registro em %s", "left out: %s of %s that %s does not list", people(strangers), r.Activity.Name, r.Customers.Name))
	}
	if nameless > 0 {
		b.note(i18n.M("%s: fora da conta: %s sem %s", "%s: left out: %s with no %s", r.Customers.Name, rows(nameless), r.ID.Name))
	}
	return fmt.Sprintf("(SELECT * FROM %s AS c WHERE %s IS NOT NULL) AS c LEFT JOIN %s AS a ON a.id = %[2]s", b.people.From, key, a.From), nil
}

// everyone returns what to select both tables from: the customers with their activity, or the activity alone.
func (b *builder) everyone(ctx context.Context, a *activity) (string, error) {
	b.c.AsOf = engine.Day(a.lastDay)
	if b.people != nil {
		return b.joinPeople(ctx, a)
	}
	b.c.ID = b.add(b.roles.Customer.Name, "a.id")
	b.leaveOut(b.c.ID, whyID)
	return a.From + " AS a", nil
}

func asDate(day string) string {
	return "DATE '1970-01-01' + CAST(" + day + " AS INTEGER)"
}
