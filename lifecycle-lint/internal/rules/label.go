package rules

import (
	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// label names a step in running text.
func label(step *journey.Step) string { return "`" + step.Label() + "`" }

// labels names the first few steps, and counts the rest.
func labels(steps []*journey.Step) i18n.Message {
	names := make([]string, len(steps))
	for i, step := range steps {
		names[i] = step.Label()
	}
	return phrase.Some(names, len(names))
}
