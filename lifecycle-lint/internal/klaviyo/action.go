package klaviyo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

var channels = map[string]journey.Channel{
	"send-email":            journey.Email,
	"send-sms":              journey.SMS,
	"send-mobile-push":      journey.Push,
	"send-whatsapp":         journey.WhatsApp,
	"send-whatsapp-with-ac": journey.WhatsApp,
}

// stepID reads an action's id, or a link to one. A null link ends the path.
func stepID(v jsondoc.Value) string {
	id := v.Text()
	switch {
	case id == "":
		return journey.Leave
	case journey.Leaves(id):
		return id + " (action)"
	}
	return id
}

func (f *flow) readAction(action jsondoc.Value) journey.Step {
	kind, data, links := action.Get("type").Text(), action.Get("data"), action.Get("links")
	id := action.Get("id")
	if id.IsNull() {
		id = action.Get("temporary_id")
	}
	step := journey.Step{ID: stepID(id), Next: stepID(links.Get("next")), Pos: action.PosOf("type")}
	if step.ID == journey.Leave {
		step.ID = fmt.Sprintf("(action at %d:%d)", step.Pos.Line, step.Pos.Column)
	}
	switch kind {
	case "ab-test", "content-experiment":
		f.readExperiment(&step, data)
	case "time-delay", "countdown-delay", "target-date", "back-in-stock-delay":
		f.readDelay(&step, kind, action, data)
	case "conditional-split", "trigger-split", "action-output-split":
		filter := f.readFilter(data.Get("profile_filter", "trigger_filter", "action_output_filter"))
		// "Has ever ordered" picks between two texts, unless one side gets nothing more.
		ends := links.Get("next_if_true").IsNull() || links.Get("next_if_false").IsNull()
		step.Name, step.Filters, step.ChecksPurchase = question(filter.all), filter.all, filter.asksPurchase || filter.asksHistory && ends
		readFork(&step, links)
	case "multi-branch-split":
		f.readBranches(&step, data)
	case "send-webhook", "send-internal-alert":
		step.Type, step.Name, step.Note = journey.Webhook, data.Get("message").Get("name").Text(), kind
	case "update-profile", "list-update", "internal-service", "code":
		step.Type, step.Note, step.Emits = journey.Update, kind, f.emits(data)
	default:
		f.readMessage(&step, kind, data, data.Get("status"))
	}
	if step.Type == "" {
		step.Type, step.Note = journey.Opaque, kind
		if links.Get("next_if_true", "next_if_false").Exists() {
			readFork(&step, links)
		}
		f.note(action, i18n.M(
			"a ação %s, do tipo %q, não foi entendida; o que ela envia ou espera não foi contado",
			"the action %s, of type %q, was not understood; what it sends or waits is not counted", step.ID, kind))
	}
	return step
}

// readMessage leaves the step without a type when kind is not a send.
func (f *flow) readMessage(step *journey.Step, kind string, data, status jsondoc.Value) {
	channel, sends := channels[kind]
	if !sends {
		return
	}
	message, state := data.Get("message"), strings.ToLower(status.Or("draft"))
	if step.Name = message.Get("name").Text(); step.Name != "" {
		step.Pos = message.PosOf("name")
	}
	if state == "disabled" || message.Get("push_type").Text() == "silent" {
		step.Type, step.Note = journey.Update, kind+", which shows the person nothing"
		return
	}
	step.Type, step.Channel, step.Template = journey.Message, channel, message.Get("template_id").Text()
	step.Draft = state == "draft"
	// Only SMS has the switch. For push and WhatsApp the export cannot say.
	step.RespectsQuietHours = channel.Intrusive() && message.Get("sms_quiet_hours_enabled").Bool(true)
	if message.Get("smart_sending_enabled").Bool(true) {
		// Klaviyo's defaults; an account's own windows are not in the export.
		if step.SmartSending = 24 * time.Hour; channel == journey.Email {
			step.SmartSending = 16 * time.Hour
		}
	}
	step.Content = appendCopy(make([]journey.Text, 0, 5), message)
	filter := f.readFilter(message.Get("additional_filters"))
	step.Filters, step.ChecksPurchase = filter.all, f.checksAlways || filter.stopsBuyers
	f.anyLive = f.anyLive || state == "live"
	if !message.Get("transactional").Bool(false) && !filter.restarts {
		f.marketing++
	}
}

func appendCopy(content []journey.Text, message jsondoc.Value) []journey.Text {
	for key, m := range message.Members() {
		switch key {
		case "from_email", "from_label", "reply_to_email", "subject_line", "preview_text", "title", "body":
			text := m.Text()
			if text != "" && !slices.ContainsFunc(content, func(t journey.Text) bool { return t.Field == key && t.Value == text }) {
				content = append(content, journey.Text{Field: key, Value: text, Pos: m.Pos()})
			}
		}
	}
	return content
}

// readExperiment makes one message of a test, since a person gets one variation.
func (f *flow) readExperiment(step *journey.Step, data jsondoc.Value) {
	const mostVariations = 50
	variations := data.Get("current_experiment").Get("variations").Items()
	main := data.Get("main_action")
	if main.IsNull() && len(variations) > 0 {
		main = variations[0]
	}
	own := main.Get("data")
	f.readMessage(step, main.Get("type").Text(), own, cmp.Or(data.Get("status"), own.Get("status")))
	if step.Type == journey.Message && data.Get("experiment_status").Text() == "live" {
		for _, variation := range variations[:min(len(variations), mostVariations)] {
			step.Content = appendCopy(step.Content, variation.Get("data").Get("message"))
		}
	}
}

func (f *flow) readDelay(step *journey.Step, kind string, at, data jsondoc.Value) {
	step.Type = journey.Delay
	if clock, err := time.Parse("15:04", firstFive(data.Get("delay_until_time", "target_time").Text())); err == nil {
		step.At = clock.Format("15:04")
		if step.Timezone = data.Get("timezone").Or("profile"); step.Timezone == "profile" {
			step.Timezone = journey.RecipientTimezone
		}
	}
	amount, isNumber := data.Get("value").Number()
	unit := data.Get("unit").Or("days")
	switch kind {
	case "countdown-delay":
		step.Until = fmt.Sprintf("%g %s before the date", amount, unit)
	case "target-date":
		step.Until = "the date"
	case "back-in-stock-delay":
		step.Until = "the product is back in stock"
	default:
		var known bool
		if step.Wait, known = span(amount, unit); !known || !isNumber {
			step.Wait, step.Until = 0, "unknown"
			f.note(at, i18n.M("a duração da espera %s não pôde ser lida", "the length of the delay %s could not be read", step.ID))
		}
	}
}

func firstFive(clock string) string { return strings.TrimSuffix(clock[:min(len(clock), 5)], ":") }

// question names a split, which Klaviyo does not, after its first condition.
func question(filters []journey.Filter) string {
	if len(filters) == 0 {
		return ""
	}
	first, more := filters[0], len(filters) > 1
	if len(first.AnyOf) > 0 {
		first, more = first.AnyOf[0], true
	}
	name := first.Field
	if first.Op != opaque {
		name = strings.TrimSpace(fmt.Sprintf("%.40s %s %.30s", name, first.Op, strings.Join(first.Values, ", ")))
	}
	if more {
		name += " …"
	}
	return name + "?"
}

// readFork reads a two-way split. It has no third case, so "no" is its default.
func readFork(step *journey.Step, links jsondoc.Value) {
	step.Type, step.Next = journey.Branch, journey.Leave
	step.Arms = []journey.Arm{
		{Name: "yes", Steps: []string{stepID(links.Get("next_if_true"))}, Pos: step.Pos},
		{Name: journey.DefaultArm, Steps: []string{stepID(links.Get("next_if_false"))}, Pos: step.Pos},
	}
}

func (f *flow) readBranches(step *journey.Step, data jsondoc.Value) {
	step.Type, step.Name, step.Next = journey.Branch, data.Get("name").Text(), journey.Leave
	branches := data.Get("branches").Items()
	order := func(branch jsondoc.Value) float64 {
		n, _ := branch.Get("order").Number()
		return n
	}
	slices.SortStableFunc(branches, func(a, b jsondoc.Value) int { return cmp.Compare(order(a), order(b)) })
	taken := map[string]bool{}
	for i, branch := range branches {
		arm := journey.Arm{Name: branch.Get("name").Text(), Steps: []string{stepID(branch.Get("links").Get("next"))}, Pos: branch.Pos()}
		if branch.Get("is_else").Bool(false) && !taken[journey.DefaultArm] {
			arm.Name = journey.DefaultArm
		} else if arm.Name == "" || taken[arm.Name] || arm.IsDefault() {
			arm.Name = strings.TrimSpace(fmt.Sprint(arm.Name, " #", i+1))
		}
		taken[arm.Name] = true
		step.Arms = append(step.Arms, arm)
		step.ChecksPurchase = step.ChecksPurchase || f.readFilter(branch.Get("branch_filter")).asksPurchase
	}
}

// emits returns what an action causes that can trigger another flow.
func (f *flow) emits(data jsondoc.Value) []string {
	if data.Get("status").Text() != "live" {
		return nil
	}
	if list := data.Get("list_id").Text(); list != "" && data.Get("on_execution").Bool(false) {
		return []string{f.group(list)}
	}
	if event := data.Get("service_configuration").Get("event_key").Text(); event != "" {
		return []string{"metric:" + event}
	}
	return nil
}
