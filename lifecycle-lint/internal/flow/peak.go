package flow

import (
	"math"
	"time"

	"example.com/lifecycle/pkg/journey"
)

// Weights gives each channel's share of a person's attention. One not listed weighs 1.
type Weights map[journey.Channel]float64

// Of returns a channel's weight.
func (w Weights) Of(channel journey.Channel) float64 {
	if weight, ok := w[channel]; ok {
		return weight
	}
	return 1
}

// Weights are added as whole thousandths, so that equal sums compare equal.
const weightScale = 1000

// Peak is the heaviest week that one person can live through.
type Peak struct {
	Pressure   float64       // +Inf when messages repeat with no time between them
	UpperBound bool          // the true figure may be lower
	Messages   int           // in that week
	Span       time.Duration // from the first of them to the last
	Witness    []Send        // the first of them
}

// mostWitnessed bounds a witness: a loop of seconds sends thousands of messages a week.
const mostWitnessed = 24

// Peak finds the heaviest window of a week along any path.
func (w *Walk) Peak(weights Weights) Peak {
	peak, _, _ := w.peak(weights)
	return w.confirm(peak, weights)
}

// confirm replaces an upper bound with a week that someone does live through, if one weighs as much.
func (w *Walk) confirm(bound Peak, weights Weights) Peak {
	if w.opening != nil {
		if lived, _, _ := w.opening.peak(weights); lived.Pressure == bound.Pressure {
			return lived
		}
	}
	return bound
}

// peak also returns the path from the entry to the window's end, and where the window opens on it.
func (w *Walk) peak(weights Weights) (peak Peak, path []int, opens int) {
	s := newSearch(w, weights)
	var window []int
	if burst := s.endlessBurst(); burst >= 0 {
		peak.Pressure, window = math.Inf(1), []int{burst}
	} else {
		finished := s.run()
		peak.Pressure, window = float64(s.best.weight)/weightScale, s.bestWindow()
		if !finished {
			peak.Pressure, peak.UpperBound = math.Inf(1), true
		}
	}
	if len(window) == 0 {
		return peak, []int{0}, 1
	}
	if w.mode.oneStrand {
		peak.Pressure *= w.mostStrands()
	}
	peak.UpperBound = peak.UpperBound || !w.exact()
	path = w.wayTo(window[0])
	path, opens = append(path, window...), len(path)
	for send := range w.sends(path, opens) {
		if peak.Messages++; len(peak.Witness) < mostWitnessed {
			peak.Witness = append(peak.Witness, send)
		}
		peak.Span = send.At - peak.Witness[0].At
	}
	return peak, path, opens
}

// mostStrands bounds how many strands with a message ahead one person can be on.
func (g *Graph) mostStrands() float64 {
	members := make([][]int, len(g.cyclic))
	for v, component := range g.component {
		members[component] = append(members[component], v)
	}
	strands := make([]float64, len(members))
	for component, nodes := range members {
		for _, v := range nodes {
			n, most, sum := &g.Nodes[v], 0.0, 0.0
			for _, to := range n.Next {
				most, sum = max(most, strands[g.component[to]]), sum+strands[g.component[to]]
			}
			switch {
			case n.is(journey.Parallel) && g.inCycle(v):
				return math.Inf(1)
			case n.is(journey.Parallel):
				most = sum
			case n.is(journey.Message):
				most = max(most, 1)
			}
			strands[component] = max(strands[component], most)
		}
	}
	return strands[g.component[0]]
}
