package lint_test

import (
	"errors"
	"testing"

	"example.com/lifecycle/lifecycle-lint/internal/rules"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/yamldoc"
)

// FuzzJourney starts from the rules' own examples. Any text is either refused
// with a position, or audited to the end.
func FuzzJourney(f *testing.F) {
	for _, rule := range rules.All {
		f.Add(rule.Bad)
		f.Add(rule.Good)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, err := lint.Parse("f.yaml", []byte(text))
		if err != nil {
			if _, ok := errors.AsType[*yamldoc.Error](err); !ok {
				t.Fatalf("an error with no position: %v", err)
			}
			return
		}
		for _, found := range lint.Audit(file.Journeys, lint.DefaultConfig()) {
			if record := found.Record(i18n.EN); record.Line < 1 || record.Detail == "" {
				t.Fatalf("incomplete finding: %+v", record)
			}
		}
	})
}
