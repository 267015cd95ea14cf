package flow

import (
	"slices"
	"time"

	"example.com/lifecycle/pkg/journey"
)

// counter says how many passes a loop has finished. It starts again once the person is past it.
type counter struct{ loop, passes int }

// shownPasses is how many passes of a loop a timeline draws.
const shownPasses = 12

type loopFacts struct {
	component int // -1 when the step has several nodes
	// A week holds only so many passes, so the ones in the middle of a long loop
	// add nothing new: pass skipFrom jumps to pass skipTo, and takes skipped.
	skipFrom, skipTo int
	period, skipped  time.Duration
}

func (g *Graph) loopFacts() map[int]loopFacts {
	var loops []int
	hasStrands := false
	for v := range g.Nodes {
		if g.Nodes[v].counted() {
			loops = append(loops, v)
		}
		hasStrands = hasStrands || g.Nodes[v].is(journey.Parallel)
	}
	if loops == nil {
		return nil
	}
	inComponent, inStep := map[int]int{}, map[int]int{}
	for _, v := range loops {
		inComponent[g.component[v]]++
		inStep[g.Nodes[v].index]++
	}
	facts := make(map[int]loopFacts, len(loops))
	for _, v := range loops {
		n, f := &g.Nodes[v], loopFacts{component: g.component[v]}
		if inStep[n.index] > 1 {
			f.component = -1
		} else if inComponent[f.component] == 1 && !hasStrands && n.Step.MaxIterations > shownPasses {
			f.planSkip(n.Step.MaxIterations, g.shortestPass(v))
		}
		facts[n.index] = f
	}
	return facts
}

func (f *loopFacts) planSkip(passes int, shortest time.Duration) {
	if shortest == 0 {
		return
	}
	perWeek := int(Week/shortest) + 2
	from, to := max(perWeek, shownPasses+1), passes-perWeek
	if to > from {
		f.skipFrom, f.skipTo, f.period = from, to, shortest
		f.skipped = time.Duration(min(to-from, int(forever/shortest))) * shortest
	}
}

// shortestPass returns the least time from a loop node, by its way back, to itself.
func (g *Graph) shortestPass(loop int) time.Duration {
	return shortestLap(loop, g.shape, func(v int) ([]int, time.Duration) {
		if v == loop {
			return g.Nodes[v].Next[:1], 0
		}
		return g.Nodes[v].Next, g.Nodes[v].fixedWait()
	})
}

// shortestLap returns the least time from a vertex back to itself, or 0 when there is no way.
func shortestLap(start int, s shape, leave func(v int) (next []int, wait time.Duration)) time.Duration {
	done := map[int]bool{}
	for pending := (queue[arrival]{{0, start}}); len(pending) > 0; {
		a := pending.take()
		if a.state == start && done[start] {
			return a.at
		}
		if !done[a.state] && s.component[a.state] == s.component[start] {
			done[a.state] = true
			next, wait := leave(a.state)
			for _, to := range next {
				pending.add(arrival{later(a.at, wait), to})
			}
		}
	}
	return 0
}

// restore puts back the times of a message in the passes that were skipped, up to a number that is worth telling.
func (f loopFacts) restore(times []time.Duration, timeout time.Duration) []time.Duration {
	const mostRestored = 1000
	if f.skipFrom == 0 || len(times) < f.skipFrom {
		return times
	}
	var skipped []time.Duration
	for at := later(times[f.skipFrom-1], f.period); at < timeout && len(skipped) < min(f.skipTo-f.skipFrom, mostRestored); at = later(at, f.period) {
		skipped = append(skipped, at)
	}
	return slices.Insert(times, f.skipFrom, skipped...)
}

// pass counts one pass of a loop, and says where the person goes.
func (u *unfolder) pass(loop *Node, before []counter) (to int, skipped time.Duration, after []counter) {
	after = slices.Clone(before)
	i, found := slices.BinarySearchFunc(after, loop.index, func(c counter, index int) int { return c.loop - index })
	if !found {
		after = slices.Insert(after, i, counter{loop: loop.index})
	}
	after[i].passes++
	if after[i].passes >= loop.Step.MaxIterations {
		return loop.Next[1], 0, slices.Delete(after, i, i+1)
	}
	if facts := u.loops[loop.index]; after[i].passes == facts.skipFrom {
		after[i].passes, skipped = facts.skipTo, facts.skipped
	}
	return loop.Next[0], skipped, after
}

// stillCounting drops the counters of loops that nobody can come back to.
// Kept, they would multiply the states of everything that follows.
func (u *unfolder) stillCounting(counters []counter, strands []strand) []counter {
	left := func(c counter) bool {
		component := u.loops[c.loop].component
		return !slices.ContainsFunc(strands, func(t strand) bool { return u.component[t.node] >= component })
	}
	if slices.ContainsFunc(counters, left) {
		return slices.DeleteFunc(slices.Clone(counters), left)
	}
	return counters
}
