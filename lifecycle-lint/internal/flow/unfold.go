package flow

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"time"

	"example.com/lifecycle/pkg/journey"
)

// situation is all that decides what can still happen to a person.
type situation struct {
	strands  []strand
	counters []counter // by loop step; a loop on its first pass has none
}

// strand is at a node once due has passed. Only a parallel step makes a second one.
type strand struct {
	node int
	due  time.Duration
}

type unfolder struct {
	*Walk
	found      []state
	situations []situation    // of each state
	plain      []int          // of each node, its state with no counter or other strand, plus one
	known      map[string]int // the other states, plus one
	key        []byte
	pending    queue[arrival]
	spent      int
	loops      map[int]loopFacts    // by step index
	feeders    map[int]map[int]bool // by meeting node
}

// arrival orders states by time, so that nothing past the timeout is unfolded.
type arrival struct {
	at    time.Duration
	state int
}

func (a arrival) Before(b arrival) bool { return a.at < b.at || a.at == b.at && a.state < b.state }

// unfold finds the states by Dijkstra's algorithm, and stops with the earliest when they pass the budget.
func unfold(w *Walk) (states []state, complete bool) {
	n := len(w.Nodes)
	u := unfolder{
		Walk: w, found: make([]state, 0, n), situations: make([]situation, 0, n),
		plain: make([]int, n), known: map[string]int{}, loops: w.loopFacts(),
	}
	u.reach(0, 0, situation{strands: []strand{{}}})
	for len(u.pending) > 0 {
		if u.spent > 200_000+100*n {
			return u.found, false
		}
		if next := u.pending.take(); next.at == u.found[next.state].earliest && next.at < w.timeout {
			u.advance(next.state, u.situations[next.state])
		}
	}
	return u.found, true
}

// reach returns the state of a situation, which the state from leads to at some time.
func (u *unfolder) reach(from int, at time.Duration, to situation) int {
	plain := len(to.strands) == 1 && to.strands[0].due == 0 && len(to.counters) == 0
	var id int
	if plain {
		id = u.plain[to.strands[0].node]
	} else {
		u.key = to.encode(u.key[:0])
		id = u.known[string(u.key)]
	}
	if id == 0 {
		u.found, u.situations = append(u.found, state{earliest: math.MaxInt64}), append(u.situations, to)
		id, u.spent = len(u.found), u.spent+len(to.strands)+len(to.counters)/4
		if plain {
			u.plain[to.strands[0].node] = id
		} else {
			u.known[string(u.key)] = id
		}
	}
	if s := &u.found[id-1]; at < s.earliest {
		s.earliest, s.parent = at, from
		u.pending.add(arrival{at, id - 1})
	}
	return id - 1
}

func (s situation) encode(key []byte) []byte {
	key = binary.AppendVarint(key, int64(len(s.strands)))
	for _, t := range s.strands {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(t.node)), int64(t.due))
	}
	for _, c := range s.counters {
		key = binary.AppendVarint(binary.AppendVarint(key, int64(c.loop)), int64(c.passes))
	}
	return key
}

// advance lets one strand act, or time pass, and links the states that follow.
func (u *unfolder) advance(s int, now situation) {
	acting := u.whoActs(now.strands)
	if due := now.strands[acting].due; due > 0 {
		u.found[s].wait = due
		strands := slices.Clone(now.strands)
		for i := range strands {
			strands[i].due = max(0, strands[i].due-due)
		}
		u.move(s, strands, now.counters)
		return
	}
	node := &u.Nodes[now.strands[acting].node]
	u.found[s].node = node
	others := slices.Concat(now.strands[:acting], now.strands[acting+1:])
	goTo := func(to int, due time.Duration, counters []counter) {
		u.move(s, append(slices.Clip(others), strand{to, due}), counters)
	}
	switch {
	case len(node.Next) == 0:
		u.move(s, others, now.counters)
	case node.is(journey.Parallel) && !u.mode.oneStrand:
		for _, to := range node.Next {
			others = append(others, strand{node: to})
		}
		u.move(s, others, now.counters)
	case node.counted() && node.Step.MaxIterations <= u.mode.freeAbove:
		to, skipped, counters := u.pass(node, now.counters)
		u.found[s].wait = skipped
		goTo(to, 0, counters)
	case node.is(journey.Delay) && len(others) > 0:
		goTo(node.Next[0], node.fixedWait(), now.counters)
	default:
		u.found[s].wait = node.fixedWait()
		for _, to := range node.Next {
			goTo(to, 0, now.counters)
		}
	}
}

func (n *Node) fixedWait() time.Duration {
	if !n.is(journey.Delay) || n.Step.Until != "" {
		return 0
	}
	return min(max(n.Step.Wait, 0), forever)
}

// move links s to a situation. Strands at one step at one moment go on as one.
func (u *unfolder) move(s int, strands []strand, counters []counter) {
	if len(strands) == 0 {
		return
	}
	if len(strands) > 1 {
		slices.SortFunc(strands, func(a, b strand) int {
			return cmp.Or(cmp.Compare(a.due, b.due), cmp.Compare(u.rank[b.node], u.rank[a.node]))
		})
		strands = slices.Compact(strands)
	}
	at := later(u.found[s].earliest, u.found[s].wait)
	to := u.reach(s, at, situation{strands, u.stillCounting(counters, strands)})
	u.found[s].next = append(u.found[s].next, to)
}

// whoActs picks the strand that is due first. One at a meeting waits for those
// still on their way, and one at a delay of unknown length waits for all others.
func (u *unfolder) whoActs(strands []strand) int {
	if len(strands) == 1 {
		return 0
	}
	lastResort := 0
	for i, t := range strands {
		switch node := &u.Nodes[t.node]; {
		case t.due > 0:
			return i
		case node.is(journey.Delay) && node.Step.Until != "":
			lastResort = i
		case node.joins == nil || !u.awaited(t.node, strands):
			return i
		}
	}
	return lastResort
}

// awaited reports whether some strand can still get to a meeting node.
func (u *unfolder) awaited(meeting int, strands []strand) bool {
	if u.feeders == nil {
		u.feeders = u.meetingFeeders()
	}
	return slices.ContainsFunc(strands, func(t strand) bool {
		return t.node == meeting && t.due > 0 || u.feeders[meeting][t.node]
	})
}

// meetingFeeders finds, for each meeting node, the nodes between it and its parallel step.
func (g *Graph) meetingFeeders() map[int]map[int]bool {
	before := make([][]int, len(g.Nodes))
	for v, n := range g.Nodes {
		for _, to := range n.Next {
			before[to] = append(before[to], v)
		}
	}
	feeders := map[int]map[int]bool{}
	for meeting, n := range g.Nodes {
		if n.joins == nil {
			continue
		}
		inside := map[int]bool{}
		for todo := slices.Clone(before[meeting]); len(todo) > 0; todo = todo[1:] {
			if v := todo[0]; v != meeting && !inside[v] && g.Nodes[v].Step != n.joins {
				inside[v], todo = true, append(todo, before[v]...)
			}
		}
		feeders[meeting] = inside
	}
	return feeders
}
