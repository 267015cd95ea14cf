package diff

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/phrase"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// fact is something that a customer could notice, with its value as text.
type fact[T any] struct {
	name  i18n.Message
	value func(*T) string
}

var journeyFacts = []fact[journey.Journey]{
	{i18n.M("status", "status"), func(j *journey.Journey) string { return string(j.Status) }},
	{i18n.M("segmento", "segment"), func(j *journey.Journey) string { return j.Audience.Segment }},
	{i18n.M("gatilho", "trigger"), func(j *journey.Journey) string { return strings.TrimSpace(j.Entry.Trigger + " " + j.Entry.Event) }},
	{i18n.M("reentrada", "re-entry"), func(j *journey.Journey) string { return strconv.FormatBool(j.Entry.Reentry) }},
	{i18n.M("dias entre entradas", "days between entries"), func(j *journey.Journey) string { return amount(j.Entry.Cooldown, journey.Day) }},
	{i18n.M("grupo de controle", "holdout"), func(j *journey.Journey) string { return strconv.FormatFloat(100*j.Holdout, 'g', 4, 64) + "%" }},
	{i18n.M("métrica", "metric"), func(j *journey.Journey) string { return j.SuccessMetric }},
	{i18n.M("prazo em dias", "timeout in days"), func(j *journey.Journey) string { return amount(j.Timeout(), journey.Day) }},
}

var messageFacts = []fact[journey.Step]{
	{i18n.M("canal", "channel"), func(s *journey.Step) string { return phrase.Channel(s.Channel) }},
	{i18n.M("modelo", "template"), func(s *journey.Step) string { return s.Template }},
	{i18n.M("horário de silêncio", "quiet hours"), func(s *journey.Step) string { return strconv.FormatBool(s.RespectsQuietHours) }},
	{i18n.M("rascunho", "draft"), func(s *journey.Step) string { return strconv.FormatBool(s.Draft) }},
	{i18n.M("horas de smart sending", "hours of smart sending"), func(s *journey.Step) string { return amount(s.SmartSending, time.Hour) }},
}

// stepFacts are those of any step.
var stepFacts = []fact[journey.Step]{
	{i18n.M("espera por", "waits for"), func(s *journey.Step) string { return s.Until }},
	{i18n.M("horário", "time of day"), func(s *journey.Step) string { return strings.TrimSpace(s.At + " " + s.Timezone) }},
	{i18n.M("condição", "condition"), func(s *journey.Step) string { return strings.Join(filters(s.Filters), "; ") }},
	{i18n.M("confere a compra", "checks for a purchase"), func(s *journey.Step) string { return strconv.FormatBool(s.ChecksPurchase) }},
	{i18n.M("voltas", "passes"), func(s *journey.Step) string { return amount(time.Duration(s.MaxIterations), 1) }},
	{i18n.M("volta para", "goes back to"), func(s *journey.Step) string { return s.To }},
	{i18n.M("caminhos", "arms"), arms},
	{i18n.M("efeito", "effect"), func(s *journey.Step) string {
		if s.Type == journey.Message {
			return ""
		}
		return strings.TrimSpace(s.Template + " " + strings.Join(s.Emits, " "))
	}},
}

func amount(length, unit time.Duration) string {
	if length == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(length)/float64(unit), 'g', 6, 64)
}

func arms(s *journey.Step) string {
	described := make([]string, len(s.Arms))
	for i, arm := range s.Arms {
		described[i] = arm.Name + ": " + strings.Join(arm.Steps, ", ")
	}
	slices.Sort(described)
	return strings.Join(described, "; ")
}

func filters(list []journey.Filter) []string {
	described := make([]string, len(list))
	for i, f := range list {
		described[i] = strings.Join(strings.Fields(f.Field+" "+string(f.Op)+" "+strings.Join(f.Values, ", ")+" "+f.Window), " ")
		if f.AnyOf != nil {
			described[i] = strings.Join(filters(f.AnyOf), " | ")
		}
	}
	slices.Sort(described)
	return described
}

func differences[T any](facts []fact[T], was, is *T) []i18n.Message {
	var found []i18n.Message
	for _, f := range facts {
		if before, after := f.value(was), f.value(is); before != after {
			found = append(found, changed(f.name, before, after))
		}
	}
	return found
}

func changed(name i18n.Message, was, is string) i18n.Message {
	value := func(text string) i18n.Message {
		if text == "" {
			return i18n.M("(nada)", "(none)")
		}
		return i18n.Verbatim("`" + text + "`")
	}
	return i18n.M("%s %s → %s", "%s %s → %s", name, value(was), value(is))
}

func (j *Journey) compareSettings(was, is *journey.Journey) {
	for _, what := range differences(journeyFacts, was, is) {
		j.add(Changed, "", what)
	}
	j.compareLists(i18n.M("filtro", "filter"), filters(was.Audience.Filters), filters(is.Audience.Filters))
	j.compareLists(i18n.M("supressão", "suppression"), was.Audience.Suppression, is.Audience.Suppression)
	j.compareLists(i18n.M("saída", "exit"), exits(was), exits(is))
}

func exits(j *journey.Journey) []string {
	var events []string
	for _, exit := range j.Exits {
		if exit.When != journey.OnTimeout {
			events = append(events, phrase.Exit(exit).In(i18n.EN))
		}
	}
	return events
}

func (j *Journey) compareLists(name i18n.Message, was, is []string) {
	missing := func(kind Kind, items, from []string) {
		from = slices.Sorted(slices.Values(from))
		for _, item := range items {
			if _, found := slices.BinarySearch(from, item); !found {
				j.add(kind, "", i18n.M("%s `%s`", "%s `%s`", name, item))
			}
		}
	}
	missing(Removed, was, is)
	missing(Added, is, was)
}

// compareSteps covers what the messages' times do not show.
func (j *Journey) compareSteps() {
	before, after := j.Old.steps(), j.New.steps()
	partner := pairUp(before, after, func(s *journey.Step) string { return s.ID }, func(s *journey.Step) string {
		return string(s.Type) + " " + string(s.Channel) + " " + s.Template + " " + s.Wait.String()
	})
	kept := make(map[*journey.Step]bool, len(before))
	for _, step := range after {
		was := partner[step]
		if kept[was] = true; was == nil {
			j.noteStep(Added, step)
			continue
		}
		found := differences(stepFacts, was, step)
		if was.Wait != step.Wait {
			found = append(found, i18n.M("espera %s → %s", "waits %s → %s", phrase.Duration(was.Wait), phrase.Duration(step.Wait)))
		}
		if was.Next != step.Next && !j.New.Journey.Imported() {
			found = append(found, changed(i18n.M("segue para", "goes on to"), was.Next, step.Next))
		}
		for _, what := range found {
			j.add(Changed, step.ID, i18n.M("`%s`: %s", "`%s`: %s", step.Label(), what))
		}
	}
	for _, step := range before {
		if !kept[step] {
			j.noteStep(Removed, step)
		}
	}
}

func (j *Journey) noteStep(kind Kind, step *journey.Step) {
	switch {
	case step.Type == journey.Message: // told with its time
	case step.Type == journey.Delay && step.Until == "":
		j.add(kind, step.ID, i18n.M("espera de %s `%s`", "delay of %s `%s`", phrase.Duration(step.Wait), step.Label()))
	default:
		j.add(kind, step.ID, i18n.M("passo `%s` (%s)", "step `%s` (%s)", step.Label(), string(step.Type)))
	}
}

// steps returns the steps that someone reaches.
func (s *Side) steps() []*journey.Step {
	var steps []*journey.Step
	for i, reached := range s.Reached() {
		if reached {
			steps = append(steps, &s.Journey.Steps[i])
		}
	}
	return steps
}
