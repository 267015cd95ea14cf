package export_test

import (
	"slices"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/lint"
)

func cart(rows string) string {
	return workflow("Abandoned Cart | webhook\nFirst | gmail\nDay | wait 1 | \"unit\":\"days\"\n" + rows + "Second | gmail")
}

// threeTexts writes the nodes X, Y and Z, each leading to an SMS.
func threeTexts(kind, parameters string) (rows string) {
	for _, name := range []string{"X", "Y", "Z"} {
		rows += name + "|" + kind + "|" + parameters + "\nText " + name + "| twilio 1 | |\n"
	}
	return rows
}

func filtered(conditions ...string) string { return `"profile_filter":` + groups(conditions...) + "," }

// Each export is audited for one rule, which it must or must not break.
var findings = []struct {
	rule, name, export string
	want               bool
}{
	{"L002", "switch with no fallback", workflow("In | webhook\nPlan | switch 3 | \"rules\":{} | A ; A ; A\nA | gmail"), true},
	{"L002", "switch with its rules blanked", workflow("In | webhook\nPlan | switch 3 | | A ; A ; A\nA | gmail"), false},
	{"L002", "switch on a model's labels", workflow("In | webhook\nAI | @n8n/n8n-nodes-langchain.agent\nPlan | switch 3 | \"rules\":{} | A ; A ; A\nA | gmail"), false},
	{"L002", "switch with a fallback", workflow("In | webhook\nPlan | switch 3 | \"options\":{\"fallbackOutput\":\"extra\"} | A ; A ; A\nA | gmail"), false},
	{"L002", "switch that sends nothing", workflow("In | webhook\nPlan | switch 3 | \"rules\":{} | A ; A ; A\nA | set"), false},
	{"L002", "switch on ranges", workflow("In | webhook\nDays | switch 3 | \"rules\":{\"operation\":\"lte\"} | A ; A ; A\nA | gmail"), false},
	{"L006", "three at once", workflow("In | webhook | | X, Y, Z\n" + threeTexts("shopify", "")), true},
	{"L006", "three lookups that merge", workflow("In | webhook | | X, Y, Z\nX | shopify | | M\nY | shopify | | M\nZ | shopify | | M\nM | merge\nText | twilio 1"), false},
	{"L006", "three queries", workflow("In | scheduleTrigger | | X, Y, Z\n" + threeTexts("shopify", "")), false},
	{"L006", "three tests of one field", workflow("In | webhook | | X, Y, Z\n" + threeTexts("if", `"conditions":{"conditions":[{"leftValue":"day"}]}`)), false},
	{"L003", "no counter", workflow("In | webhook\nMail | gmail\nDay | wait 1\nDiscount? | if | | ; Mail"), true},
	{"L003", "a counter", workflow(`In | webhook
		Mail | gmail
		Day | wait 1
		Again? | if | "conditions":{"conditions":[{"leftValue":"={{ $runIndex }}","rightValue":3}]} | Mail`), false},
	{"L003", "retry of a send that failed", workflow(`In | webhook
		Mail | gmail 2 "onError":"continueErrorOutput", | | ; Pause
		Pause | wait 1.1 | | Mail`), false},
	{"L003", "a count of orders", workflow("In | webhook\nMail | gmail\nDay | wait 1\nBought? | if | \"value1\":\"={{ $json.orders_count }}\" | ; Mail"), true},
	{"L003", "a conversation", workflow("In | webhook\nMail | gmail\nAnswer | wait 1 | \"resume\":\"form\"\nValid? | if | | ; Mail"), false},
	{"L007", "after a wait", workflow("In | webhook\nW | wait 1\nText | twilio 1"), true},
	{"L007", "an answer", workflow("In | webhook\nText | twilio 1"), false},
	{"L007", "behind a test of the hour", workflow("In | webhook\nW | wait 1\nBusiness hours? | if\nText | twilio 1"), false},
	{"L007", "switched off", flow("x", "", `send-sms "message":{"sms_quiet_hours_enabled":false}`), true},
	{"L007", "Klaviyo's default", flow("x", "", `send-sms `), false},
	{"L010", "every event", flow("x", "", email(""), email("")), true},
	{"L010", "a thank-you", flow("x", "", email("")), false},
	{"L010", "receipts", flow("x", "", email(`"transactional":true`), email(`"transactional":true`)), false},
	{"L010", "a new event calls each off", flow("x", "", email(`"additional_filters":`+groups(count("START", "equals", 0))), email("")), false},
	{"L010", "once", flow("x", `"reentry_criteria":{"duration":1,"unit":"alltime"},`, email(""), email("")), false},
	{"L014", "link to nowhere", flow("x", "", `{"type":"code","links":{"next":"7"}}`), true},
	{"L015", "loose message", workflow("In | webhook\nA | set | |\nMail | gmail"), true},

	{"L016", "seconds between messages", workflow("In | webhook\nA | gmail\nWait | wait 1.1\nB | gmail"), true},
	{"L016", "beside a long wait", workflow("In | webhook\nA | gmail\nWait | wait 1.1\nW | wait 1\nB | gmail"), false},
	{"L016", "a throttle", workflow("In | webhook\nEach | splitInBatches 3 | | ; A\nA | gmail\nWait | wait 1.1\nB | gmail | | Each"), false},
	{"L016", "polling", workflow("In | webhook\nA | gmail\nWait | wait 1.1\nReady? | if | | B ; Wait\nB | gmail"), false},
	{"L016", "no wait at all", flow("x", "", email(""), `send-sms `), false},

	{"L017", "nothing", cart(""), true},
	{"L017", "an If on old data", cart("Bought? | if\n"), true},
	{"L017", "a log, then an If", cart("Log | googleSheets 4 | \"operation\":\"append\"\nBought? | if\n"), true},
	{"L017", "a read, then an If", cart("Orders | shopify 1 | \"operation\":\"getAll\"\nBought? | if\n"), false},
	{"L017", "another branch of the workflow", workflow(`In | webhook
		Kind | if | | Cart recovery ; Welcome
		Cart recovery | gmail | |
		Welcome | gmail
		W | wait 1
		Tips | gmail`), false},
	{"L017", "minutes after a check", cart("Orders | shopify 1\nBought? | if\nText | twilio 1\nW | wait 1 | \"unit\":\"minutes\"\n"), false},
	{"L017", "a coupon, then code", cart("Generate Coupon | httpRequest 4\nFormat | code\n"), true},
	{"L017", "thanks to a buyer", cart("Orders | shopify 1\nBought? | if | | Thank You ; Second\nThank You | gmail\nW | wait 1\nReview | gmail | |\n"), false},
	{"L017", "only the subject", workflow("In | webhook\nA | gmail 2 | \"subject\":\"You left this in your cart\"\nW | wait 1\nB | gmail"), true},
	{"L017", "named at the end", `{"name":"Cart recovery",` + workflow("In | webhook\nA | gmail\nW | wait 1\nB | gmail\nLog Cart Recovery | set")[1:], true},
	{"L017", "new or returning", flow("Cart", "", email(""), delay(1, "days"), `{"type":"conditional-split","data":{"profile_filter":`+
		strings.Replace(groups(count("ORDER", "greater-than", 0)), "flow-start", "alltime", 1)+`},"links":{"next_if_true":"4","next_if_false":"5"}}`, email(""), email("")), true},
	{"L017", "not opened", flow("Cart", filtered(`{"metric_filters":[{"property":"Campaign Name"}],`+count("OPEN", "equals", 0)[1:]), email(""), delay(1, "days"), email("")), true},
	{"L017", "a flow called Checkout", flow("v4 Checkout", "", email(""), delay(1, "days"), email("")), true},
	{"L017", "no filter", flow("Cart", "", email(""), delay(1, "days"), email("")), true},
	{"L017", "only the trigger", flow("Cart", filtered(count("START", "equals", 0)), email(""), delay(1, "days"), email("")), true},
	{"L017", "flow filter", flow("Cart", filtered(count("ORDER", "less-than", 1)), email(""), delay(1, "days"), email("")), false},
	{"L017", "message filter", flow("Cart", "", email(""), delay(1, "days"), email(`"additional_filters":`+groups(count("ORDER", "equals", 0)))), false},
	{"L017", "split", flow("Cart", "", email(""), delay(1, "days"),
		`{"type":"conditional-split","data":{"profile_filter":`+groups(count("ORDER", "greater-than", 0))+`},"links":{"next_if_false":"4"}}`, email("")), false},
	{"L017", "a hotel's checkout", flow("After checkout", "", email(""), delay(1, "days"), email("")), false},
	{"L017", "named trigger", `{"meta":{"names":{"START":"Added to Cart"}},` + flow("x", "", email(""), delay(1, "days"), email(""))[1:], true},

	{"L018", "ORed exclusions", flow("x", filtered(count("A", "equals", 0)+","+count("B", "equals", 0)), email("")), true},
	{"L018", "ORed with not in this flow", flow("x", filtered(count("A", "equals", 0)+`,{"type":"profile-not-in-flow","timeframe_filter":{"operator":"alltime"}}`), email("")), true},
	{"L018", "zero as 0.0", strings.ReplaceAll(flow("x", filtered(count("A", "equals", 0)+","+count("B", "equals", 0)), email("")), ":0}", ":0.0}"), true},
	{"L018", "ANDed exclusions", flow("x", filtered(count("A", "equals", 0), count("B", "equals", 0)), email("")), false},
	{"L018", "an event after entry", flow("x", filtered(count("A", "greater-than", 0)), email("")), true},
	{"L018", "the trigger itself", flow("x", filtered(count("START", "greater-than", 0)), email("")), false},
	{"L018", "flow against message", flow("x", filtered(count("A", "equals", 0)), email(`"additional_filters":`+groups(count("A", "greater-than", 0)))), true},
	{"L018", "ORed wishes", flow("x", "", email(`"additional_filters":`+groups(count("A", "greater-than", 0)+","+count("B", "greater-than", 0)))), false},

	{"L020", "not an expression", workflow(`In | webhook` + "\n" + `A | gmail 2 | "subject":"Hi {{ $json.name }}"`), true},
	{"L020", "an expression", workflow(`In | webhook` + "\n" + `A | gmail 2 | "subject":"=Hi {{ $json['[Company Name]'] }}"`), false},
	{"L020", "a sender to fill in", workflow(`In | webhook` + "\n" + `A | emailSend 2 | "fromEmail":"your_email_address"`), true},
	{"L020", "not live", strings.Replace(workflow(`In | webhook`+"\n"+`A | gmail 2 | "subject":"[Company Name]"`), "true", "false", 1), false},

	{"L022", "a schedule's default hour", workflow(`Daily | scheduleTrigger 1.2 | "rule":{"interval":[{}]}` + "\nA | gmail"), true},
	{"L022", "cron at night", workflow(`Daily | scheduleTrigger 1.2 | "rule":{"interval":[{"field":"cronExpression","expression":"0 23 * * *"}]}` + "\nA | twilio 1"), true},
	{"L022", "by day", workflow(`Daily | scheduleTrigger 1.2 | "rule":{"interval":[{"triggerAtHour":9}]}` + "\nA | gmail"), false},
	{"L022", "at night", flow("x", "", `time-delay "value":1,"delay_until_time":"03:00:00"`, email("")), true},
	{"L022", "night, then hours", flow("x", "", `time-delay "value":1,"delay_until_time":"03:00:00"`, delay(6, "hours"), email("")), false},
	{"L022", "held until morning", flow("x", "", `time-delay "value":1,"delay_until_time":"03:00:00"`, `send-sms "status":"live"`), false},
	{"L022", "the account's clock", flow("x", "", `time-delay "value":1,"delay_until_time":"10:00:00","timezone":"US/Eastern"`, email("")), true},
	{"L022", "a zone with no time", flow("x", "", `time-delay "value":1,"timezone":"US/Eastern"`, email("")), false},

	{"L023", "a draft", flow("x", "", `send-email `), true},
	{"L023", "manual", flow("x", "", `send-email "status":"manual"`), false},
	{"L023", "too close", flow("x", "", email(""), delay(15, "hours"), email("")), true},
	{"L023", "far enough", flow("x", "", email(""), delay(16, "hours"), email("")), false},
	{"L023", "switched off", flow("x", "", email(""), delay(1, "hours"), email(`"smart_sending_enabled":false`)), false},
	{"L023", "another channel", flow("x", "", email(""), `send-sms "status":"live"`), false},
	{"L023", "for different people", flow("x", "", email(`"additional_filters":`+groups(count("A", "equals", 0))), email("")), false},
}

func TestFindings(t *testing.T) {
	for _, c := range findings {
		j := read(t, c.export).Journeys[0]
		if got := ruleIDs(j); slices.Contains(got, c.rule) != c.want {
			t.Errorf("%s, %s: got %v", c.rule, c.name, got)
		}
		checkRoundTrip(t, j)
	}
}

func TestWorkflowsThatCallEachOther(t *testing.T) {
	calling := func(id, other string) string {
		return `{"id":"` + id + `",` + workflow("In | executeWorkflowTrigger\nMail | gmail\nCall | executeWorkflow 1 | \"workflowId\":{\"value\":\"" + other + "\"}")[1:]
	}
	found := lint.Audit(read(t, "["+calling("A", "B")+","+calling("B", "A")+"]").Journeys, lint.DefaultConfig())
	if len(found) != 1 || found[0].RuleID != "L021" {
		t.Errorf("got %+v", found)
	}
}
