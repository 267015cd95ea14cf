package n8n

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/lifecycle/pkg/journey"
)

// builder writes the steps. One node may need several.
type builder struct{ steps []journey.Step }

// steps lists the entry first. A node that nothing leads to never runs, and is
// kept only if it is a message, whose author would want to know.
func (w *workflow) steps(entries []*node) []journey.Step {
	b := builder{make([]journey.Step, 0, len(w.reached)+4)}
	if len(entries) > 1 {
		first := journey.Step{ID: "(triggers)", Type: journey.Branch, Next: journey.Leave, Pos: entries[0].step.Pos}
		for _, entry := range entries {
			first.Arms = append(first.Arms, journey.Arm{Name: entry.step.ID, Steps: []string{entry.ref()}, Pos: entry.step.Pos})
		}
		if !slices.ContainsFunc(first.Arms, journey.Arm.IsDefault) {
			first.Arms[len(entries)-1].Name = journey.DefaultArm
		}
		b.steps = append(b.steps, first)
	}
	for _, n := range w.reached {
		b.add(n)
	}
	for _, n := range w.nodes {
		if n.role == sends && !n.visited {
			n.step.Next, n.step.RespectsQuietHours = journey.Leave, n.step.Channel.Intrusive()
			b.steps = append(b.steps, n.step)
		}
	}
	return b.steps
}

// failures returns the targets of the node's error output.
func (n *node) failures() []*node {
	if !n.catches || n.role == splits || len(n.outputs) < 2 {
		return nil
	}
	return n.outputs[len(n.outputs)-1]
}

// ref is the step that a link to n names. A send that fails sends nothing, so
// the fork to the error output comes before the node.
func (n *node) ref() string {
	if len(n.failures()) > 0 {
		return n.step.ID + " (fails?)"
	}
	return n.step.ID
}

func (b *builder) reserve() int {
	b.steps = append(b.steps, journey.Step{})
	return len(b.steps) - 1
}

func (b *builder) add(n *node) {
	if failures := n.failures(); len(failures) > 0 {
		at := b.reserve()
		arms := []journey.Arm{b.arm(n, "error", failures), {Name: journey.DefaultArm, Steps: []string{n.step.ID}, Pos: n.step.Pos}}
		b.steps[at] = journey.Step{ID: n.ref(), Type: journey.Branch, Arms: arms, Next: journey.Leave, Pos: n.step.Pos}
	}
	at, step := b.reserve(), n.step
	if n.role == splits {
		step.Type, step.Next = journey.Branch, journey.Leave
		b.addArms(&step, n)
		b.steps[at] = step
		return
	}
	outputs := n.outputs
	if n.catches && len(outputs) > 1 {
		outputs = outputs[:len(outputs)-1]
	}
	if n.role == sends || n.role == waits {
		outputs = outputs[:min(len(outputs), 1)] // they have only one
	}
	switch len(outputs) {
	case 0:
		step.Next = journey.Leave
	case 1:
		step.Next = b.target(n, "all", outputs[0])
	default:
		fork := journey.Step{ID: step.ID + " (output)", Type: journey.Branch, Next: journey.Leave, Arms: b.numbered(n, outputs), Pos: step.Pos}
		fork.Arms[len(outputs)-1].Name = journey.DefaultArm
		b.steps, step.Next = append(b.steps, fork), fork.ID
	}
	if n.awaitsReply {
		reply := journey.Step{ID: step.ID + " (reply)", Type: journey.Delay, Until: journey.UntilReply, Next: step.Next, Pos: step.Pos}
		b.steps, step.Next = append(b.steps, reply), reply.ID
	}
	b.steps[at] = step
}

func (b *builder) addArms(step *journey.Step, n *node) {
	switch n.kind {
	case "if", "filter":
		outputs := append(n.outputs, nil, nil)
		step.Arms = []journey.Arm{b.arm(n, "true", outputs[0]), b.arm(n, journey.DefaultArm, outputs[1])}
		if len(n.outputs) > 2 {
			step.Arms = append(step.Arms, b.arm(n, "error", outputs[2]))
		}
	default:
		step.Arms = b.numbered(n, n.outputs)
		if len(step.Arms) > 0 && n.params.Get("options").Get("allMatchingOutputs").Bool(false) {
			step.Type = journey.Parallel
		} else if !n.dropsUnmatched() {
			step.Arms = append(step.Arms, b.arm(n, journey.DefaultArm, nil))
		}
	}
}

// numbered makes an arm of each output, named as in the editor where a switch names them.
func (b *builder) numbered(n *node, outputs [][]*node) []journey.Arm {
	rules := n.params.Get("rules").Get("values").Items()
	arms := make([]journey.Arm, len(outputs))
	for i, targets := range outputs {
		name := strconv.Itoa(i)
		if i < len(rules) && rules[i].Get("outputKey").Text() != "" {
			name += ": " + rules[i].Get("outputKey").Text()
		}
		arms[i] = b.arm(n, name, targets)
	}
	return arms
}

func (b *builder) arm(n *node, name string, targets []*node) journey.Arm {
	return journey.Arm{Name: name, Steps: []string{b.target(n, name, targets)}, Pos: n.step.Pos}
}

// target names the step that an output leads to. Several targets all run,
// though not always for the same person.
func (b *builder) target(n *node, output string, targets []*node) string {
	switch len(targets) {
	case 0:
		return journey.Leave
	case 1:
		return targets[0].ref()
	}
	all := journey.Step{ID: fmt.Sprintf("%s (%s)", n.step.ID, output), Type: journey.Parallel, Next: journey.Leave, Pos: n.step.Pos}
	for i, to := range targets {
		all.Arms = append(all.Arms, journey.Arm{Name: strconv.Itoa(i + 1), Steps: []string{to.ref()}, Pos: to.step.Pos})
	}
	if n.partsPeople(targets) {
		all.Type, all.Arms[len(targets)-1].Name = journey.Branch, journey.DefaultArm
	}
	b.steps = append(b.steps, all)
	return all.ID
}
