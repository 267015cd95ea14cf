package flow_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/pkg/journey"
)

var weights = flow.Weights{journey.Email: 1, journey.Push: 1.5, journey.SMS: 2, journey.WhatsApp: 2, journey.InApp: 0.5}

func TestPeakEqualsABruteForceWalk(t *testing.T) {
	journeys := 6000
	if testing.Short() {
		journeys = 500
	}
	compared, withLoops := 0, 0
	for seed := range uint64(journeys) {
		j := randomJourney(seed)
		want := bruteForce(j)
		if want == nil {
			continue
		}
		walk := flow.Build(j).Walk()
		if compared++; walk.HasLoop() {
			withLoops++
		}
		if fault := disagreement(walk, want); fault != "" {
			t.Fatalf("%s\n%s", fault, journey.Marshal(j))
		}
	}
	if compared < journeys*2/3 || withLoops < journeys/6 {
		t.Errorf("only %d journeys were compared, %d with loops", compared, withLoops)
	}
}

func disagreement(walk *flow.Walk, want *walker) string {
	timeline := walk.Timeline(weights)
	if timeline.Pressure != want.peak || timeline.UpperBound {
		return fmt.Sprintf("peak = %v (upper bound: %v), want %v", timeline.Pressure, timeline.UpperBound, want.peak)
	}
	witnessed := 0.0
	for _, send := range timeline.Witness {
		witnessed += weights[send.Step.Channel]
	}
	if timeline.Messages == len(timeline.Witness) && witnessed != want.peak || timeline.Span >= flow.Week {
		return fmt.Sprintf("the witness weighs %v over %v, and the peak is %v", witnessed, timeline.Span, want.peak)
	}
	for i, inTime := range walk.InTime() {
		if step := want.Steps[i]; step.Type == journey.Message && inTime != want.sentBy[step.ID] {
			return fmt.Sprintf("%s in time = %v", step.ID, inTime)
		}
	}
	for _, send := range timeline.Sends {
		if !want.sentBy[send.Step.ID] || want.horizon > 0 && send.At >= want.horizon {
			return fmt.Sprintf("the timeline sends %s at %v, which nobody gets", send.Step.ID, send.At)
		}
	}
	if length, bounded := walk.Length(); !bounded || length != want.length {
		return fmt.Sprintf("length = %v (bounded: %v), want %v", length, bounded, want.length)
	}
	return ""
}

// parse reads steps in a shorthand: one flow mapping a line.
func parse(t *testing.T, steps ...string) *flow.Graph {
	t.Helper()
	text := "id: j\nsteps:\n"
	for _, step := range steps {
		if strings.HasPrefix(step, "exit:") {
			text += step + "\n"
		} else {
			text += "  - {" + step + "}\n"
		}
	}
	file, err := journey.Parse("j.yaml", []byte(text))
	if err != nil || file.Journeys[0].Problems != nil {
		t.Fatal(err, file)
	}
	return flow.Build(file.Journeys[0])
}

func email(id string) string        { return "id: " + id + ", type: message, channel: email" }
func sms(id string) string          { return "id: " + id + ", type: message, channel: sms" }
func wait(id, length string) string { return "id: " + id + ", type: delay, " + length }
func loop(id, rest string) string   { return "id: " + id + ", type: loop, " + rest }
func branch(id, arms string) string { return "id: " + id + ", type: branch, branches: {" + arms + "}" }
func strands(id, arms string) string {
	return "id: " + id + ", type: parallel, branches: {" + arms + "}"
}

// repeat writes steps n times, with # as the count and @ as the count plus one.
func repeat(n int, steps ...string) []string {
	var all []string
	for i := range n {
		for _, step := range steps {
			all = append(all, strings.NewReplacer("#", fmt.Sprint(i), "@", fmt.Sprint(i+1)).Replace(step))
		}
	}
	return all
}

func TestPeak(t *testing.T) {
	for _, c := range []struct {
		name       string
		steps      []string
		want       float64
		upperBound bool
	}{
		{"the window is open at its end", []string{email("a"), wait("w", "days: 7"), email("b")}, 1, false},
		{"a second short of a week", []string{email("a"), wait("w", "days: 6, hours: 23, minutes: 59, seconds: 59"), email("b")}, 2, false},
		{"40 branches in a row", repeat(40, branch("b#", "x: [s#], default: [e#]"), sms("s#"), email("e#"), wait("w#", "hours: 1")), 80, false},
		{"40 branches, each with its own delays", repeat(40, branch("b#", "x: [s#, l#], default: [e#, w#]"), sms("s#"), email("e#"), wait("l#", "minutes: 1#"), wait("w#", "seconds: #")), 80, false},
		{"40 nested branches that both arms name", append(repeat(40, branch("b#", "x: [e#, b@], default: [b@]"), email("e#")), email("b40")), 41, false},
		{"40 loops in a row", repeat(40, email("e#"), wait("w#", "days: 1"), loop("l#", "to: e#, max_iterations: 9")), 7, false},
		{"40 loops that one can walk out of", repeat(40, branch("b#", "x: [e#, w#, l#], default: []"), email("e#"), wait("w#", "days: 2"), loop("l#", "to: b#, max_iterations: 3")), 4, false},
		{"a billion passes", []string{email("a"), wait("w", "hours: 1"), loop("l", "max_iterations: 1000000000"), sms("z")}, 169, false},
		{"a billion passes outlast the timeout", []string{email("a"), wait("w", "hours: 1"), loop("l", "max_iterations: 1000000000"), sms("z"), "exit: {after_days: 3000}"}, 168, false},
		{"an endless loop", []string{email("a"), wait("w", "days: 2"), loop("l", "to: a")}, 4, false},
		{"an endless loop of seconds", []string{email("a"), wait("w", "seconds: 5"), loop("l", "to: a")}, 120_960, false},
		{"an endless loop with no delay", []string{email("a"), loop("l", "to: a")}, math.Inf(1), false},
		{"an endless loop around an unknown wait", []string{sms("a"), wait("w", "until: reply"), loop("l", "to: a")}, 2, false},
		{"an arm that names its own branch", []string{email("z"), branch("b", "again: [e, w, b2], default: []"), branch("b2", "again: [e, w, b2], default: []"), email("e"), wait("w", "days: 3")}, 4, false},
		{"strands add up", []string{strands("p", "a: [e], b: [s]"), email("e"), sms("s")}, 3, false},
		{"strands weeks apart do not", []string{strands("p", "a: [e], b: [w, s]"), email("e"), wait("w", "days: 8"), sms("s")}, 2, false},
		{"what follows waits for the slowest strand, and runs once", []string{strands("p", "a: [s], b: [w]"), sms("s"), wait("w", "days: 8"), sms("z"), email("y")}, 3, false},
		{"leaving ends one strand", []string{strands("p", "a: [s, exit], b: [w]"), sms("s"), wait("w", "days: 1"), email("z")}, 3, false},
		{"strands that meet at once go on as one", []string{strands("p", "a: [a], b: [b]") + ", next: exit", email("a") + ", next: z", email("b") + ", next: z", sms("z")}, 4, false},
		{"40 parallel steps in a row", repeat(40, strands("p#", "a: [e#], b: [w#, s#]"), email("e#"), wait("w#", "days: 4"), sms("s#")), 6, false},
		{"30 loops around one another", append([]string{email("e"), wait("w", "days: 1")}, repeat(30, loop("l#", "max_iterations: 2"))...), 7, false},
		{"a hundred passes of a hundred", []string{sms("a"), wait("w", "days: 2"), loop("in", "to: a, max_iterations: 100"), email("b"), loop("out", "max_iterations: 100")}, 9, false},
		{"30 branches nested in both arms, with more to do after", append(repeat(30, branch("b#", "x: [b@, e#], default: [b@, s#]"), email("e#"), sms("s#")), email("b30")), 61, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := parse(t, c.steps...).Walk().Timeline(weights); got.Pressure != c.want || got.UpperBound != c.upperBound {
				t.Errorf("peak = %v (upper bound: %v), want %v (%v)", got.Pressure, got.UpperBound, c.want, c.upperBound)
			}
		})
	}
}

func TestManyBranchingStrandsGiveABound(t *testing.T) {
	steps := append([]string{strands("p", strings.Join(repeat(24, "a#: [b#]"), ", "))},
		repeat(24, branch("b#", "x: [w#, e#], default: []"), wait("w#", "hours: 1#"), email("e#"))...)
	if got := parse(t, steps...).Walk().Peak(weights); got.Pressure != 24 || !got.UpperBound {
		t.Errorf("peak = %v (upper bound: %v), want a bound of 24", got.Pressure, got.UpperBound)
	}
}

func TestWitnessNamesDaysAndArms(t *testing.T) {
	peak := parse(t, email("early"), wait("w", "days: 10"), branch("b", "quiet: [e], loud: [s, w2, s2]"),
		email("e"), sms("s"), wait("w2", "hours: 30"), sms("s2")).Walk().Peak(weights)
	var got []string
	for _, send := range peak.Witness {
		got = append(got, fmt.Sprint(send.Step.ID, send.At.Hours(), send.Via))
	}
	if want := []string{"s240 [b: loud]", "s2270 []"}; !slices.Equal(got, want) || peak.Span != 30*time.Hour {
		t.Errorf("witness = %q over %v, want %q", got, peak.Span, want)
	}
}

func TestLongestPathTakesEachLoopBodyOnce(t *testing.T) {
	g := parse(t, wait("a", "hours: 1"), branch("b", "x: [long], default: [short]"), wait("long", "days: 2"), wait("short", "hours: 2"),
		loop("l", "max_iterations: 5"), wait("z", "minutes: 30"), "exit: {after_days: 1}")
	if hours, fixed := g.LongestPathHours(); hours != 49.5 || !fixed || !g.HasLoop() {
		t.Errorf("longest path = %v (fixed: %v), loop = %v", hours, fixed, g.HasLoop())
	}
	if _, fixed := parse(t, wait("a", "until: delivery")).LongestPathHours(); fixed {
		t.Error("a delay of unknown length gave a fixed path")
	}
}
