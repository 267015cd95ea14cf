package flow

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"example.com/lifecycle/pkg/journey"
)

// Send is one message as a person receives it.
type Send struct {
	At      time.Duration // since entry
	AtLeast bool          // a delay of unknown length came before, and is not in At
	Step    *journey.Step
	Via     []string // the last arms taken since the message before, as "branch: arm"
	InPeak  bool     // part of the heaviest week
	Resumes bool     // repeats of earlier messages were left out before it
	Aside   bool     // off the timeline's path: what someone on another arm gets, at the earliest
}

// Timeline is the path that holds the heaviest week, with the other paths' messages aside.
type Timeline struct {
	Peak
	Sends     []Send // by time
	Continues bool   // the path goes on repeating after the last send
}

// Timeline follows the person who lives through the peak, from entry to exit.
func (w *Walk) Timeline(weights Weights) Timeline {
	peak, path, opens := w.peak(weights)
	t := Timeline{Peak: w.confirm(peak, weights)}
	ahead := 0 // messages before the peak
	for _, s := range path[:opens] {
		if w.states[s].is(journey.Message) {
			ahead++
		}
	}
	path, cut := w.extend(path, weights)
	shown := make(map[*journey.Step]int)
	i := 0
	for send := range w.sends(path, 0) {
		send.InPeak = i >= ahead && i < ahead+peak.Messages
		if shown[send.Step]++; shown[send.Step] <= shownPasses || send.InPeak && i < ahead+mostWitnessed {
			send.Resumes, t.Continues = t.Continues, false
			t.Sends = append(t.Sends, send)
		} else {
			t.Continues = true
		}
		i++
	}
	t.Continues = t.Continues || cut
	for _, send := range w.FirstSends() {
		if shown[send.Step] == 0 {
			send.Aside = true
			t.Sends = append(t.Sends, send)
		}
	}
	slices.SortStableFunc(t.Sends, func(a, b Send) int { return cmp.Compare(a.At, b.At) })
	return t
}

// extend goes on from a path's end, by the arms that send the most.
func (w *Walk) extend(path []int, weights Weights) (whole []int, cut bool) {
	rest := make([]float64, len(w.states))
	for _, s := range w.layout.order {
		for _, to := range w.states[s].next {
			rest[s] = max(rest[s], rest[to])
		}
		if state := &w.states[s]; state.is(journey.Message) {
			rest[s] += weights.Of(state.node.Step.Channel)
		}
	}
	// An endless cycle is drawn twice, or up to its timeout.
	mostVisits := 2
	if w.timeout <= forever {
		mostVisits = shownPasses
	}
	visits := make([]int, len(w.states))
	var at time.Duration
	for i := 0; ; i++ {
		state := &w.states[path[i]]
		visits[path[i]]++
		if at = later(at, state.wait); i < len(path)-1 {
			continue
		}
		if len(state.next) == 0 || at >= w.timeout {
			return path, false
		}
		next := slices.MaxFunc(state.next, func(a, b int) int { return cmp.Compare(rest[a], rest[b]) })
		if visits[next] >= mostVisits {
			return path, true
		}
		path = append(path, next)
	}
}

// sends yields the messages on a path of states, from an index on.
func (w *Walk) sends(path []int, from int) iter.Seq[Send] {
	return func(yield func(Send) bool) {
		var now Send
		for i, s := range path {
			state := &w.states[s]
			if state.is(journey.Message) {
				if now.Step = state.node.Step; i >= from && !yield(now) {
					return
				}
				now.Via = nil
			}
			if i+1 < len(path) {
				now = state.leadTo(path[i+1], now)
			}
		}
	}
}

// mostTurns is how many of the arms before a message are worth naming.
const mostTurns = 2

// leadTo carries the clock and the arms taken from a state to one of its next.
func (s *state) leadTo(next int, now Send) Send {
	now.At, now.AtLeast = later(now.At, s.wait), now.AtLeast || s.breaksWindow()
	if s.is(journey.Branch) && len(s.node.Step.Arms) > 1 {
		branch := s.node.Step
		turn := branch.Label() + ": " + branch.Arms[slices.Index(s.next, next)].Name
		if !slices.Contains(now.Via, turn) {
			now.Via = append(slices.Clip(now.Via[max(0, len(now.Via)+1-mostTurns):]), turn)
		}
	}
	return now
}

// FirstSends returns each message that anyone gets, at the earliest that anyone gets it.
func (w *Walk) FirstSends() []Send {
	arrivals := make([]Send, len(w.states))
	known := make([]bool, len(w.states))
	known[0] = true
	var arrive func(s int) Send
	arrive = func(s int) Send {
		if parent := w.states[s].parent; !known[s] {
			arrivals[s], known[s] = w.states[parent].leadTo(s, arrive(parent)), true
		}
		return arrivals[s]
	}
	var sends []Send
	indexOf := map[*journey.Step]int{}
	for s := range w.states {
		if !w.states[s].is(journey.Message) {
			continue
		}
		send := arrive(s)
		send.Step = w.states[s].node.Step
		if i, seen := indexOf[send.Step]; !seen {
			indexOf[send.Step], sends = len(sends), append(sends, send)
		} else if send.At < sends[i].At {
			sends[i] = send
		}
	}
	slices.SortStableFunc(sends, func(a, b Send) int { return cmp.Compare(a.At, b.At) })
	return sends
}
