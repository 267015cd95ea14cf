package flow

import (
	"math"
	"slices"

	"example.com/lifecycle/pkg/journey"
)

// shape is what one depth-first search tells about a directed graph.
type shape struct {
	order     []int  // each vertex after those it leads to, except along a way back
	rank      []int  // of each vertex, its index in order
	component []int  // of each vertex; those that reach one another share one
	cyclic    []bool // of each component; one that leads to another has the higher number
}

// shapeOf is Tarjan's algorithm.
func shapeOf(n int, next func(int) []int) shape {
	numbers := make([]int, 4*n)
	s := shape{order: numbers[:0:n], rank: numbers[n : 2*n], component: numbers[2*n : 3*n], cyclic: make([]bool, 0, n)}
	low, stack := numbers[3*n:], make([]int, 0, n)
	var visit func(v int)
	visit = func(v int) {
		stack = append(stack, v)
		depth := len(stack)
		low[v] = depth
		for _, to := range next(v) {
			if low[to] == 0 {
				visit(to)
			}
			low[v] = min(low[v], low[to])
		}
		s.rank[v], s.order = len(s.order), append(s.order, v)
		if low[v] < depth {
			return
		}
		for _, member := range stack[depth-1:] {
			s.component[member], low[member] = len(s.cyclic), math.MaxInt
		}
		s.cyclic = append(s.cyclic, len(stack) > depth || slices.Contains(next(v), v))
		stack = stack[:depth-1]
	}
	for v := range n {
		if low[v] == 0 {
			visit(v)
		}
	}
	return s
}

func (s shape) inCycle(v int) bool      { return s.cyclic[s.component[v]] }
func (s shape) hasCycle() bool          { return slices.Contains(s.cyclic, true) }
func (s shape) goesBack(v, to int) bool { return s.rank[to] >= s.rank[v] }

// counted reports whether the node is a loop that goes back a limited number of times.
func (n *Node) counted() bool { return n.is(journey.Loop) && len(n.Next) == 2 }

func (n *Node) is(t journey.StepType) bool { return n.Step != nil && n.Step.Type == t }

// HasLoop reports whether a person can reach a loop step or come back to a step.
func (g *Graph) HasLoop() bool {
	return g.hasCycle() || slices.ContainsFunc(g.Nodes, func(n Node) bool { return n.is(journey.Loop) })
}

// Reached tells, for each of the journey's steps, whether some path leads to it.
func (g *Graph) Reached() []bool {
	reached := make([]bool, len(g.Journey.Steps))
	for _, n := range g.Nodes {
		if n.Step != nil {
			reached[n.index] = true
		}
	}
	return reached
}

// LongestPathHours sums the delays of the longest path, with each loop's body once
// and no timeout. It is not fixed when a delay on some path is not.
func (g *Graph) LongestPathHours() (hours float64, fixed bool) {
	ahead := make([]float64, len(g.Nodes))
	for _, v := range g.order {
		n := &g.Nodes[v]
		for _, to := range n.Next {
			if !g.goesBack(v, to) {
				ahead[v] = max(ahead[v], ahead[to])
			}
		}
		if n.is(journey.Delay) {
			if n.Step.Until != "" {
				return 0, false
			}
			ahead[v] += n.Step.Wait.Hours()
		}
	}
	return ahead[0], true
}

// Cycle is a set of steps that a person can go around with nothing counting the passes.
type Cycle struct {
	From, To *journey.Step // its last step and its first
	Steps    []*journey.Step
}

// Cycles returns the cycles that arms and `next` make, without any loop step's way back.
func (g *Graph) Cycles() []Cycle {
	if !g.hasCycle() {
		return nil
	}
	onward := func(v int) []int {
		switch n := &g.Nodes[v]; {
		case n.counted():
			return n.Next[1:]
		case n.is(journey.Loop) && n.Step.MaxIterations == 0:
			return nil
		default:
			return n.Next
		}
	}
	s := shapeOf(len(g.Nodes), onward)
	var cycles []Cycle
	indexOf := map[int]int{} // by component
	for _, v := range slices.Backward(s.order) {
		step := g.Nodes[v].Step
		if step == nil || !s.inCycle(v) {
			continue
		}
		i, known := indexOf[s.component[v]]
		if !known {
			i, cycles = len(cycles), append(cycles, Cycle{To: step})
			indexOf[s.component[v]] = i
		}
		cycles[i].From, cycles[i].Steps = step, append(cycles[i].Steps, step)
	}
	// A step that several arms name would show the same cycle once for each.
	seen := map[*journey.Step]bool{}
	return slices.DeleteFunc(cycles, func(c Cycle) bool {
		repeated := seen[c.From]
		seen[c.From] = true
		return repeated
	})
}

// Body returns the steps that a loop step repeats, itself included.
func (g *Graph) Body(loop *journey.Step) []*journey.Step {
	at := slices.IndexFunc(g.Nodes, func(n Node) bool { return n.Step == loop })
	var body []*journey.Step
	for v, n := range g.Nodes {
		if at >= 0 && n.Step != nil && g.component[v] == g.component[at] {
			body = append(body, n.Step)
		}
	}
	return body
}

// Components groups the vertices 0 to n-1 that lie on a cycle with one another.
func Components(n int, next func(int) []int) [][]int {
	s := shapeOf(n, next)
	groups := make([][]int, len(s.cyclic))
	for v := range n {
		if s.inCycle(v) {
			groups[s.component[v]] = append(groups[s.component[v]], v)
		}
	}
	return slices.DeleteFunc(groups, func(group []int) bool { return group == nil })
}
