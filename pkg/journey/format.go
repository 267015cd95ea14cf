package journey

import (
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/yamldoc"
)

var journeyKeys = sync.OnceValue(func() keys[Journey] {
	return keys[Journey]{
		{
			"format_version", schema{Description: "The format's version.", Enum: []any{Version}},
			readVersion, func(*Journey) any { return Version },
		},
		textKey("id", "Unique in the portfolio. The file's name when left out.", func(j *Journey) *string { return &j.ID }),
		textKey("name", "What the team calls the journey.", func(j *Journey) *string { return &j.Name }),
		textKey("description", "Free text.", func(j *Journey) *string { return &j.Description }),
		wordKey("status", "Most rules apply only to an active journey.", statuses, func(j *Journey) *Status { return &j.Status }),
		textKey("owner", "Who answers for the journey.", func(j *Journey) *string { return &j.Owner }),
		wordKey("imported_from", "Audits the journey as an export: as though live, and with no need for what an export cannot state.",
			platforms, func(j *Journey) *Platform { return &j.ImportedFrom }),
		mappingKey("audience", "Who may enter.", audienceKeys(), func(j *Journey) *Audience { return &j.Audience }),
		mappingKey("entry", "When a person enters.", entryKeys(), func(j *Journey) *Entry { return &j.Entry }),
		{
			"holdout", schema{Description: "The share kept out as a control group: 0.1 or 10%.", Type: []string{"number", "string"}},
			readHoldout, func(j *Journey) any { return when(j.Holdout != 0, writeNumber(j.Holdout)) },
		},
		textKey("success_metric", "The outcome that the journey is meant to move.", func(j *Journey) *string { return &j.SuccessMetric }).
			after(func(r *reader, j *Journey) { j.MetricPos = r.pair.Pos }),
		stepsKey(),
		listKey("exit", "What takes a person out, wherever they are.", "exit", func(j *Journey) *[]Exit { return &j.Exits }, readExit, exitKeys),
	}
})

// mappingKey is a nested mapping, which learns where its key stands.
func mappingKey[T any, E any, P interface {
	*E
	setPos(yamldoc.Pos)
}](name, doc string, inner keys[E], field func(*T) P) key[T] {
	return key[T]{
		name, inner.schema(doc),
		func(r *reader, into *T, n *yamldoc.Node) {
			field(into).setPos(r.pair.Pos)
			inner.read(r, field(into), n)
		},
		func(from *T) any {
			mapping := inner.write(field(from))
			return when(mapping != nil, mapping)
		},
	}
}

func (a *Audience) setPos(pos yamldoc.Pos) { a.Pos = pos }
func (e *Entry) setPos(pos yamldoc.Pos)    { e.Pos = pos }

func readVersion(r *reader, _ *Journey, n *yamldoc.Node) {
	if version, err := n.Int(); r.ok(err) && version > Version {
		r.fail(n.Pos.Errorf(
			"a jornada está na versão %d do formato, e este programa lê até a %d; atualize-o",
			"the journey is in version %d of the format, and this program reads up to %d; upgrade it", version, Version))
	}
}

func readHoldout(r *reader, j *Journey, n *yamldoc.Node) {
	j.HoldoutPos = r.pair.Pos
	if wanted, err := n.Bool(); err == nil && !wanted {
		return
	}
	share, err := n.Float()
	switch {
	case !r.ok(err):
	case share >= 0 && share < 1:
		j.Holdout = share
	case share >= 1 && share < 100 && !strings.Contains(n.Text, "%"):
		j.Holdout = share / 100 // there is a control group under any reading
		r.bad(
			i18n.M("%s é ambíguo: pode ser uma porcentagem ou um número de pessoas", "%s is ambiguous: it may be a percentage or a number of people", n.Text),
			i18n.M("Escreva `%s%%` ou `%s`.", "Write `%s%%` or `%s`.", n.Text, string(writeNumber(share/100))))
	default:
		r.outOfRange(n, i18n.M("uma fração abaixo de 1, como `0.1` ou `10%%`", "a share below 1, such as `0.1` or `10%%`"))
	}
}

func entryKeys() keys[Entry] {
	cooldown := func(e *Entry) *time.Duration { return &e.Cooldown }
	return keys[Entry]{
		textKey("trigger", "The kind of trigger: event, schedule, segment.", func(e *Entry) *string { return &e.Trigger }),
		textKey("event", "The event that starts the journey.", func(e *Entry) *string { return &e.Event }),
		flagKey("reentry", "Whether a person may enter again.", func(e *Entry) *bool { return &e.Reentry }).
			after(func(r *reader, e *Entry) { e.ReentryPos = r.pair.Pos }),
		timeKey("reentry_cooldown_days", "The least time between two entries.", Day, 0, true, cooldown),
	}
}

var exitKeys = sync.OnceValue(func() keys[Exit] {
	after := func(e *Exit) *time.Duration { return &e.After }
	return keys[Exit]{
		textKey("when", "event or timeout.", func(e *Exit) *string { return &e.When }),
		textKey("event", "The event that ends the journey.", func(e *Exit) *string { return &e.Event }),
		timeKey("after_days", "Of a timeout: a message due at or after it is not sent.", Day, 0, false, after),
		timeKey("after_hours", "Adds to after_days.", time.Hour, Day, true, after),
		textKey("note", "Free text.", func(e *Exit) *string { return &e.Note }),
	}
})

func readExit(r *reader, exit *Exit, n *yamldoc.Node) {
	exit.Pos = n.Pos
	if n.Kind == yamldoc.Scalar {
		exit.When, exit.Event = OnEvent, r.text(n)
		if strings.EqualFold(exit.Event, OnTimeout) {
			r.missing(n, "after_days", "14")
		}
		return
	}
	before := len(r.problems)
	exitKeys().read(r, exit, n)
	badValue := slices.ContainsFunc(r.problems[before:], func(p Problem) bool { return p.Kind == BadValue })
	switch exit.When = strings.ToLower(exit.When); {
	case exit.After > 0 && exit.Event == "": // whatever its `when` says, it can only be a timeout
		exit.When = OnTimeout
	case exit.When == OnTimeout && exit.After == 0 && !badValue:
		r.missing(n, "after_days", "14")
	case exit.When == "" && exit.Event == "":
		r.missing(n, "when", OnEvent)
	case exit.When == "":
		exit.When = OnEvent
	}
}
