package flow

import (
	"math"
	"slices"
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
	return peak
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

// window is an open window on its way through the states.
//
// Of two windows at one state, the one with no more weight and no more time left
// can never win. They are taken by time left, so a state accepts at most one
// window for each sum of weights, however many paths lead to it.
type window struct {
	left         time.Duration
	weight       int64
	state, rank  int32
	from, parent int32 // the state and the accepted window that it came from; -1 where it opens
	opened       int32 // the state of its first message
}

func (a window) before(b window) bool {
	switch {
	case a.left != b.left:
		return a.left > b.left
	case a.rank != b.rank:
		return a.rank > b.rank
	}
	return a.weight > b.weight
}

// mostWindows bounds the search at about 50 MiB. Only sends less than a second apart reach it.
const mostWindows = 4 << 20

type search struct {
	*Walk
	cells    []cell // of each state
	pending  queue[window]
	accepted []trail
	best     window // its parent is the accepted window that got there
}

type cell struct {
	weight     int64
	lastWeight int64 // of the last window that passed
	lastLeft   time.Duration
	ways       int32 // into the state
	from       int32 // the one way in, when there is only one
}

type trail struct{ state, from, parent int32 }

func newSearch(w *Walk, weights Weights) *search {
	s := &search{Walk: w, cells: make([]cell, len(w.states)), best: window{parent: -1}}
	s.cells[0].ways = 1
	for i := range w.states {
		if state := &w.states[i]; state.is(journey.Message) {
			s.cells[i].weight = int64(math.Round(weights.Of(state.node.Step.Channel) * weightScale))
		}
		for _, to := range w.states[i].next {
			s.cells[to].ways++
			s.cells[to].from = int32(i)
		}
	}
	return s
}

// endlessBurst returns a message that repeats with no time passing, or -1.
func (s *search) endlessBurst() int {
	if !s.layout.hasCycle() {
		return -1
	}
	instant := shapeOf(len(s.states), func(i int) []int {
		if state := &s.states[i]; state.wait == 0 && !state.breaksWindow() {
			return state.next
		}
		return nil
	})
	for i := range s.states {
		if s.cells[i].weight > 0 && instant.inCycle(i) {
			return i
		}
	}
	return -1
}

// run opens a window at the earliest arrival at each message, which is when the timeout cuts least.
func (s *search) run() (finished bool) {
	for i := range s.states {
		if s.cells[i].weight > 0 {
			s.offer(window{left: min(Week, s.timeout-s.states[i].earliest), state: int32(i), from: -1, parent: -1, opened: int32(i)})
		}
	}
	for len(s.pending) > 0 && len(s.accepted) < mostWindows {
		if w := s.pending.take(); !s.beaten(&w) {
			s.accepted = append(s.accepted, trail{w.state, w.from, w.parent})
			w.parent = int32(len(s.accepted) - 1)
			s.carry(w)
		}
	}
	return len(s.pending) == 0
}

func (s *search) offer(w window) {
	if !s.beaten(&w) {
		w.rank = int32(s.layout.rank[w.state])
		s.pending.add(w)
	}
}

// beaten first trims the time that the rest of the journey cannot use, which makes more windows comparable.
func (s *search) beaten(w *window) bool {
	w.left = min(w.left, s.ahead[w.state]+1)
	cell := &s.cells[w.state]
	return w.left <= 0 || w.weight <= cell.lastWeight && w.left <= cell.lastLeft
}

// carry takes a window forward. Only where paths meet does it go back in the queue.
func (s *search) carry(w window) {
	cell, state := &s.cells[w.state], &s.states[w.state]
	cell.lastWeight, cell.lastLeft = w.weight, w.left
	if w.weight += cell.weight; cell.weight > 0 && s.improves(w) {
		s.best = w
	}
	if w.left -= state.wait; w.left <= 0 || state.breaksWindow() {
		return
	}
	w.from = w.state
	for _, to := range state.next {
		next := w
		if next.state = int32(to); s.cells[to].ways > 1 {
			s.offer(next)
		} else if !s.beaten(&next) {
			s.carry(next)
		}
	}
}

// improves prefers, of two equal weeks, the one that comes first.
func (s *search) improves(w window) bool {
	return w.weight > s.best.weight ||
		w.weight == s.best.weight && s.states[w.opened].earliest < s.states[s.best.opened].earliest
}

func (s *search) bestWindow() []int {
	var path []int
	at := s.best.state
	for i := s.best.parent; i >= 0; i = s.accepted[i].parent {
		for ; at != s.accepted[i].state; at = s.cells[at].from {
			path = append(path, int(at))
		}
		path, at = append(path, int(at)), s.accepted[i].from
	}
	slices.Reverse(path)
	return path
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
