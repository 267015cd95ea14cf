package flow

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.com/lifecycle/pkg/journey"
)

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

func (a window) compare(b window) int {
	switch {
	case a.left != b.left:
		return cmp.Compare(b.left, a.left)
	case a.rank != b.rank:
		return cmp.Compare(b.rank, a.rank)
	}
	return cmp.Compare(b.weight, a.weight)
}

func (a window) Before(b window) bool { return a.compare(b) < 0 }

// mostWindows bounds the search of a cycle at about 50 MiB. Only sends less than a second apart reach it.
const mostWindows = 4 << 20

type search struct {
	*Walk
	cells    []cell          // of each state
	pending  []queue[window] // of each component
	spare    queue[window]   // an emptied one, to be used again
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
	s := &search{Walk: w, cells: make([]cell, len(w.states)), pending: make([]queue[window], len(w.layout.cyclic)), best: window{parent: -1}}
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
	for component, cyclic := range slices.Backward(s.layout.cyclic) {
		waiting := &s.pending[component]
		if !cyclic { // nothing more can arrive, and sorting is quicker than the queue
			slices.SortFunc(*waiting, window.compare)
			for _, w := range *waiting {
				s.accept(w)
			}
			*waiting = (*waiting)[:0]
		}
		for len(*waiting) > 0 {
			if s.accept(waiting.take()); len(s.accepted) > mostWindows {
				return false
			}
		}
		if cap(*waiting) > cap(s.spare) {
			s.spare = *waiting
		}
		*waiting = nil
	}
	return true
}

func (s *search) accept(w window) {
	if !s.beaten(&w) {
		s.accepted = append(s.accepted, trail{w.state, w.from, w.parent})
		w.parent = int32(len(s.accepted) - 1)
		s.carry(w)
	}
}

func (s *search) offer(w window) {
	if s.beaten(&w) {
		return
	}
	w.rank = int32(s.layout.rank[w.state])
	waiting := &s.pending[s.layout.component[w.state]]
	if *waiting == nil {
		*waiting, s.spare = s.spare, nil
	}
	if s.layout.inCycle(int(w.state)) {
		waiting.add(w)
	} else {
		*waiting = append(*waiting, w)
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
