package n8n

import (
	"slices"
	"strconv"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// trail is what lies between the entry and the node being followed.
// A lone node in it is the latest of its kind.
type trail struct {
	depth     int
	batch     *node
	splits    []*node // all of them
	message   *node
	wait      *node
	staffOnly bool
}

// since reports whether n is on the trail at or after start.
func since(n, start *node) bool { return n != nil && n.depth >= start.depth }

// follow walks from n, depth first, and rewires each link that leads back.
func (w *workflow) follow(n *node, t trail) {
	t.depth++
	n.visited, n.depth = true, t.depth
	w.reached = append(w.reached, n)
	switch {
	case n.disabled:
		n.outputs = n.outputs[:min(len(n.outputs), 1)]
	case n.role == batches:
		n.separateDone()
		t.batch = n
	case n.role == sends && t.staffOnly:
		n.alertStaff()
	case n.role == sends:
		t.message = n
	case n.role == waits:
		t.wait = n
		n.step.Throttle = n.step.Throttle || n.isBrief() && t.batch != nil && t.batch.done.depth == 0
	case n.role == splits:
		t.splits = append(t.splits, n)
	}
	for i, targets := range n.outputs {
		kept := targets[:0]
		for _, to := range targets {
			if to.depth > 0 {
				to = w.leadBack(n, to, t)
			}
			if to == nil {
				continue
			}
			if kept = append(kept, to); !to.visited {
				w.follow(to, t)
			}
		}
		n.outputs[i] = kept
	}
	// With no link back n8n never gets to "done". It is read as it was meant, and noted.
	if n.done != nil && !n.done.visited && len(n.done.outputs[0]) > 0 {
		w.note(n.at, i18n.M(
			"nada volta para %q, e por isso o n8n nunca segue pela saída done; ela foi lida como se seguisse",
			"nothing links back to %q, so n8n never takes its done output; it was read as though it did", n.name))
		n.outputs = append(n.outputs, []*node{n.done})
		w.follow(n.done, t)
	}
	n.depth = 0
}

// separateDone leaves a batch node with the way into its body, and moves what
// follows the last item to a node of its own.
func (n *node) separateDone() {
	outputs := append(n.outputs, nil, nil)
	body, done := outputs[0], outputs[1]
	if n.version >= 3 {
		body, done = done, body
	}
	if len(body) == 0 {
		body, done = done, nil
	}
	n.outputs, n.catches = [][]*node{body}, false
	n.done = &node{outputs: [][]*node{done}, step: journey.Step{ID: n.step.ID + " (done)", Type: journey.Update, Pos: n.step.Pos}}
}

// leadBack returns where a link back to an earlier node takes one person, or
// nil for nowhere.
func (w *workflow) leadBack(from, to *node, t trail) *node {
	switch {
	case to.role == batches && to.done.depth == 0 && len(to.done.outputs[0]) > 0:
		return to.done // the next item is someone else
	case since(t.batch, to):
		return nil
	}
	if since(t.wait, to) && !since(t.message, to) && t.wait.isBrief() {
		t.wait.step.Throttle = true // polling a job
	}
	// A cycle of more tests than this is not a retry, and the search stays linear.
	const mostTests = 16
	recent := t.splits[max(len(t.splits)-mostTests, 0):]
	at := slices.IndexFunc(recent, func(split *node) bool { return since(split, to) && split.countsAttempts() })
	if at < 0 {
		return to
	}
	counter := recent[at]
	passes := attemptLimit(counter.params, 0)
	if passes == 0 {
		passes = 2
		w.note(counter.at, i18n.M(
			"o limite do laço em %q só se sabe na execução; foram contadas 2 passagens",
			"the cap of the loop at %q is known only in the run; 2 passes were counted", counter.name))
	}
	id := from.step.ID + " (back to " + to.step.ID + ")"
	loop := w.byName[id]
	if loop == nil {
		loop = &node{visited: true, step: journey.Step{ID: id, Type: journey.Loop, To: to.ref(), MaxIterations: passes, Pos: counter.step.Pos}}
		w.byName[id], w.reached = loop, append(w.reached, loop)
	}
	return loop
}

// lookalikes removes what only resembles a counter, or counts what the person did.
var lookalikes = strings.NewReplacer("account", "", "discount", "", "countr", "", "entries", "", "indexof", "",
	"orders_count", "", "order_count", "", "ordercount", "", "orderscount", "", "reply_count", "", "replycount", "")

func (n *node) countsAttempts() bool {
	text := lookalikes.Replace(strings.ToLower(n.name + n.params.Raw()))
	return containsAny(text, "count", "attempt", "retries", "tries", "index", "iteration", "max", "limit", "remaining", "hasmore", "has more", "tentativa")
}

// attemptLimit finds the first number that a condition compares with, or 0.
func attemptLimit(v jsondoc.Value, depth int) int {
	const deepest, highest = 5, 1000
	text, _ := literal(v.Get("rightValue", "value2"), "")
	if limit, err := strconv.Atoi(text); err == nil && limit > 0 {
		return min(limit, highest)
	}
	if depth == deepest {
		return 0
	}
	for _, item := range v.Children() {
		if limit := attemptLimit(item, depth+1); limit > 0 {
			return limit
		}
	}
	return 0
}
