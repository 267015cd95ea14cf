package warehouse

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/config"
	"example.com/lifecycle/segment-brief/internal/engine"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/roles"
	"example.com/lifecycle/segment-brief/internal/source"
)

// maxEventFeatures is how many of the commonest event names get a count of their own.
const maxEventFeatures = 20

// fromEvents builds the tables from what each customer did: features from the first days after
// sign-up, and the outcome from a later window.
func (b *builder) fromEvents(ctx context.Context) (base, audience string, err error) {
	c, churn := b.c, b.config.Churn.WithDefaults()
	c.FromDay, c.WindowDays = churn.FromDay, churn.ToDay
	c.Definition = i18n.M("churn: nenhuma atividade do dia %d ao dia %d após o cadastro; atributos só dos primeiros %d dias",
		"churn: no activity from day %d to day %d after sign-up; features from the first %d days only", churn.FromDay, churn.ToDay, churn.FeatureDays)
	events, err := b.countedEvents(ctx)
	if err != nil {
		return "", "", err
	}
	a, err := b.reduceEvents(ctx, churn, events)
	if err != nil {
		return "", "", err
	}
	from, err := b.everyone(ctx, a)
	if err != nil {
		return "", "", err
	}
	signup := "a.first_day"
	if b.roles.Signup != nil {
		signup = b.db.DayNumber("c." + b.roles.Signup.SQL())
	} else {
		c.Signup = b.add("first_seen", asDate(signup))
		b.leaveOut(c.Signup, whyDate)
		b.note(i18n.M("sem data de cadastro: o dia 0 é o do primeiro evento", "no sign-up date: day 0 is the day of the first event"))
	}
	// Those who signed up before the events begin would all look idle in their first days.
	seen := fmt.Sprintf("%s > %d", signup, a.firstDay-churn.FeatureDays)
	judged := fmt.Sprintf("%s AND %s <= %d", seen, signup, a.lastDay-churn.ToDay)
	b.addFirstDays(churn.FeatureDays, events, fmt.Sprintf("%s AND %s <= %d", seen, signup, a.lastDay-churn.FeatureDays+1))
	if b.roles.Amount != nil && c.Value == "" {
		c.Value, c.ValueMeaning = b.add("total_amount", "coalesce(round(a.monetary, 6), 0)"), i18n.M("soma de %s", "sum of %s", b.roles.Amount.Name)
		b.leaveOut(c.Value, whyLater)
	}
	c.clock = b.add("last_active_day", "coalesce(a.last_active_day, -1)")
	b.leaveOut(c.clock, whyRevealing)
	c.Outcome = b.add("churned", fmt.Sprintf("CASE WHEN %s THEN coalesce(a.last_active_day, -1) < %d END", judged, churn.FromDay))

	if err := b.countUnjudged(ctx, from, signup, seen, judged); err != nil {
		return "", "", err
	}
	if err := b.leaveOutEchoes(ctx, from+" WHERE "+judged, "coalesce(a.frequency - a.early_rows, 0)", "coalesce(a.last_day - "+signup+", 0)", "coalesce(a.last_day, "+signup+")"); err != nil {
		return "", "", err
	}
	if err := b.db.Store(ctx, source.Schema, "__everyone", b.db, b.selectFrom(from+" WHERE "+seen)); err != nil {
		return "", "", err
	}
	everyone := "SELECT * FROM " + source.Schema + ".__everyone WHERE " + Ident(c.Outcome)
	return everyone + " IS NOT NULL", everyone + " IS NOT TRUE", nil
}

// countedEvents returns the names that get a feature each.
func (b *builder) countedEvents(ctx context.Context) ([]source.Level, error) {
	if _, err := b.activityRows(ctx); err != nil { // settles which names are not activity
		return nil, err
	}
	names, err := b.names(ctx)
	names = slices.DeleteFunc(slices.Clone(names), func(name source.Level) bool { return b.isIgnored(name) || roles.Revealing.In(name.Value) })
	if len(names) > maxEventFeatures {
		b.note(i18n.M("só os %d eventos mais comuns, de %d, têm contagem própria", "only the %d commonest of %d event names have a count of their own", maxEventFeatures, len(names)))
	}
	return names[:min(len(names), maxEventFeatures)], err
}

// reduceEvents adds early_rows, early_days, early_amount, early_N for each event, and last_active_day.
func (b *builder) reduceEvents(ctx context.Context, churn config.Churn, events []source.Level) (*activity, error) {
	r := b.roles
	var name []string
	if len(events) > 0 {
		name = []string{r.Name.SQL() + " AS name"}
	}
	activityRows, err := b.activityRows(ctx, name...)
	if err != nil {
		return nil, err
	}
	signups, err := b.signups(activityRows)
	if err != nil {
		return nil, err
	}
	from := fmt.Sprintf("(SELECT e.*, e.day - s.day AS age FROM %s AS e LEFT JOIN %s AS s ON e.id = s.id)", activityRows, signups)
	early := fmt.Sprintf("age BETWEEN 0 AND %d", churn.FeatureDays-1)
	aggregates := []string{
		fmt.Sprintf("max(CASE WHEN age BETWEEN 0 AND %d THEN age END) AS last_active_day", churn.ToDay),
		fmt.Sprintf("count(CASE WHEN %s THEN 1 END) AS early_rows", early),
		r.Activity.DB.CountSmall(fmt.Sprintf("CASE WHEN %s THEN age END", early)) + " AS early_days",
		fmt.Sprintf("sum(CASE WHEN %s THEN amount END) AS early_amount", early),
	}
	for i, event := range events {
		aggregates = append(aggregates, fmt.Sprintf("count(CASE WHEN %s AND name IN (%s) THEN 1 END) AS early_%d", early, engine.Literals(event.Spellings), i))
	}
	return b.reduce(ctx, from, aggregates...)
}

// signups returns each customer's id and day 0, on the engine that has the events.
func (b *builder) signups(activityRows string) (string, error) {
	r := b.roles
	if r.Signup == nil {
		return "(SELECT id, min(day) AS day FROM " + activityRows + " GROUP BY id)", nil
	}
	if err := roles.Need(r.Customers, r.Signup, Date); err != nil {
		return "", err
	}
	key, day := roles.JoinKey(r.ID, r.Customer), r.Activity.DB.DayNumber(r.Signup.SQL())
	switch {
	case r.Activity.DB == b.db:
		return fmt.Sprintf("(SELECT %s AS id, %s AS day FROM %s)", key, day, b.people.From), nil
	case r.Customers.DB == b.db:
		return "", fmt.Errorf("%s is on Trino, so %s must be there too", r.Activity.Name, r.Customers.Origin)
	}
	return fmt.Sprintf("(SELECT DISTINCT %s AS id, %s AS day FROM %s)", key, day, r.Customers.From), nil
}

// addFirstDays adds the features, which are blank for those whose first days are not over.
func (b *builder) addFirstDays(days int, events []source.Level, over string) {
	add := func(name, column string, what i18n.Message, event string) {
		b.derive(fmt.Sprintf("%s_d%d", name, days), fmt.Sprintf("CASE WHEN %s THEN coalesce(%s, 0) END", over, column),
			i18n.M("%s nos primeiros %d dias", "%s in the first %d days", what, days), event)
	}
	for i, event := range events {
		add(cmp.Or(header.Slug(event.Value), "event"), fmt.Sprint("a.early_", i), i18n.Verbatim(event.Value), event.Value)
	}
	if len(events) != 1 {
		add("events", "a.early_rows", i18n.M("eventos", "events"), "")
	}
	add("active_days", "CAST(a.early_days AS BIGINT)", i18n.M("dias ativos", "active days"), "")
	if b.roles.Amount != nil {
		add("amount", "round(a.early_amount, 6)", i18n.Verbatim(b.roles.Amount.Name), "")
	}
}

func (b *builder) countUnjudged(ctx context.Context, from, signup, seen, judged string) error {
	var undated, tooOld int
	query := fmt.Sprintf("SELECT count(*) FILTER (%s IS NULL), count(*) FILTER (NOT (%s)), count(*) FILTER (%[2]s AND NOT (%s)) FROM %s", signup, seen, judged, from)
	if err := b.db.Row(ctx, query, &undated, &tooOld, &b.c.TooNew); err != nil {
		return err
	}
	if undated > 0 {
		b.note(i18n.M("fora da conta: %s sem data de cadastro", "left out: %s with no sign-up date", people(undated)))
	}
	if tooOld > 0 {
		b.note(i18n.M("fora da conta: %s com cadastro anterior ao início dos eventos (%s)", "left out: %s who signed up before the events begin (%s)",
			people(tooOld), dateText(b.activity.firstDay)))
	}
	return nil
}
