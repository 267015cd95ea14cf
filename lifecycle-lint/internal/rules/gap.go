package rules

import (
	"time"

	"example.com/lifecycle/lifecycle-lint/internal/flow"
	"example.com/lifecycle/pkg/journey"
)

// gap is the time between two messages on one path.
type gap struct {
	from, to *journey.Step
	delay    *journey.Step // the last one between them, if any
	length   time.Duration
}

// eachGap visits the gaps shorter than limit that open at a message for which
// opens is true. When visit says so, the gap goes on past the second message.
//
// A node is left again only by a gap shorter than any before it, which keeps the
// search near linear: a visit learns of a short gap, not of every one.
func eachGap(g *flow.Graph, limit time.Duration, opens func(*journey.Step) bool, visit func(gap) (goOn bool)) {
	type state struct {
		node    int
		delayed bool
	}
	shortest := map[state]time.Duration{}
	var walk func(v int, open gap)
	walk = func(v int, open gap) {
		for _, next := range g.Nodes[v].Next {
			at, reached := state{next, open.delay != nil}, open
			if best, seen := shortest[at]; seen && best <= open.length {
				continue
			}
			shortest[at] = open.length
			switch step := g.Nodes[next].Step; {
			case step == nil:
			case step.Type == journey.Message:
				if reached.to = step; !visit(reached) {
					continue
				}
			case step.Type == journey.Delay:
				// A delay that ends at a time of day has no one length.
				if reached.delay, reached.length = step, open.length+step.Wait; step.Until != "" || step.At != "" || reached.length >= limit {
					continue
				}
			}
			walk(next, reached)
		}
	}
	for v, node := range g.Nodes {
		if node.Step != nil && node.Step.Type == journey.Message && opens(node.Step) {
			walk(v, gap{from: node.Step})
		}
	}
}
