// Package klaviyo turns Klaviyo's flow definitions into journeys, and fetches them from an account.
package klaviyo

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// header is what the objects around a definition say of its flow.
type header struct {
	id, name, status string
	archived         bool
	names            jsondoc.Value // of metrics, lists and segments by id, as Pull writes them
}

// triggerTypes are how a flow's attributes sum up its trigger.
var triggerTypes = []string{"Added to List", "Date Based", "Low Inventory", "Metric", "Price Drop", "Unconfigured"}

// Import adds to file each flow under root.
func Import(root jsondoc.Value, file *journey.File) {
	find(root, header{}, 0, file)
}

// find looks for definitions by their shape. People save them bare, as the API's
// reply, or in lists and maps of their own making.
func find(object jsondoc.Value, h header, depth int, file *journey.File) {
	const deepestWrapper = 6
	if depth > deepestWrapper || len(file.Journeys) > journey.MaxFlows {
		return
	}
	for _, item := range object.Items() {
		find(item, header{names: h.names}, depth+1, file)
	}
	isResource := object.Get("type").Text() == "flow"
	isDefinition := object.Get("actions").IsArray() && object.Get("entry_action_id", "profile_filter").Exists()
	isListed := slices.Contains(triggerTypes, object.Get("trigger_type").Text())
	if isResource || isDefinition || object.Get("definition").Exists() || isListed {
		h.id = object.Get("id", "flow_id").Or(h.id)
		h.name = object.Get("name", "flow_name").Or(h.name)
		h.status = strings.ToLower(object.Get("status").Or(h.status))
		h.archived = object.Get("archived").Bool(h.archived)
	}
	if names := object.Get("meta").Get("names"); names.IsObject() {
		h.names = names
	}
	definition := object.Get("definition")
	switch {
	case isDefinition:
		f := flow{header: h, file: file}
		file.Journeys = append(file.Journeys, f.journey(object))
	case definition.IsNull() && h.name != "" && (isListed || definition.Exists() && isKlaviyoID(h.id)):
		file.Notes = append(file.Notes, journey.Note{Pos: object.Pos(), Text: i18n.M(
			"o fluxo %q veio sem a definição e não foi auditado; baixe-o com `lifecycle-lint pull klaviyo`",
			"the flow %q came without its definition and was not audited; fetch it with `lifecycle-lint pull klaviyo`", h.name)})
	default:
		for key, m := range object.Members() {
			switch {
			case !m.IsObject() && !m.IsArray(), key == "links", key == "relationships", key == "meta":
			case key == "data", key == "attributes", key == "definition":
				find(m, h, depth+1, file)
			case isKlaviyoID(key):
				find(m, header{id: key, names: h.names}, depth+1, file)
			default:
				find(m, header{names: h.names}, depth+1, file)
			}
		}
	}
}

// isKlaviyoID reports whether key looks like R96wJV.
func isKlaviyoID(key string) bool {
	return len(key) == 6 && key != strings.ToLower(key) && !strings.ContainsAny(key, " -_.")
}

// flow is one definition on its way to being a journey.
type flow struct {
	header
	file          *journey.File
	triggerMetric string // its id
	checksAlways  bool   // the flow's filter stops buyers before every message

	anyLive   bool // among its messages
	marketing int  // messages that are not transactional, nor called off by a new trigger event
}

func (f *flow) journey(definition jsondoc.Value) *journey.Journey {
	j := &journey.Journey{ID: f.id, Name: f.name, ImportedFrom: journey.Klaviyo, Pos: definition.PosOf()}
	j.Audience.Pos, j.Entry.Pos, j.Entry.ReentryPos = j.Pos, j.Pos, j.Pos
	if triggers := definition.Get("triggers").Items(); len(triggers) > 0 {
		f.readTrigger(j, triggers[0])
	}
	filter := f.readFilter(definition.Get("profile_filter"))
	j.Audience.Filters = append(j.Audience.Filters, filter.all...)
	f.checksAlways = filter.stopsBuyers
	f.readActions(j, definition)
	f.readReentry(j, definition.Get("reentry_criteria"), filter)

	switch {
	case f.archived:
		j.Status = journey.Archived
	case f.status == "live", f.status == "" && f.anyLive:
		j.Status = journey.Active
	default:
		j.Status = journey.Draft
	}
	return j
}

func (f *flow) readTrigger(j *journey.Journey, trigger jsondoc.Value) {
	kind, id := trigger.Get("type").Text(), trigger.Get("id").Text()
	pos := trigger.PosOf("type")
	j.Entry = journey.Entry{Trigger: kind, Event: kind, Pos: pos, ReentryPos: pos}
	switch kind {
	case "metric":
		f.triggerMetric = id
		j.Entry.Trigger, j.Entry.Event = "event", f.metric(id)
	case "list", "segment":
		j.Entry.Event = f.group(id)
	case "date":
		j.Entry.Event = "date:" + trigger.Get("date_profile_property", "custom_object_label").Text()
	case "price-drop", "low-inventory":
	default:
		j.Entry.Event = ""
		f.note(trigger, i18n.M(
			"o gatilho %q não foi entendido; a sobreposição com outros fluxos não foi conferida",
			"the trigger %q was not understood; overlap with other flows was not checked", kind))
	}
	j.Audience.Segment, j.Audience.Pos = j.Entry.Event, j.Entry.Pos
	j.Audience.Filters = f.readFilter(trigger.Get("trigger_filter")).all
}

// readReentry takes the stricter of the flow's setting and its "has not been in
// this flow" filter, since a person must pass both.
func (f *flow) readReentry(j *journey.Journey, criteria jsondoc.Value, filter filter) {
	duration, _ := criteria.Get("duration").Number()
	unit := criteria.Get("unit").Text()
	if criteria.IsObject() {
		j.Entry.ReentryPos = criteria.Pos()
	}
	if filter.onlyOnce || unit == "alltime" && duration != 0 {
		return
	}
	cooldown, _ := span(duration, unit)
	j.Entry.Cooldown = max(cooldown, filter.cooldown)
	// A list or segment lets a person in once unless told otherwise; an event
	// does each time. That is meant for receipts, a lone thank-you and a date
	// that recurs, and harmless when a new event ends the pass before it.
	repeats := criteria.IsObject() || j.Entry.Trigger == "event"
	pesters := f.marketing > 1 || f.marketing == 1 && filter.stopsBuyers
	j.Entry.Reentry = repeats && (j.Entry.Cooldown > 0 || pesters && !filter.restarts && j.Entry.Trigger != "date")
	if !j.Entry.Reentry {
		j.Entry.Cooldown = 0
	}
}

func (f *flow) readActions(j *journey.Journey, definition jsondoc.Value) {
	actions, entry := definition.Get("actions").Items(), definition.Get("entry_action_id")
	j.Steps = make([]journey.Step, 0, len(actions)+1)
	for _, action := range actions[:min(len(actions), journey.MaxSteps+1)] {
		j.Steps = append(j.Steps, f.readAction(action))
	}
	first := stepID(entry)
	switch i := slices.IndexFunc(j.Steps, func(s journey.Step) bool { return s.ID == first }); {
	case i > 0:
		step := j.Steps[i]
		copy(j.Steps[1:i+1], j.Steps[:i])
		j.Steps[0] = step
	case i < 0 && len(j.Steps) > 0:
		// The rules then report the missing step, and that nothing is reached.
		j.Steps = slices.Insert(j.Steps, 0, journey.Step{ID: "(start)", Type: journey.Update, Next: first, Pos: cmp.Or(entry.Pos(), j.Pos)})
	}
}

func (f *flow) note(at jsondoc.Value, text i18n.Message) {
	f.file.Notes = append(f.file.Notes, journey.Note{Pos: at.Pos(), Text: text})
}

func (f *flow) metric(id string) string { return "metric:" + f.names.Get(id).Or(id) }

// group names a list or a segment. Names may repeat, so the id stays.
func (f *flow) group(id string) string {
	if name := f.names.Get(id).Text(); name != "" {
		return "group:" + name + " (" + id + ")"
	}
	return "group:" + id
}

// span reads an amount of one of Klaviyo's units, singular or plural.
func span(amount float64, unit string) (time.Duration, bool) {
	var one time.Duration
	switch strings.TrimSuffix(strings.ToLower(strings.TrimSpace(unit)), "s") {
	case "second":
		one = time.Second
	case "minute":
		one = time.Minute
	case "hour":
		one = time.Hour
	case "day":
		one = journey.Day
	case "week":
		one = 7 * journey.Day
	}
	total := amount * float64(one)
	if one == 0 || total < 0 || total > float64(journey.MaxWait) {
		return 0, false
	}
	return time.Duration(total), true
}
