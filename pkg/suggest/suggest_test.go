package suggest_test

import (
	"testing"

	"example.com/lifecycle/pkg/suggest"
)

func TestHint(t *testing.T) {
	known := []string{"id", "status", "holdout", "success_metric"}
	for typed, want := range map[string]string{
		"stauts":    `; did you mean "status"?`,
		"HÓLDOUT":   `; did you mean "holdout"?`,
		"success":   `; did you mean "success_metric"?`,
		"to":        "; use one of: id, status, holdout, success_metric",
		"unrelated": "; use one of: id, status, holdout, success_metric",
	} {
		if got := suggest.Hint(typed, known); got != want {
			t.Errorf("Hint(%q) = %q, want %q", typed, got, want)
		}
	}
}

func TestASwapIsNearerThanTwoEdits(t *testing.T) {
	if got, _ := suggest.Nearest("nmae", []string{"max", "name"}); got != "name" {
		t.Error(got)
	}
}
