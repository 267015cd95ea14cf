package export_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"example.com/lifecycle/lifecycle-lint/internal/export"
	graph "example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/lifecycle-lint/lint"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
	"example.com/lifecycle/pkg/yamldoc"
)

// outline gives a journey's channels, longest path in hours and loop.
func outline(j *journey.Journey) string {
	var words []string
	for _, step := range j.Steps {
		switch step.Type {
		case journey.Message:
			words = append(words, string(step.Channel))
		case journey.Opaque:
			words = append(words, "opaque")
		}
	}
	g := graph.Build(j)
	if hours, fixed := g.LongestPathHours(); fixed {
		words = append(words, fmt.Sprintf("%.4gh", hours))
	} else {
		words = append(words, "?h")
	}
	if g.HasLoop() {
		words = append(words, "loop")
	}
	return strings.Join(words, " ")
}

const to = `"sendTo":"={{ $json.email }}"`

var structures = []struct{ name, export, want string }{
	{"wait defaults by version", workflow(`
		In | webhook
		A | wait 1
		B | wait 1.1 | "unit":"days"
		C | wait 1.1 | "amount":"={{ 30 }}","unit":"minutes"`), "121.5h"},
	{"computed wait", workflow(`In | webhook` + "\n" + `A | wait 1.1 | "amount":"={{ $json.n }}"`), "?h"},
	{"wait for a call", workflow(`In | webhook` + "\n" + `A | wait 1.1 | "resume":"webhook"`), "?h"},
	{"senders", workflow(`
		In | webhook
		A | sendGrid 1 | "resource":"mail"
		B | mailjet 1 | "resource":"sms"
		C | twilio 1 | "to":"=whatsapp:{{ $json.phone }}"
		D | sendInBlue 1
		E | vonage 1
		F | whatsApp 1
		G | httpRequest 4 | "method":"POST","url":"https://api.resend.com/emails"
		Send SMS | httpRequest 4 | "method":"POST","url":"https://gateway.example/v1"
		Send WhatsApp | n8n-nodes-other.chat 1`), "email sms whatsapp email sms whatsapp email sms whatsapp 0h"},
	{"not sends", workflow(`
		In | webhook
		A | sendGrid 1
		B | gmail 2 | "operation":"getAll"
		C | gmail 1 | "subject":"a draft"
		D | gmail 2 | "resource":"draft"
		E | gmail 2 | "sendTo":"crm@shop.example"
		New Lead Alert | gmail 2 | "sendTo":"={{ $json.to }}"
		F | gmail 2 | "sendTo":"={{ $json.managerEmail }}"
		G | slack
		H | twilio 1 "disabled":true,
		Send to Email Verification | httpRequest 4 | "method":"POST","url":"https://check.example"
		Notify Customer | gmail 2 | ` + to), "email 0h"},
	{"hand-written sends", workflow(`
		In | webhook
		A | sendGrid 1 | "to":"={{ $json.email }}"
		B | gmail 1 | "toList":["={{ $json.email }}"],"subject":"Hi"
		C | twilio 1 | "resource":"message","operation":"sendSms"
		D | twilio 1 | "from":"whatsapp:+15555550100"
		E | whatsapp 1 | "operation":"sendMessage"
		F | email 1 | "to":"={{ $json.email }}","subject":"Hi"
		Send Offer | n8n-nodes-resend.resend 1
		Send Template | n8n-nodes-x.y 1 "notes":"WhatsApp", | "operation":"post"
		Send Verification Email | httpRequest 4 | "method":"POST","url":"https://app.example/v1"
		Day 3 | httpRequest 4 | "method":"POST","url":"https://app.example/api/send-sms"`), "email email sms whatsapp whatsapp email email whatsapp email sms 0h"},
	{"blanked parameters", workflow("In | webhook\nCheck for Reply | gmail\nGet Thread | gmail\nCheck-in | gmail\nWeekly Report | gmail\nAdd to List | sendGrid 1"), "email 0h"},
	{"staff behind an expression", workflow(`
		In | webhook
		Config | set | "assignments":{"assignments":[{"name":"email","value":"crm@shop.example"},{"name":"phone","value":"={{ $json.phone }}"}]}
		A | gmail 2 | "sendTo":"={{ $('Config').item.json.email }}"
		B | twilio 1 | "to":"={{ $('Config').item.json.phone }}"
		C | gmail 2 | "sendTo":"={{ $json.repEmail }}"
		Send to Sales | gmail 2 | "sendTo":"={{ $json.to }}"
		Mail to Customer Success Team | gmail
		D | httpRequest 4 | "method":"POST","url":"https://api.resend.com/emails","jsonBody":"={\"to\": [\"crm@shop.example\"]}"`), "sms 0h"},
	{"customers behind a staff word", workflow(`
		In | webhook
		Shipping Notification | gmail 2 | "sendTo":"={{ $json.body.email }}"
		Welcome to the Team | gmail 2 | "sendTo":"={{ $json.to }}"
		Renewal Alert | gmail 2 | "sendTo":"={{ $json['Email Address'] }}"
		A | gmail 2 | "sendTo":"={{ $json.email ?? $env.FALLBACK }}"`), "email email email email 0h"},
	{"a test address left in", workflow(`
		In | webhook
		Review Request to Client | gmail 2 | "sendTo":"=me@shop.example"
		A | gmail 2 | "sendTo":"me@shop.example","message":"=Hi {{ $json.name }},"
		B | gmail 2 | "sendTo":"<Customer email>"
		New Client Alert | gmail 2 | "sendTo":"me@shop.example"`), "email email email 0h"},
	{"batch with no link back", workflow(`
		In | webhook
		Each | splitInBatches 3 | | Day ; Log
		Log | set | |
		Day | wait 1
		Mail | gmail | | Each`), "email 1h"},
	{"an alert to the customer", workflow("In | webhook\nWelcome | gmail 2 |" + to + "\nPayment Alert | gmail 2 |" + to), "email email 0h"},
	{"unknown nodes", workflow("In | webhook\nA | n8n-nodes-x.y\nB | futureNode\nC | executeWorkflow\nD | gmail"), "opaque opaque opaque email 0h"},
	{"send and wait", workflow("In | webhook\nAsk | gmail 2 | \"operation\":\"sendAndWait\"," + to), "email ?h"},
	{"batch, version 3", workflow(`
		In | webhook
		Each | splitInBatches 3 | | After ; Mail
		Mail | gmail
		Pause | wait 1 | | Each
		After | wait 1 | | Each`), "email 2h"},
	{"batch, version 2", workflow(`
		In | webhook
		Each | splitInBatches 2 | | Mail ; After
		Mail | gmail | | Each
		After | wait 1 | |`), "email 1h"},
	{"pages around a batch", workflow(`
		In | webhook
		Page | httpRequest
		Each | splitInBatches 3 | | Page ; Mail
		Mail | gmail | | Each`), "email 0h"},
	{"loop inside a batch", workflow(`
		In | webhook
		Each | splitInBatches 3 | | ; Mail
		Mail | gmail
		Day | wait 1
		Done? | if | | Each ; Mail`), "email 1h loop"},
	{"two triggers", workflow("A | webhook\nW | wait 1 | |\nB | formTrigger\nV | wait 1 | \"amount\":3"), "3h"},
	{"no trigger", workflow("Mail | gmail\nexit | wait 1"), "email 1h"},
	{"every Klaviyo send", flow("x", "",
		email(""), `send-sms "status":"manual"`, `send-mobile-push `, `send-whatsapp `, `send-email "status":"disabled"`,
		`send-mobile-push "message":{"push_type":"silent"}`, `send-internal-alert `, `send-webhook `, `code `, `list-update `,
		`content-experiment "main_action":{"type":"send-whatsapp"}`, `unsupported `, `time-delay "value":2`),
		"email sms push whatsapp whatsapp opaque 48h"},
	{"countdown", flow("x", "", `countdown-delay "value":2`, email("")), "email ?h"},
	{"many ways", flow("x", "",
		`{"type":"multi-branch-split","data":{"branches":[{"is_else":true,"order":2,"links":{"next":"3"}},{"order":1,"links":{"next":"2"}}]}}`,
		delay(1, "hours"), delay(30, "minutes")), "1.5h"},
	{"arm back to the entry", flow("x", "", delay(1, "days"), email(""),
		`{"type":"trigger-split","links":{"next_if_true":"1"}}`), "email 24h loop"},
}

func TestStructure(t *testing.T) {
	for _, c := range structures {
		j := read(t, c.export).Journeys[0]
		if got := outline(j); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
		checkRoundTrip(t, j)
	}
}

func checkRoundTrip(t *testing.T, j *journey.Journey) {
	t.Helper()
	text := journey.Marshal(j)
	back, err := journey.Parse("f.yaml", text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	summary := func(j *journey.Journey) string {
		return fmt.Sprint(outline(j), lint.TimelineOf(j, lint.DefaultConfig()).Pressure, ruleIDs(j))
	}
	if got, want := summary(back.Journeys[0]), summary(j); got != want {
		t.Errorf("as YAML it is %q, not %q:\n%s", got, want, text)
	}
}

func TestWrappers(t *testing.T) {
	const definition = `{"triggers":[],"entry_action_id":"1","actions":[{"temporary_id":"1","type":"send-sms","data":{"status":"live"}}]}`
	nodes := workflow("In | webhook")
	for text, want := range map[string]string{
		definition: "f active",
		workflow("In | webhook\nW | wait 1 | \"unit\":\"weeks\""):                                              "f active note",
		`{"name":"Olá","definition":` + definition + `}`:                                                       "ola active",
		`{"type":"flow","id":"Ab12Cd","attributes":{"status":"draft","definition":` + definition + `}}`:        "Ab12Cd draft",
		`{"data":[{"type":"flow","attributes":{"archived":true,"definition":` + definition + `}}]}`:            "f archived",
		`{"Ab12Cd":{"name":"A","definition":` + definition + `},"Ef34Gh":{"name":"B","definition":null}}`:      "a-Ab12Cd active note",
		"\n [" + nodes + "," + strings.Replace(nodes, "true", `"false"`, 1) + "]":                              "f active f-2 draft",
		`{"workflow":{"name":"Gallery","nodes":[{"name":"n8n-nodes-base.set"}],"workflow":` + nodes + "}}":     "gallery active",
		`{"nodes":[{"name":"A","type":"n8n-nodes-base.webhook"}],"connections":{"A":{"main":[{"node":"B"}]}}}`: "f draft note",
	} {
		var got []string
		file := read(t, text)
		for _, j := range file.Journeys {
			got = append(got, j.ID, string(j.Status))
		}
		if got := strings.TrimSpace(strings.Join(got, " ") + strings.Repeat(" note", len(file.Notes))); got != want {
			t.Errorf("%s\ngot %q, want %q", text, got, want)
		}
	}
}

func TestPositionsAndNotes(t *testing.T) {
	file := read(t, flow("x", "", email(`"name":"é","subject_line":"Hi"`), "mystery "))
	steps := file.Journeys[0].Steps
	if got, want := fmt.Sprint(steps[0].Pos, steps[0].Content[0].Pos, file.Notes[0].Pos), "dir/f.json:2:73 dir/f.json:2:92 dir/f.json:3:1"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if note := file.Notes[0].Text.In(i18n.EN); !strings.Contains(note, `"mystery"`) {
		t.Errorf("the note does not name the action: %s", note)
	}
}

func TestRefusals(t *testing.T) {
	for _, text := range []string{`{"name":"app"}`, `[1]`, `{id: x}`, `{"nodes":[{"type":"box"}],"connections":{}}`, `{"a":1, // comment` + "\n}"} {
		if _, err := export.Read("f.json", []byte(text)); !errors.Is(err, export.ErrNotExport) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	whole := workflow("In | webhook\nMail | gmail")
	for text, want := range map[string]string{
		`{"data":[{"type":"flow","attributes":{"name":"Listed","trigger_type":"Metric"}}]}`: "pull klaviyo",
		"[" + strings.Repeat(`{"actions":[],"entry_action_id":null},`, 10_001) + "0]":       "10,000 flows",
		whole[:len(whole)/2]:                        "cut short",
		strings.Replace(whole, "},\n", "}\n", 1):    "f.json:3:1: invalid JSON",
		strings.Repeat("[", 100_000):                "levels of nesting",
		workflow(strings.Repeat("A | set\n", 5001)): "5,000",
	} {
		_, err := export.Read("f.json", []byte(text))
		if _, ok := errors.AsType[*yamldoc.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
}
