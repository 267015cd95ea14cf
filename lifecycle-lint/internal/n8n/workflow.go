// Package n8n turns n8n workflows into journeys.
//
// A workflow moves lists of items; a journey follows one person. The importer
// reads each node's role, rewires the links to what one item goes through, and
// writes a step for each node on the way.
package n8n

import (
	"slices"
	"strings"

	"example.com/lifecycle/lifecycle-lint/internal/jsondoc"
	"example.com/lifecycle/pkg/i18n"
	"example.com/lifecycle/pkg/journey"
)

// Import adds to file each workflow under root. Its error is a *yamldoc.Error.
func Import(root jsondoc.Value, file *journey.File) error {
	return find(root, "", 0, file)
}

// find looks for workflows by their shape: the editor saves one, the command
// line a list, and the API and the template gallery wrap them.
func find(v jsondoc.Value, name string, depth int, file *journey.File) error {
	const deepestWrapper = 3
	if len(file.Journeys) > journey.MaxFlows {
		return nil
	}
	name = v.Get("name").Or(name)
	if nodes := v.Get("nodes"); nodes.IsArray() && (v.Get("connections").IsObject() ||
		!v.Get("workflow").Exists() && strings.Contains(nodes.Raw(), basePrefix)) {
		w := workflow{file: file, fields: v}
		return w.read(name)
	}
	if depth == deepestWrapper {
		return nil
	}
	for _, item := range v.Children() {
		if err := find(item, name, depth+1, file); err != nil {
			return err
		}
	}
	return nil
}

type workflow struct {
	file   *journey.File
	fields jsondoc.Value

	nodes   []*node
	byName  map[string]*node
	reached []*node // in the order that a person first meets them
}

func (w *workflow) read(name string) error {
	items := w.fields.Get("nodes").Items()
	if len(items) > journey.MaxSteps {
		return w.fields.Pos().Errorf("o fluxo passa do limite de %d nós; divida-o", "the workflow is over the limit of %d nodes; split it", journey.MaxSteps)
	}
	j := &journey.Journey{ID: w.fields.Get("id").Text(), Name: name, Status: journey.Draft, ImportedFrom: journey.N8n, Pos: w.fields.PosOf("name")}
	if w.fields.Get("isArchived").Bool(false) {
		j.Status = journey.Archived
	} else if w.fields.Get("active").Bool(false) {
		j.Status = journey.Active
	}
	w.byName = make(map[string]*node, len(items))
	for _, item := range items {
		if n := readNode(item); n != nil {
			w.nodes, w.byName[n.name] = append(w.nodes, n), n
		}
	}
	// Other tools also save {nodes, connections}; n8n's types are PACKAGE.NODE.
	if len(items) > 0 && !strings.Contains(w.fields.Get("nodes").Raw(), "n8n-") {
		return nil
	}
	w.settleRecipients()
	w.readConnections()
	entries := w.entries()
	for _, entry := range entries {
		if !entry.visited {
			w.follow(entry, trail{staffOnly: entry.kind == "errorTrigger"})
		}
	}
	w.markData(entries)
	w.markClock(entries)
	w.markPurchaseChecks()
	w.describeEntry(j, entries)
	j.Steps = w.steps(entries)
	w.noteGuesses()
	w.file.Journeys = append(w.file.Journeys, j)
	return nil
}

// readConnections links nodes by name. Only "main" links carry items; the
// others attach a model or a tool to an agent.
func (w *workflow) readConnections() {
	var missing []string
	connections := w.fields.Get("connections")
	for source, links := range connections.Members() {
		from := w.byName[source]
		if from == nil {
			missing = append(missing, source)
			continue
		}
		from.attached = links.IsObject() && !links.IsEmpty() && !links.Get("main").Exists()
		from.outputs = nil
		for _, output := range links.Get("main").Items() {
			var targets []*node
			for _, name := range targetNames(output, 0) {
				if to := w.byName[name]; to == nil {
					missing = append(missing, name)
				} else if !slices.Contains(targets, to) {
					targets, to.linked = append(targets, to), true
				}
			}
			// Hand-written files leave the inner list out, or add one.
			if output.IsObject() && from.role != splits && from.role != batches && len(from.outputs) > 0 {
				from.outputs[0] = append(from.outputs[0], targets...)
			} else {
				from.outputs = append(from.outputs, targets)
			}
		}
	}
	if slices.Sort(missing); len(missing) > 0 {
		w.note(connections, i18n.M(
			"há ligações com nós que não existem, e o caminho acaba nelas: %s",
			"some connections name nodes that do not exist, and the path ends there: %s", quoted(slices.Compact(missing))))
	}
}

func targetNames(v jsondoc.Value, depth int) []string {
	if v.IsObject() {
		return []string{v.Get("node").Text()}
	}
	if depth > 2 {
		return nil
	}
	var names []string
	for _, item := range v.Items() {
		names = append(names, targetNames(item, depth+1)...)
	}
	return names
}

// entries returns the triggers. A fragment that has none starts wherever no link leads.
func (w *workflow) entries() []*node {
	var found []*node
	for _, starts := range []func(*node) bool{
		func(n *node) bool { return n.trigger && !n.disabled && len(n.outputs) > 0 },
		func(n *node) bool { return !n.linked && len(n.outputs) > 0 },
		func(n *node) bool { return !n.attached && len(found) == 0 }, // the first node
	} {
		for _, n := range w.nodes {
			if starts(n) {
				found = append(found, n)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	// The error handler goes last, so that it claims only the nodes that are its own.
	isHandler := func(n *node) int { return strings.Count(n.kind, "errorTrigger") }
	slices.SortStableFunc(found, func(a, b *node) int { return isHandler(a) - isHandler(b) })
	return found
}

func (w *workflow) describeEntry(j *journey.Journey, entries []*node) {
	j.Entry = journey.Entry{Trigger: "event", Pos: j.Pos}
	if len(entries) == 1 {
		entry := entries[0]
		j.Entry.Pos = entry.step.Pos
		switch {
		case entry.isSchedule():
			j.Entry.Trigger = "schedule"
		case entry.isManual():
			j.Entry.Trigger = "manual"
		case entry.kind == "executeWorkflowTrigger":
			if j.ID != "" {
				j.Entry.Event = "workflow:" + j.ID
			}
		case entry.kind == "shopifyTrigger", entry.kind == "wooCommerceTrigger":
			// Only a shop's event says who enters. Two webhooks are not one audience.
			if topic := entry.params.Get("topic", "event").Text(); topic != "" {
				j.Entry.Event = strings.TrimSuffix(entry.kind, "Trigger") + ":" + topic
				j.Audience.Segment = j.Entry.Event
			}
		}
	}
	j.Audience.Pos = j.Entry.Pos
}

// noteGuesses names the nodes that were not understood, or that may have been misjudged.
func (w *workflow) noteGuesses() {
	var unknownNodes, staffNodes, fixedNodes []*node
	for _, n := range w.nodes {
		switch {
		case n.role == unknown && n.visited, n.attached && n.role == agentSends:
			unknownNodes = append(unknownNodes, n)
		case n.role == sends && n.fixedRecipient:
			fixedNodes = append(fixedNodes, n)
		case n.mayBeCustomer && n.visited:
			staffNodes = append(staffNodes, n)
		case n.step.Until == unreadable && n.visited:
			w.note(n.at, i18n.M(
				"a duração de %q não pôde ser lida; o n8n aceita um número de seconds, minutes, hours ou days",
				"the length of %q could not be read; n8n takes a number of seconds, minutes, hours or days", n.name))
		}
	}
	about := func(nodes []*node, pt, en string) {
		if len(nodes) > 0 {
			w.note(nodes[0].at, i18n.M(pt, en, names(nodes)))
		}
	}
	about(unknownNodes, "nós não entendidos; o que enviam ou esperam não foi contado: %s", "nodes not understood; what they send or wait is not counted: %s")
	about(fixedNodes, "contados como mensagens ao cliente, mas vão para um endereço fixo: %s", "counted as customer messages, but sent to a fixed address: %s")
	about(staffNodes, "não contados como mensagens ao cliente: %s", "not counted as customer messages: %s")
}

func (w *workflow) note(at jsondoc.Value, text i18n.Message) {
	w.file.Notes = append(w.file.Notes, journey.Note{Pos: at.Pos(), Text: text})
}

func names(nodes []*node) string {
	list := make([]string, len(nodes))
	for i, n := range nodes {
		list[i] = n.name
	}
	return quoted(list)
}

func quoted(list []string) string { return `"` + strings.Join(list, `", "`) + `"` }
