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
	c.FeatureDays, c.FromDay, c.WindowDays = churn.FeatureDays, churn.FromDay, churn.ToDay
	c.Definition = i18n.M("churn: nenhuma atividade do dia %d ao dia %d após o cadastro; atributos só dos primeiros %d dias",
		"churn: no activity from day %d to day %d after sign-up; features from the first %d days only", churn.FromDay, churn.ToDay, churn.FeatureDays)
	all, err := b.activityRows(ctx)
	if err != nil {
		return "", "", err
	}
	a, err := b.reduce(ctx, all)
	if err != nil {
		return "", "", err
	}
	from, err := b.everyone(ctx, a)
	if err != nil {
		return "", "", err
	}
	events, err := b.countedEvents(ctx)
	if err != nil {
		return "", "", err
	}
	var traits []*source.Column
	if b.people == nil { // then only the events can say who someone is
		traits = b.traits()
	}
	windows, err := b.reduceWindows(ctx, churn, events, traits)
	if err != nil {
		return "", "", err
	}
	if err := b.addTraits(ctx, traits, windows, "w", i18n.M("do primeiro evento", "of the first event")); err != nil {
		return "", "", err
	}
	if err := b.storeEveryone(ctx, from+" LEFT JOIN "+windows.From+" AS w ON w.id = a.id", churn, events); err != nil {
		return "", "", err
	}
	everyone := "SELECT * FROM " + everyoneTable + " WHERE " + Ident(c.Outcome)
	return everyone + " IS NOT NULL", everyone + " IS NOT TRUE", b.tally(ctx, everyoneTable)
}

const everyoneTable = source.Schema + ".__everyone"

// storeEveryone fills everyoneTable from the customers, their activity and, as w, their windows.
func (b *builder) storeEveryone(ctx context.Context, from string, churn config.Churn, events []source.Level) error {
	c, a, signup := b.c, b.activity, "a.first_day"
	if b.roles.Signup != nil {
		signup = b.db.DayNumber("c." + b.roles.Signup.SQL())
	} else {
		c.Signup = b.add("first_seen", asDate(signup))
		b.leaveOut(c.Signup, whyDate)
		b.note(i18n.M("sem data de cadastro: o dia 0 é o do primeiro evento", "no sign-up date: day 0 is the day of the first event"))
	}
	// Those who signed up before the events begin would all look idle in their first days.
	seen := fmt.Sprintf("%s > %d", signup, a.firstDay-churn.FeatureDays)
	judged, stayed := fmt.Sprintf("%s <= %d", signup, a.lastDay-churn.ToDay), fmt.Sprintf("coalesce(w.last_age, 0) >= %d", churn.FromDay)
	if err := b.noteUnseen(ctx, signup, seen); err != nil {
		return err
	}
	later := aftermath{from: from + " WHERE " + seen, judged: judged, stayed: stayed, joined: signup,
		measures: []string{"a.frequency - coalesce(w.early_rows, 0)", "a.last_day - " + signup, "coalesce(a.last_day, " + signup + ")"}}
	if err := b.leaveOutEchoes(ctx, later); err != nil {
		return err
	}
	b.addFirstDays(churn.FeatureDays, events, fmt.Sprintf("%s <= %d", signup, a.lastDay-churn.FeatureDays+1))
	if b.roles.Amount != nil && c.Value == "" {
		c.Value, c.ValueMeaning = b.add("total_amount", "coalesce(round(a.monetary, 6), 0)"), i18n.M("soma de %s", "sum of %s", b.roles.Amount.Name)
		b.leaveOut(c.Value, whyLater)
	}
	c.clock = b.add("last_active_day", "greatest(a.last_day - "+signup+", -1)")
	b.leaveOut(c.clock, whyRevealing)
	c.Outcome = b.add("churned", "CASE WHEN "+judged+" THEN NOT "+stayed+" END")
	return b.db.Run(ctx, "CREATE OR REPLACE TABLE "+everyoneTable+" AS "+b.selectFrom(from+" WHERE "+seen))
}

// countedEvents returns the names that get a feature each.
func (b *builder) countedEvents(ctx context.Context) ([]source.Level, error) {
	names, err := b.names(ctx)
	names = slices.DeleteFunc(slices.Clone(names), func(name source.Level) bool { return b.isIgnored(name) || roles.Revealing.In(name.Value) })
	if len(names) > maxEventFeatures {
		b.note(i18n.M("só os %d eventos mais comuns, de %d, têm contagem própria", "only the %d commonest of %d event names have a count of their own", maxEventFeatures, len(names)))
	}
	return names[:min(len(names), maxEventFeatures)], err
}

// reduceWindows looks only at the first days and the churn window. For each customer it gives
// early_rows, early_days, early_amount, early_N for each event, and last_age, the last day seen.
func (b *builder) reduceWindows(ctx context.Context, churn config.Churn, events []source.Level, traits []*source.Column) (*source.Table, error) {
	r := b.roles
	cells, aggregates := firstTraits(traits, "code >= 0")
	activityRows, err := b.activityRows(ctx, cells...)
	if err != nil {
		return nil, err
	}
	signups, err := b.signups(activityRows)
	if err != nil {
		return nil, err
	}
	code := "CASE WHEN age >= " + fmt.Sprint(churn.FeatureDays) + " THEN NULL"
	aggregates = append(aggregates, "max(age) AS last_age", "count(code) AS early_rows", r.Activity.DB.CountSmall("CASE WHEN code >= 0 THEN age END")+" AS early_days")
	for i, event := range events {
		code += fmt.Sprintf(" WHEN name IN (%s) THEN %d", engine.Literals(event.Spellings), i)
		aggregates = append(aggregates, fmt.Sprintf("count(CASE WHEN code = %d THEN 1 END) AS early_%[1]d", i))
	}
	if r.Amount != nil {
		aggregates = append(aggregates, "sum(CASE WHEN code >= 0 THEN amount END) AS early_amount")
	}
	// code numbers an early event's name, and is NULL on the later ones.
	return b.byCustomer(ctx, fmt.Sprintf(`(SELECT *, %s ELSE %d END AS code
		FROM (SELECT e.*, e.day - s.day AS age FROM %s AS e JOIN %s AS s ON e.id = s.id)
		WHERE age BETWEEN 0 AND %d OR age BETWEEN %d AND %d)`,
		code, len(events), activityRows, signups, churn.FeatureDays-1, churn.FromDay, churn.ToDay), aggregates)
}

// signups returns each customer's id and day 0, on the engine that has the events.
func (b *builder) signups(activityRows string) (string, error) {
	r := b.roles
	if r.Signup == nil && r.Activity.DB == b.db {
		return "(SELECT id, first_day AS day FROM " + b.activity.From + ")", nil
	}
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
		add(cmp.Or(header.Slug(event.Value), "event"), fmt.Sprint("w.early_", i), i18n.Verbatim(event.Value), event.Value)
	}
	if len(events) != 1 {
		add("events", "w.early_rows", i18n.M("eventos", "events"), "")
	}
	add("active_days", "CAST(w.early_days AS BIGINT)", i18n.M("dias ativos", "active days"), "")
	if b.roles.Amount != nil {
		add("amount", "round(w.early_amount, 6)", i18n.Verbatim(b.roles.Amount.Name), "")
	}
}

// noteUnseen counts the customers whose first days the events do not cover.
func (b *builder) noteUnseen(ctx context.Context, signup, seen string) error {
	if b.roles.Signup == nil {
		return nil
	}
	var undated, tooOld int
	query := fmt.Sprintf("SELECT count(*) FILTER (%s IS NULL), count(*) FILTER (NOT (%s)) FROM %s AS c", signup, seen, b.people.From)
	if err := b.db.Row(ctx, query, &undated, &tooOld); err != nil {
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
