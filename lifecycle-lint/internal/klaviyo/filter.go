package klaviyo

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/textfile"
)

// opaque is the operator of a condition that is compared only as a whole.
const opaque = "matches"

// filter is a set of condition groups, and what it means for the flow.
type filter struct {
	all []journey.Filter // one a group

	asksPurchase bool // looks at recent purchases, either way
	asksHistory  bool // looks at purchases of all time
	stopsBuyers  bool // wants none
	restarts     bool // wants no new trigger event since the flow began

	onlyOnce bool
	cooldown time.Duration
}

// readFilter reads groups, which must all hold, of conditions, of which one must.
func (f *flow) readFilter(v jsondoc.Value) filter {
	var out filter
	for _, group := range v.Get("condition_groups").Items() {
		list := group.Get("conditions")
		conditions := list.Items()
		var anyOf []journey.Filter
		for _, condition := range conditions {
			if len(conditions) == 1 && condition.Get("type").Text() == "profile-not-in-flow" {
				out.limitReentry(condition.Get("timeframe_filter"))
				continue
			}
			one := f.readCondition(condition, &out)
			one.Pos = condition.PosOf("metric_id", "property", "field")
			anyOf = append(anyOf, one)
		}
		if len(anyOf) > 1 {
			anyOf = []journey.Filter{{AnyOf: anyOf, Pos: list.Pos()}}
		}
		out.all = append(out.all, anyOf...)
	}
	return out
}

func (out *filter) limitReentry(timeframe jsondoc.Value) {
	quantity, _ := timeframe.Get("quantity").Number()
	cooldown, isSpan := span(quantity, timeframe.Get("unit").Text())
	out.cooldown, out.onlyOnce = max(out.cooldown, cooldown), out.onlyOnce || !isSpan
}

func (f *flow) readCondition(condition jsondoc.Value, out *filter) journey.Filter {
	kind := condition.Get("type").Text()
	switch kind {
	case "profile-metric":
		return f.readMetric(condition, out)
	case "profile-property":
		property := condition.Get("property").Text()
		out.mayAskPurchase(property)
		return comparison(property, condition.Get("filter"))
	case "metric-property", "price-drop-property", "low-inventory-property", "custom-object-property", "action-output":
		return comparison("event."+condition.Get("field").Text(), condition.Get("filter"))
	case "profile-group-membership":
		if groups := condition.Get("group_ids").Items(); len(groups) == 1 {
			one := journey.Filter{Field: f.group(groups[0].Text()), Op: journey.Equals, Window: window(condition.Get("timeframe_filter"))}
			if one.Values = []string{"member"}; !condition.Get("is_member").Bool(true) {
				one.Op = journey.NotEquals
				out.mayAskPurchase(one.Field)
			}
			return one
		}
	case "profile-predictive-analytics":
		if !condition.Get("predicted_channel").Exists() {
			return comparison(condition.Get("dimension").Text(), condition.Get("filter"))
		}
	case "profile-not-in-flow", "profile-not-sent-email", "profile-not-sent-sms", "profile-not-sent-push":
		// Each is a count of zero, and so an exclusion like any other.
		return journey.Filter{Field: strings.TrimPrefix(kind, "profile-not-"), Op: journey.Equals, Values: []string{"0"}, Window: window(condition.Get("timeframe_filter"))}
	case "profile-sample":
		return journey.Filter{Field: "random " + condition.Get("percentage").Text() + "%", Op: opaque}
	case "profile-marketing-consent":
		kind = condition.Get("consent").Get("channel").Text() + " consent"
	case "profile-region":
		return journey.Filter{Field: "in " + condition.Get("region").Text(), Op: journey.Equals, Values: []string{condition.Get("in_region").Or("true")}}
	}
	// Any other condition matches only itself.
	if kind == "" {
		kind = "condition"
	}
	return journey.Filter{Field: kind, Op: opaque, Values: []string{condition.Compact()}}
}

// mayAskPurchase gives the benefit of the doubt to a property or a segment
// whose name speaks of buying.
func (out *filter) mayAskPurchase(name string) {
	if mentions(name, "purchas", "order", "buyer", "bought", "customer", "compr", "pedido") {
		out.asksPurchase, out.stopsBuyers = true, true
	}
}

func mentions(name string, stems ...string) bool {
	return slices.ContainsFunc(textfile.Words(name), func(word string) bool {
		return slices.ContainsFunc(stems, func(stem string) bool { return strings.HasPrefix(word, stem) })
	})
}

func (f *flow) readMetric(condition jsondoc.Value, out *filter) journey.Filter {
	id := condition.Get("metric_id").Text()
	field := f.metric(id)
	if measurement := condition.Get("measurement").Or("count"); measurement != "count" {
		field += " " + measurement
	}
	narrowed := condition.Get("metric_filters").Items()
	for _, where := range narrowed {
		part := comparison(where.Get("property").Text(), where.Get("filter"))
		field += " [" + part.Field + " " + string(part.Op) + " " + strings.Join(part.Values, ", ") + "]"
	}
	one := comparison(field, condition.Get("measurement_filter"))
	one.Window = window(condition.Get("timeframe_filter"))
	// A count is never negative, so these all say "zero times".
	if value := strings.Join(one.Values, ","); one.Op == journey.Lt && value == "1" || one.Op == journey.Lte && value == "0" {
		one.Op, one.Values = journey.Equals, []string{"0"}
	}
	never := one.Op == journey.Equals && slices.Equal(one.Values, []string{"0"})
	one.ChecksPurchase = never && one.Window == journey.SinceEntry
	out.restarts = out.restarts || one.ChecksPurchase && id == f.triggerMetric && len(narrowed) == 0
	if f.mayBePurchase(id) && !slices.ContainsFunc(narrowed, isAboutMessage) {
		allTime := one.Window == "alltime"
		out.asksPurchase, out.asksHistory = out.asksPurchase || !allTime, out.asksHistory || allTime
		out.stopsBuyers = out.stopsBuyers || never
	}
	return one
}

// isAboutMessage recognises the properties that only a message's events have, such as its being opened.
func isAboutMessage(where jsondoc.Value) bool {
	return slices.Contains([]string{"$flow", "$message", "Campaign Name", "Subject", "Message Name", "Bot Click", "machine_open"}, where.Get("property").Text())
}

// mayBePurchase reports whether a metric could be the order that a recovery is
// after. Ids are opaque, so unless it is named, any but the trigger could.
func (f *flow) mayBePurchase(id string) bool {
	name := f.names.Get(id).Text()
	if name == "" {
		return id != f.triggerMetric
	}
	return mentions(name, "order", "purchas", "complet", "compr", "pedido") ||
		id != f.triggerMetric && !mentions(name, "checkout", "cart", "viewed", "active", "email", "sms", "push", "text")
}

func window(timeframe jsondoc.Value) string {
	switch operator := timeframe.Get("operator").Text(); operator {
	case "":
		return ""
	case "flow-start":
		return journey.SinceEntry
	case "alltime":
		return operator
	default:
		return strings.Join(append([]string{operator}, operands(timeframe)...), " ")
	}
}

func operands(test jsondoc.Value) []string {
	var values []string
	for _, key := range []string{"value", "date", "start", "end", "quantity", "unit"} {
		v := test.Get(key)
		for _, item := range v.Items() {
			values = append(values, operand(item))
		}
		if !v.IsNull() && !v.IsArray() {
			values = append(values, operand(v))
		}
	}
	return values
}

// operand spells 0.0 as 0: a script that saved the flow may have rewritten its numbers.
func operand(v jsondoc.Value) string {
	if whole, fraction, ok := strings.Cut(v.Raw(), "."); ok && strings.Trim(fraction, "0") == "" {
		return whole
	}
	return v.Text()
}

var operators = map[string]journey.Op{
	"greater-than": journey.Gt, "greater-than-or-equal": journey.Gte,
	"less-than": journey.Lt, "less-than-or-equal": journey.Lte,
	"is-set": journey.Exists, "not-set": journey.NotExists,
	"after": journey.Since, "between-static": journey.BetweenDates,
}

// comparison reads Klaviyo's {type, operator, value} on a field.
func comparison(field string, test jsondoc.Value) journey.Filter {
	operator := test.Get("operator").Or(opaque)
	one := journey.Filter{Field: field, Op: operators[operator], Values: operands(test)}
	quantity, _ := test.Get("quantity").Number()
	length, isSpan := span(quantity, test.Get("unit").Text())
	switch {
	case isSpan && (operator == "in-the-last" || operator == "at-least"):
		one.Values = []string{strconv.FormatFloat(length.Hours()/24, 'g', -1, 64)}
		if one.Op = journey.WithinDays; operator == "at-least" {
			one.Op = journey.MoreThanDays
		}
	case one.Op == "":
		one.Op = journey.Op(strings.ReplaceAll(operator, "-", "_"))
	}
	if !one.Op.TakesList() && len(one.Values) > 1 {
		one.Values = []string{strings.Join(one.Values, " ")}
	}
	return one
}
