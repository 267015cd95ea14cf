package n8n

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/pkg/journey"
)

const (
	basePrefix = "n8n-nodes-base."
	aiPrefix   = "@n8n/n8n-nodes-langchain."
)

// builtinTypes names the nodes of n8n-nodes-base 2.41, bar its triggers.
//
//go:embed builtin.txt
var builtinTypes string

var builtin = sync.OnceValue(func() map[string]bool {
	set := make(map[string]bool, 400)
	for name := range strings.FieldsSeq(builtinTypes) {
		set[name] = true
	}
	return set
})

// role is what a node means for the person who goes through it.
type role uint8

const (
	passes     role = iota // reshapes the item
	calls                  // reads from, or writes to, another system
	sends                  // a message to the customer
	alerts                 // a message to someone else
	agentSends             // a tool with which an AI agent may send
	waits
	splits
	batches
	unknown
)

type node struct {
	at         jsondoc.Value
	params     jsondoc.Value
	name, kind string
	nameWords  []string // once asked for
	version    float64
	role       role
	step       journey.Step // all but its links
	recipient  string       // of a send, as written
	outputs    [][]*node    // every target of an output runs

	trigger, disabled bool
	catches           bool // its last output takes the items that failed
	fixedRecipient    bool // of a send that is written for the customer
	mayBeCustomer     bool // of an alert, on a channel that customers use too
	isModel           bool
	awaitsReply       bool
	attached          bool // a model or tool of an agent, and no part of the path
	linked            bool // some link leads to it

	visited bool
	depth   int   // on the trail being followed, or 0
	done    *node // of a batch, what follows the last item
	marks   mark
}

// readNode returns nil for what is not a step.
func readNode(at jsondoc.Value) *node {
	fullType := at.Get("type").Text()
	if !at.IsObject() || fullType == basePrefix+"stickyNote" {
		return nil
	}
	n := &node{
		at: at, params: at.Get("parameters"), name: at.Get("name").Or(fullType),
		kind:     fullType[strings.LastIndexByte(fullType, '.')+1:],
		disabled: at.Get("disabled").Bool(false),
		catches:  at.Get("onError").Text() == "continueErrorOutput",
	}
	n.version, _ = at.Get("typeVersion").Number()
	n.step = journey.Step{ID: n.name, Type: journey.Update, Note: n.kind, Pos: at.PosOf("name")}
	if n.name == "" || journey.Leaves(n.name) {
		n.step.ID = strings.TrimSpace(n.name + " (node)")
	}
	n.trigger = strings.HasSuffix(strings.ToLower(n.kind), "trigger") ||
		slices.Contains([]string{"webhook", "cron", "interval", "emailReadImap", "start"}, n.kind)
	switch {
	case n.disabled:
		n.step.Note, n.catches = n.kind+", disabled", false
	case n.trigger:
	case strings.HasPrefix(fullType, basePrefix):
		n.classifyBuiltin()
	case strings.HasPrefix(fullType, aiPrefix):
		n.isModel = true
		if n.kind == "textClassifier" || n.kind == "sentimentAnalysis" || n.kind == "guardrails" {
			n.role = splits
		}
	case !n.readUnknownSend(fullType):
		n.role = unknown
	}
	if n.role == unknown {
		n.step.Type, n.step.Note = journey.Opaque, fullType
	}
	return n
}

func (n *node) classifyBuiltin() {
	switch n.kind {
	case "if", "switch", "filter", "compareDatasets":
		n.role = splits
	case "splitInBatches":
		n.role = batches
	case "wait":
		n.readWait()
	case "form":
		if n.params.Get("operation").Text() != "completion" {
			n.role, n.step.Type, n.step.Until = waits, journey.Delay, journey.UntilReply
		}
	case "httpRequest":
		if !n.readRequest() {
			n.role, n.step.Type = calls, journey.Webhook
		}
	case "executeWorkflow":
		n.role = unknown
		id := n.params.Get("workflowId")
		if id := id.Get("value").Or(id.Text()); id != "" && !isExpression(id) {
			n.step.Emits = []string{"workflow:" + id}
		}
	case "set", "code", "function", "functionItem", "noOp", "merge", "splitOut", "aggregate", "itemLists", "limit", "sort",
		"summarize", "executionData", "removeDuplicates", "renameKeys", "dateTime", "crypto", "html", "markdown", "respondToWebhook", "stopAndError":
	default:
		tool, isTool := strings.CutSuffix(n.kind, "Tool")
		switch {
		case isTool && n.sender(tool) != nil:
			n.role = agentSends
		case n.readSend():
		case builtin()[tool]:
			n.role = calls
		case !n.readUnknownSend(n.kind):
			n.role = unknown
		}
	}
}

func isExpression(value string) bool {
	return strings.HasPrefix(value, "=") && strings.Contains(value, "{{")
}

// literal returns a parameter's value, unless it is computed at run time.
// The editor keeps the = of an expression that was overtyped with plain text.
func literal(v jsondoc.Value, fallback string) (value string, fixed bool) {
	value = v.Or(fallback)
	if !isExpression(value) {
		return strings.TrimSpace(strings.TrimPrefix(value, "=")), true
	}
	constant := strings.Trim(value, "={} ")
	return constant, constant != "" && strings.Trim(constant, "0123456789.") == ""
}
