package journey

import (
	"cmp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/goccy/go-yaml"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/yamldoc"
)

func stepsKey() key[Journey] {
	k := listKey("steps", "What happens, in order.", "step", func(j *Journey) *[]Step { return &j.Steps }, readStep, stepKeys)
	read := k.read
	k.read = func(r *reader, j *Journey, n *yamldoc.Node) {
		if len(n.Items) > MaxSteps {
			r.fail(r.pair.Pos.Errorf(
				"a jornada tem %d passos e o limite é %d; divida-a",
				"the journey has %d steps and the limit is %d; split it", len(n.Items), MaxSteps))
			return
		}
		if slices.ContainsFunc(n.Pairs, func(p yamldoc.Pair) bool { return p.Value.Get("type") != nil }) {
			r.fail(n.Pos.Errorf(
				"os passos são uma lista; comece cada um com `- id: ...`",
				"steps are a list; start each with `- id: ...`"))
			return
		}
		read(r, j, n)
	}
	return k
}

var stepKeys = sync.OnceValue(func() keys[Step] {
	wait := func(s *Step) *time.Duration { return &s.Wait }
	return keys[Step]{
		textKey("id", "Unique in the journey.", func(s *Step) *string { return &s.ID }),
		wordKey("type", "What the step does.", stepTypes, func(s *Step) *StepType { return &s.Type }),
		textKey("name", "The step's label on the platform.", func(s *Step) *string { return &s.Name }),
		wordKey("channel", "How a message is sent.", channels, func(s *Step) *Channel { return &s.Channel }),
		textKey("template", "What is sent or set.", func(s *Step) *string { return &s.Template }),
		flagKey("respects_quiet_hours", "The message waits for a decent hour.", func(s *Step) *bool { return &s.RespectsQuietHours }),
		flagKey("draft", "The message is not switched on.", func(s *Step) *bool { return &s.Draft }),
		timeKey("smart_sending_hours", "The message is dropped when its channel was used this recently.", time.Hour, 0, true,
			func(s *Step) *time.Duration { return &s.SmartSending }),
		{
			"content", schema{Description: "What the message says: subject, from, body.", Type: "object", Additional: &schema{Type: "string"}},
			readContent, writeContent,
		},
		filtersKey("filters", "A message is skipped unless all hold.", func(s *Step) *[]Filter { return &s.Filters }),
		timeKey("days", "Of a delay. Days, hours, minutes and seconds add up.", Day, 0, false, wait),
		timeKey("hours", "Of a delay.", time.Hour, Day, false, wait),
		timeKey("minutes", "Of a delay.", time.Minute, time.Hour, false, wait),
		secondsKey(timeKey("seconds", "Of a delay.", time.Second, time.Minute, true, wait)),
		textKey("until", "What a delay of no fixed length waits for.", func(s *Step) *string { return &s.Until }),
		flagKey("throttle", "The delay paces a batch of people, not one person's messages.", func(s *Step) *bool { return &s.Throttle }),
		textKey("at", "The time of day at which a delay ends or a message goes out: 09:30.", func(s *Step) *string { return &s.At }),
		textKey("timezone", "Whose clock `at` follows: recipient, or a zone's name.", func(s *Step) *string { return &s.Timezone }),
		{
			"branches", schema{
				Description: "Each arm's steps, by id; exit leaves the journey. A branch needs a default arm.",
				Type:        "object", Additional: &schema{Type: "array", Items: &schema{Type: []string{"string", "number"}}},
			},
			readArms, writeArms,
		},
		textKey("to", "Where a loop goes back to. The first step when left out.", func(s *Step) *string { return &s.To }),
		{
			"max_iterations", schema{Description: "All passes of a loop: 2 runs the body twice.", Type: "integer", Minimum: new(1.0)},
			readPasses, func(s *Step) any { return when(s.MaxIterations != 0, s.MaxIterations) },
		},
		flagKey("checks_purchase", "Whoever has bought since entering stops here.", func(s *Step) *bool { return &s.ChecksPurchase }),
		textsKey("emits", "Events that the step causes, which may start other journeys.", func(s *Step) *[]string { return &s.Emits }),
		textKey("note", "Free text.", func(s *Step) *string { return &s.Note }),
		textKey("next", "The step that follows, or exit.", func(s *Step) *string { return &s.Next }),
	}
})

// secondsKey writes `seconds: 0` for a delay of nothing, which would otherwise lack a length.
func secondsKey(k key[Step]) key[Step] {
	write := k.write
	k.write = func(s *Step) any {
		if s.Type == Delay && s.Wait == 0 && s.Until == "" {
			return 0
		}
		return write(s)
	}
	return k
}

func readStep(r *reader, step *Step, n *yamldoc.Node) {
	step.Pos = n.Pos
	if id := n.Get("id"); id != nil {
		r.stepID = strings.TrimSpace(id.Text)
	}
	stepKeys().read(r, step, n)
	switch {
	case step.Type == "":
		step.Type = guessType(step)
		r.missing(n, "type", string(step.Type))
	case step.Type == Message && step.Channel == "":
		r.missing(n, "channel", string(Email))
	case step.Type == Delay && step.Wait == 0 && step.Until == "" && step.At == "" && !statesLength(n):
		r.missing(n, "days", "2")
	case (step.Type == Branch || step.Type == Parallel) && step.Arms == nil:
		r.missing(n, "branches", "{default: [exit]}")
	}
	r.stepID = ""
}

// guessType keeps the other rules working on a step that lacks its type.
func guessType(s *Step) StepType {
	switch {
	case s.Channel != "":
		return Message
	case s.Wait > 0 || s.Until != "":
		return Delay
	case s.Arms != nil:
		return Branch
	}
	return Opaque
}

func statesLength(n *yamldoc.Node) bool {
	return slices.ContainsFunc([]string{"days", "hours", "minutes", "seconds"}, func(unit string) bool { return !n.Get(unit).IsNull() })
}

func readPasses(r *reader, s *Step, n *yamldoc.Node) {
	switch passes, err := n.Int(); {
	case !r.ok(err):
	case passes < 1:
		r.outOfRange(n, i18n.M("1 ou mais: a primeira passagem também conta", "1 or more: the first pass counts too"))
	default:
		s.MaxIterations = passes
	}
}

func readArms(r *reader, s *Step, n *yamldoc.Node) {
	for _, r.pair = range r.mapping(n, func() []string { return []string{"sim", DefaultArm} }) {
		if slices.ContainsFunc(r.pair.Value.List(), func(item *yamldoc.Node) bool { return item.Kind == yamldoc.Map }) {
			r.bad(
				i18n.M("um caminho lista ids de passos, e não os passos", "an arm lists the ids of steps, not the steps"),
				i18n.M("Escreva o passo em `steps`, e ponha aqui só o id.", "Write the step under `steps`, and put only its id here."))
			r.pair.Value = nil
		}
		s.Arms = append(s.Arms, Arm{Name: r.pair.Key, Pos: r.pair.Pos, Steps: r.texts(r.pair.Value)})
	}
}

func writeArms(s *Step) any {
	var arms yaml.MapSlice
	for _, arm := range s.Arms {
		arms = appendUnique(arms, arm.Name, writeList(arm.Steps, quote))
	}
	return when(arms != nil, arms)
}

func readContent(r *reader, s *Step, n *yamldoc.Node) {
	pairs := n.Pairs
	if n.Kind != yamldoc.Map {
		pairs = []yamldoc.Pair{{Key: "body", Pos: n.Pos, Value: n}}
	}
	for _, r.pair = range pairs {
		text, err := r.pair.Value.Str()
		if r.ok(err) {
			s.Content = append(s.Content, Text{Field: r.pair.Key, Value: text, Pos: r.pair.Pos})
		}
	}
}

func writeContent(s *Step) any {
	var content yaml.MapSlice
	for _, text := range s.Content {
		content = appendUnique(content, cmp.Or(text.Field, "body"), quote(text.Value))
	}
	return when(content != nil, content)
}
