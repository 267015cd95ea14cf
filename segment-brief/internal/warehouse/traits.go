package warehouse

import (
	"context"
	"fmt"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/segment-brief/internal/header"
	"example.com/lifecycle/segment-brief/internal/source"
)

// traits returns the categories of an order or an event, such as its channel. Those of a
// customer's first one are features.
func (b *builder) traits() (traits []*source.Column) {
	const maxTraits, maxValues = 8, 100
	seen := map[string]bool{"": true, "day": true}
	for _, column := range b.roles.Activity.Columns {
		distinct := column.Distinct()
		if column.Kind == Text && column != b.roles.Name && !b.privacy.hidden[column] && column.Doubt.IsZero() && !seen[header.Slug(column.Name)] &&
			distinct > 1 && distinct <= min(maxValues, len(column.Sample)/4) && b.whyNot(column).IsZero() {
			traits, seen[header.Slug(column.Name)] = append(traits, column), true
		}
	}
	return traits[:min(len(traits), maxTraits)]
}

// firstTraits returns the cells to add to activityRows, and the aggregates that take each from a
// customer's first day among some rows. A blank is kept as empty text, or min_by would look past it, to a later day.
func firstTraits(traits []*source.Column, among string) (cells, aggregates []string) {
	for i, trait := range traits {
		cells = append(cells, fmt.Sprintf("coalesce(%s, '') AS trait_%d", trait.SQL(), i))
		aggregates = append(aggregates, fmt.Sprintf("nullif(min_by(trait_%[1]d, ROW(day, trait_%[1]d = '', trait_%[1]d)) FILTER (WHERE %s), '') AS %s", i, among, Ident(firstOf(trait))))
	}
	return cells, aggregates
}

func firstOf(trait *source.Column) string {
	return "first_" + header.Slug(trait.Name)
}

// addTraits makes features of what firstTraits put in a table, which the builder's queries call alias.
func (b *builder) addTraits(ctx context.Context, traits []*source.Column, table *source.Table, alias string, ofWhat i18n.Message) error {
	for _, trait := range traits {
		column, err := table.Column(firstOf(trait))
		if err != nil {
			return err
		}
		feature := Feature{Name: b.add(column.Name, alias+"."+column.SQL()), Kind: Text, Label: i18n.M("%s %s", "%s %s", trait.Name, ofWhat)}
		if err := b.addFeature(ctx, feature, table, column); err != nil {
			return err
		}
	}
	return nil
}
