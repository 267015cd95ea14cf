package diff_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/internal/diff"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/journey"
)

const base = `id: j
audience: {filters: [{field: plan, value: a}, {field: seen, op: within_days, value: 9}]}
steps:
  - {id: a, type: message, channel: email}
  - {id: w, type: delay, days: 7}
  - {id: l, type: loop, max_iterations: 52}
  - {id: z, type: message, channel: sms}
`

func TestCompare(t *testing.T) {
	input := func(text string) *lint.Input {
		file, err := journey.Parse("j.yaml", []byte(text))
		if err != nil {
			t.Fatal(err)
		}
		return &lint.Input{Journeys: file.Journeys}
	}
	for _, c := range []struct {
		from, to string
		want     []string
	}{
		{"id: j", "# a comment\nid: renamed\nname: New name", nil},
		{"id: z", "id: last", nil},
		{"{field: plan, value: a}, {field: seen, op: within_days, value: 9}", "{field: seen, op: within_days, value: 9}, {field: plan, op: equals, value: a}", nil},
		{"value: a", "value: b", []string{"filter `plan equals a`", "filter `plan equals b`"}},
		{"channel: sms", "channel: push", []string{
			"one more push in week 53", "one fewer SMS in week 53", "peak pressure 2 → 1.5", "push `z`: channel `SMS` → `push`",
		}},
		{"52", "53", []string{
			"one more e-mail in week 53", "one fewer SMS in week 53", "one more SMS in week 54", "length 364 days → 371 days",
			"e-mail `a`: day 0, repeating until day 357 → day 0, repeating until day 364", "SMS `z`: day 364 → day 371", "`l`: passes `52` → `53`",
		}},
		{", max_iterations: 52", "", []string{
			"one more e-mail in week 53", "one fewer SMS in week 53", "peak pressure 2 → 1", "length 364 days → endless",
			"e-mail `a`: day 0, repeating until day 357 → day 0 and every 7 days", "SMS `z`, day 364", "`l`: passes `52` → (none)",
		}},
	} {
		var got []string
		for _, j := range diff.Compare(input(base), input(strings.Replace(base, c.from, c.to, 1)), true, lint.DefaultConfig()).Journeys {
			for _, part := range j.Headline {
				got = append(got, part.Error())
			}
			for _, change := range j.Changes {
				got = append(got, change.Text.Error())
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%q → %q:\n%q, want\n%q", c.from, c.to, got, c.want)
		}
	}
}
