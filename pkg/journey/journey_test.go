package journey_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"pgregory.net/rapid"

	"example.com/lifecycle/pkg/finding"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/yamldoc"
)

var butPositions = cmp.Options{cmpopts.IgnoreTypes(finding.Position{}), cmpopts.EquateEmpty()}

func parse(t *testing.T, text string) *journey.File {
	t.Helper()
	file, err := journey.Parse("cart.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return file
}

const clean = `id: cart
status: paused
audience:
  filters:
    - {field: zip, op: in, value: ["01310100", "1.10"]}
    - {field: seen, op: within_days, value: 1.5}
  suppression: [unsubscribed, bounced]
  estimated_size: 18000
entry: {reentry: true}
holdout: 0.1
steps:
  - {id: "1", type: message, channel: email, respects_quiet_hours: false}
  - {id: b, type: message, channel: in_app, respects_quiet_hours: true}
  - {id: c, type: delay, days: 1, hours: 12}
  - {id: d, type: branch, branches: {"yes": ["1"], "no": [b], default: []}}
exit:
  - {when: timeout, after_days: 14}
`

func TestReadsWhatPeopleType(t *testing.T) {
	typed := "\ufeff" + strings.ReplaceAll(`x-message: &message {type: Message, respects_quiet_hours: yes}
status: PAUSADA
audience:
  filters:
    - {field: zip, op: IN, value: [01310100, 1.10]}
    - {field: seen, op: within_days, value: "1,5"}
  suppression: unsubscribed, bounced
  estimated_size: 18.000
entry: {reentry: "true"}
holdout: 10%
steps:
  - {<<: *message, id: 1, channel: E-mail, respects_quiet_hours: "false"}
  - {<<: *message, id: b, channel: In-App}
  -
  - {id: c, type: DELAY, days: "1,5"}
  - id: d
    type: branch
    branches:
      yes: 1
      no: [b]
      default:
exit: {when: Timeout, after_days: "14"}
`, "\n", "\r\n")
	if diff := cmp.Diff(parse(t, clean), parse(t, typed), butPositions); diff != "" {
		t.Error(diff)
	}
}

func TestSeveralJourneysInAFile(t *testing.T) {
	for _, text := range []string{"id: a\n---\n---\nid: b\n", "- id: a\n- id: b\n", "journeys: [{id: a}, {id: b}]", `[{"id": "a"}, {"id": "b"}]`} {
		if js := parse(t, text).Journeys; len(js) != 2 || js[0].ID != "a" || js[1].ID != "b" {
			t.Errorf("%q gave %d journeys", text, len(js))
		}
	}
}

func TestProblems(t *testing.T) {
	for text, want := range map[string]string{
		"holdout: 10":                                     "2:1 ambiguous",
		"holdout: 150%":                                   "2:1 out of range",
		"holdout: some":                                   "2:1 expected a number",
		"status: drfat":                                   "2:1 counts as `active`",
		"holdot: 0.1":                                     "2:1 Did you mean `holdout`",
		"audience: {estimated_size: -1}":                  "2:12 out of range",
		"audience: {filters: [{op: exists}]}":             "2:22 field needs a value",
		"steps: [{type: mesage, channel: sms}]":           "2:10 Did you mean `message`",
		"steps: [{type: message}]":                        "2:9 channel needs a value",
		"steps: [{type: delay}]":                          "2:9 days needs a value",
		"steps: [{type: delay, days: -1}]":                "2:23 out of range",
		"steps: [{type: delay, days: 1e30}]":              "2:23 out of range",
		"steps: [{type: loop, max_iterations: 0}]":        "2:22 out of range",
		"steps: [{type: loop, max_iterations: 1.9}]":      "2:22 a whole number",
		"exit: [{when: timeout}]":                         "2:8 after_days needs a value",
		"entry: {reentry: sometimes}":                     "2:9 true or false",
		"steps: [{type: update, raw_note: free writing}]": "2:24 Did you mean `note`",
	} {
		j := parse(t, "id: j\n"+text).Journeys[0]
		if len(j.Problems) != 1 || !j.Live() {
			t.Errorf("%q: live = %v, with problems %v", text, j.Live(), j.Problems)
			continue
		}
		p := j.Problems[0]
		at, words, _ := strings.Cut(want, " ")
		if said := p.Detail.In(i18n.EN) + p.Fix.In(i18n.EN); fmt.Sprint(p.Pos.Line, ":", p.Pos.Column) != at || !strings.Contains(said, words) {
			t.Errorf("%q: %v %s, want %s", text, p.Pos, said, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"":                         "empty",
		"just words":               "not a journey",
		"id: j\nsteps: three":      "expected key: value pairs",
		"id: j\naudience: [a]":     "expected key: value pairs",
		"id: j\nformat_version: 2": "upgrade",
		"id: j\n---\nservices: 1":  "not a journey",
		"id: j\nsteps:\n" + strings.Repeat("- {type: update}\n", journey.MaxSteps+1): "limit is 5,000",
	} {
		_, err := journey.Parse("j.yaml", []byte(text))
		if fault, ok := errors.AsType[*yamldoc.Error](err); !ok || !strings.Contains(fault.Error(), want) || errors.Is(err, journey.ErrOtherContent) {
			t.Errorf("%.40q: %v, want %q", text, err, want)
		}
	}
	if _, err := journey.Parse("compose.yaml", []byte("version: 3\nservices: {}")); !errors.Is(err, journey.ErrOtherContent) {
		t.Errorf("another program's file gave %v", err)
	}
}

func text() *rapid.Generator[string] {
	return rapid.OneOf(
		rapid.SampledFrom([]string{"yes", "No", "null", "~", "007", "1e3", "1.10", "2027-01-31", "a: b", "a #b", "- a", "<<", "*a", "a, b", "{{ x }}", "a:b", "exit", `"`, `\`, "e", "Inf"}),
		rapid.String().Filter(func(s string) bool { return s != "" && s == strings.TrimSpace(s) }))
}

func length(unit time.Duration) *rapid.Generator[time.Duration] {
	return rapid.Map(rapid.IntRange(0, 3_000_000), func(n int) time.Duration { return time.Duration(n) * unit })
}

func anyJourney(t *rapid.T) *journey.Journey {
	word := func() string { return text().Draw(t, "text") }
	words := func() []string { return rapid.SliceOfN(text(), 1, 3).Draw(t, "texts") }
	flag := func() bool { return rapid.Bool().Draw(t, "flag") }
	filter := journey.Filter{Field: word(), Op: journey.In, Values: words(), Window: word(), ChecksPurchase: flag()}
	return &journey.Journey{
		ID: word(), Name: word(), Description: word(), Owner: word(), Status: journey.Draft, ImportedFrom: journey.N8n, SuccessMetric: word(),
		Holdout: rapid.Float64Range(0, 0.99).Draw(t, "holdout"),
		Audience: journey.Audience{Segment: word(), Suppression: words(), EstimatedSize: new(rapid.IntRange(0, 1e9).Draw(t, "size")), Filters: []journey.Filter{
			{Field: word(), Op: journey.Equals, Values: []string{word()}}, {AnyOf: []journey.Filter{filter, {Field: word(), Op: journey.Exists}}},
		}},
		Entry: journey.Entry{Trigger: word(), Event: word(), Reentry: flag(), Cooldown: length(time.Minute).Draw(t, "cooldown")},
		Steps: []journey.Step{
			{
				ID: word(), Type: journey.Message, Name: word(), Channel: journey.SMS, Template: word(), RespectsQuietHours: flag(), Draft: flag(),
				SmartSending: length(time.Second).Draw(t, "smart"), Content: []journey.Text{{Field: "body", Value: rapid.String().Draw(t, "body")}},
				Filters: []journey.Filter{filter}, Next: word(), Note: word(), Emits: words(),
			},
			{ID: word(), Type: journey.Delay, Wait: length(77*time.Millisecond).Draw(t, "wait"), At: "09:30", Timezone: word(), Throttle: flag()},
			{ID: word(), Type: journey.Delay, Until: word()},
			{ID: word(), Type: journey.Branch, ChecksPurchase: flag(), Arms: []journey.Arm{{Name: "~" + word(), Steps: words()}, {Name: "yes"}}},
			{ID: word(), Type: journey.Loop, To: word(), MaxIterations: rapid.IntRange(0, 9).Draw(t, "passes")},
		},
		Exits: []journey.Exit{{When: journey.OnEvent, Event: word(), Note: word()}, {When: journey.OnTimeout, After: time.Minute + length(time.Minute).Draw(t, "after")}},
	}
}

func TestWrittenJourneysReadBackAndFitTheSchema(t *testing.T) {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(journey.Schema()))
	compiler := jsonschema.NewCompiler()
	if err != nil || compiler.AddResource("journey.json", document) != nil {
		t.Fatal("the schema is not JSON")
	}
	schema := compiler.MustCompile("journey.json")
	validate := func(text []byte) error {
		file, err := yamldoc.Parse("j.yaml", text)
		if err != nil {
			return err
		}
		return schema.Validate(file.Docs[0].Any())
	}
	if validate([]byte("id: j\nsteps: [{type: message, chanel: sms}]")) == nil {
		t.Error("the schema takes an unknown key")
	}
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" { // zero draws a new one each run
		_ = seed.Set("1")
	}
	rapid.Check(t, func(t *rapid.T) {
		want := []*journey.Journey{anyJourney(t), anyJourney(t)}
		written := journey.Marshal(want...)
		got, err := journey.Parse("j.yaml", written)
		if err != nil {
			t.Fatalf("%v\n%s", err, written)
		}
		if diff := cmp.Diff(want, got.Journeys, butPositions); diff != "" {
			t.Fatalf("%s\n%s", diff, written)
		}
		if err := validate(written); err != nil {
			t.Fatalf("%v\n%s", err, written)
		}
	})
}
