package flow

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.com/lifecycle/pkg/journey"
)

// Week is the window over which pressure is measured.
const Week = 7 * journey.Day

// forever stands for any time past a century, so that sums cannot overflow.
const forever = 100 * 365 * journey.Day

func later(at, wait time.Duration) time.Duration { return min(at+min(wait, forever), forever) }

// Walk is every way through a journey, as states joined by plain choices.
type Walk struct {
	*Graph
	states  []state
	layout  shape
	ahead   []time.Duration // of each state, the longest that a person can still take
	timeout time.Duration   // above forever when there is none
	mode    unfolding
	opening *Walk // the earliest of the exact states, when they are too many to use
}

// state is a node, with the loop counters and the other strands that go with it.
type state struct {
	node     *Node         // nil when only time passes
	wait     time.Duration // before the next state
	next     []int
	earliest time.Duration
	parent   int // on the earliest way here
}

func (s *state) is(t journey.StepType) bool { return s.node != nil && s.node.is(t) }

// breaksWindow reports whether the state is a delay of unknown length.
func (s *state) breaksWindow() bool { return s.is(journey.Delay) && s.node.Step.Until != "" }

// unfolding says what is given up when the exact states are too many. Each
// concession only adds paths, so what is measured stays an upper bound.
type unfolding struct {
	freeAbove int  // a loop with more passes than this may stop or go on at will
	oneStrand bool // a parallel step is a branch, and the result is multiplied
}

var unfoldings = []unfolding{{freeAbove: math.MaxInt}, {freeAbove: 8}, {freeAbove: 1, oneStrand: true}}

// Walk unfolds the graph, exactly unless loops or strands multiply past a budget.
func (g *Graph) Walk() *Walk {
	w := &Walk{Graph: g, timeout: cmp.Or(g.Journey.Timeout(), forever+Week)}
	for _, w.mode = range unfoldings {
		var complete bool
		if w.states, complete = unfold(w); complete {
			break
		}
		if w.exact() {
			w.opening = new(*w)
			w.opening.arrange()
		}
	}
	w.arrange()
	return w
}

// arrange orders the states, and works out the time ahead of each.
func (w *Walk) arrange() {
	w.layout = shapeOf(len(w.states), func(s int) []int { return w.states[s].next })
	w.ahead = make([]time.Duration, len(w.states))
	for _, s := range w.layout.order {
		for _, to := range w.states[s].next {
			w.ahead[s] = max(w.ahead[s], later(w.ahead[to], w.states[s].wait))
		}
		if w.layout.inCycle(s) {
			w.ahead[s] = forever
		}
	}
}

func (w *Walk) exact() bool { return w.mode == unfoldings[0] && !w.blurred }

// Length returns the longest that a person can stay, counting every pass of a loop
// and the timeout. A delay that is not fixed counts as nothing.
func (w *Walk) Length() (length time.Duration, bounded bool) {
	length = min(w.ahead[0], w.timeout)
	return length, length < forever && w.exact()
}

// InTime tells, for each of the journey's steps, whether anyone gets to it before the timeout.
func (w *Walk) InTime() []bool {
	inTime := make([]bool, len(w.Journey.Steps))
	for _, s := range w.states {
		if s.node != nil && s.node.Step != nil && s.earliest < w.timeout {
			inTime[s.node.index] = true
		}
	}
	return inTime
}

// wayTo returns the earliest path from the entry to a state, without that state.
func (w *Walk) wayTo(s int) []int {
	var path []int
	for s != 0 {
		s = w.states[s].parent
		path = append(path, s)
	}
	slices.Reverse(path)
	return path
}
