package experiment

import (
	"context"
	"errors"

	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/segment-brief/internal/cohort"
)

// AudienceOf returns the predicate that selects a journey's people for an export.
func AudienceOf(ctx context.Context, base *cohort.Base, j *journey.Journey) (where string, err error) {
	if !base.HasID {
		return "", errors.New("the data has no id column, so an export could not say who is in each arm; name one as customers.id in segment-brief.yaml")
	}
	if err := base.CheckOutcome(); err != nil {
		return "", err
	}
	if where, err = base.Where(j.Audience.Filters); err != nil {
		return "", err
	}
	audience, err := base.Reach(ctx, where, "")
	if err == nil && audience.People == 0 {
		return "", errors.New("nobody within reach meets " + where + "; check that the values are spelt as in the data")
	}
	return where, err
}
