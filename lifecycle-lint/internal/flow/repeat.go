package flow

import (
	"slices"
	"time"

	"example.com/lifecycle/pkg/journey"
)

// Repeat is when a message goes out, at the earliest.
type Repeat struct {
	Times []time.Duration // one for each pass of the capped loops around it
	Every time.Duration   // the period of an endless cycle around it, or 0
}

// Repeats returns the times of each message that anyone gets.
func (w *Walk) Repeats() map[*journey.Step]Repeat {
	byNode, periods := map[*Node]Repeat{}, map[int]time.Duration{}
	for i, s := range w.states {
		if !s.is(journey.Message) {
			continue
		}
		component := w.layout.component[i]
		if _, known := periods[component]; !known && w.layout.inCycle(i) {
			periods[component] = shortestLap(i, w.layout, func(v int) ([]int, time.Duration) { return w.states[v].next, w.states[v].wait })
		}
		byNode[s.node] = Repeat{append(byNode[s.node].Times, s.earliest), periods[component]}
	}
	skips := map[int]loopFacts{} // by component
	for _, facts := range w.loopFacts() {
		skips[facts.component] = facts
	}
	repeats := make(map[*journey.Step]Repeat, len(byNode))
	for v := range w.Nodes {
		r, step := byNode[&w.Nodes[v]], w.Nodes[v].Step
		if r.Times == nil {
			continue
		}
		slices.Sort(r.Times)
		if r.Times = slices.Compact(r.Times); !w.inCycle(v) {
			r.Times = r.Times[:1]
		}
		r.Times = skips[w.component[v]].restore(r.Times, w.timeout)
		if known := repeats[step].Times; known == nil || r.Times[0] < known[0] {
			repeats[step] = r
		}
	}
	return repeats
}
