package n8n

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/pkg/journey"
)

// What a wait lasts until when the export does not say.
const (
	computed   = "a time computed in the run"
	unreadable = "unknown"
)

var units = map[string]time.Duration{"seconds": time.Second, "minutes": time.Minute, "hours": time.Hour, "days": journey.Day}

func (n *node) readWait() {
	n.role, n.step.Type, n.step.Note = waits, journey.Delay, ""
	switch resume, fixed := literal(n.params.Get("resume"), "timeInterval"); resume {
	case "timeInterval":
		n.readInterval()
	case "specificTime":
		n.step.Until = "a date and time"
	case "webhook", "form":
		n.step.Until = journey.UntilReply
	default:
		if n.step.Until = computed; fixed {
			n.step.Until = unreadable
		}
	}
}

// readInterval fills in what the export leaves out with the defaults of the
// node's version. These changed from 1 hour to 5 seconds, which is how
// "Wait 2 Days" comes to wait two seconds.
func (n *node) readInterval() {
	defaultAmount, defaultUnit := "1", "hours"
	if n.version > 1 {
		defaultAmount, defaultUnit = "5", "seconds"
	}
	amountText, fixedAmount := literal(n.params.Get("amount"), defaultAmount)
	unitText, fixedUnit := literal(n.params.Get("unit"), defaultUnit)
	amount, err := strconv.ParseFloat(amountText, 64)
	unit := units[strings.ToLower(unitText)]
	switch length := amount * float64(unit); {
	case !fixedAmount || !fixedUnit:
		n.step.Until = computed
	case err == nil && unit > 0 && length >= 0 && length <= float64(journey.MaxWait):
		n.step.Wait = time.Duration(length).Round(time.Millisecond)
		n.step.Throttle = n.isBrief() && n.named("rate", "throttle", "ban", "spam", "typing", "digitando", "retry", "api", "limit", "batch", "human", "random", "jitter", "upload", "processing")
	default:
		n.step.Until = unreadable
	}
}

// isBrief reports whether a wait is too short to be part of a customer's calendar.
func (n *node) isBrief() bool { return n.step.Until == "" && n.step.Wait < 5*time.Minute }

// clock returns the time of day at which a schedule fires, if it has one.
func (n *node) clock() string {
	rules := n.params.Get("rule").Get("interval").Items()
	if n.kind == "cron" {
		rules = n.params.Get("triggerTimes").Get("item").Items()
	}
	if len(rules) != 1 {
		return ""
	}
	rule := rules[0]
	var hour, minute string
	switch period := rule.Get("field", "mode").Or("days"); {
	case period == "cronExpression", period == "custom":
		hour, minute = cronClock(rule.Get("expression", "cronExpression"))
	case n.kind == "cron" && (period == "days" || period == "everyDay" || period == "everyWeek" || period == "everyMonth"):
		hour, minute = rule.Get("hour").Or("14"), rule.Get("minute").Or("0")
	case period == "days", period == "weeks", period == "months":
		hour, minute = rule.Get("triggerAtHour").Or("0"), rule.Get("triggerAtMinute").Or("0")
	}
	h, hourErr := strconv.ParseUint(hour, 10, 8)
	m, minuteErr := strconv.ParseUint(minute, 10, 8)
	if hourErr != nil || minuteErr != nil || h > 23 || m > 59 {
		return ""
	}
	return fmt.Sprintf("%02d:%02d", h, m)
}

// cronClock reads an expression of five fields, or of six with seconds first.
func cronClock(expression jsondoc.Value) (hour, minute string) {
	text, _ := literal(expression, "")
	fields := strings.Fields(text)
	if len(fields) != 5 && len(fields) != 6 {
		return "", ""
	}
	return fields[len(fields)-4], fields[len(fields)-5]
}
