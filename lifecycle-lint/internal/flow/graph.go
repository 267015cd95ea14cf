// Package flow works out how a person moves through a journey.
//
// It has three layers. A [Graph] says which step may follow which. A [Walk]
// unfolds loop counters and parallel strands into plain timed states. The
// [Peak] is then a search for the heaviest week over those states.
package flow

import (
	"slices"

	"example.com/lifecycle/pkg/journey"
)

// Graph holds the places that a person can reach. Node 0 is the entry.
type Graph struct {
	Journey *journey.Journey
	Nodes   []Node

	shape
	blurred bool // arms share their continuations, so some paths may not exist
}

// Node is a step in one context. A step that several arms name has several nodes.
type Node struct {
	Step *journey.Step // nil where nothing happens, such as the end
	// Next has an entry for each arm of a branch or parallel step. A loop with a
	// cap above 1 has the way back, then the way on.
	Next []int

	index int           // of Step in the journey
	joins *journey.Step // the parallel step whose strands meet here
}

// Build links a journey's steps. A reference to a missing step is passed over.
func Build(j *journey.Journey) *Graph {
	g := &Graph{Journey: j}
	lists := listSteps(j)
	if g.Nodes = link(lists, false); g.Nodes == nil {
		g.Nodes, g.blurred = link(lists, true), true
	}
	g.shape = shapeOf(len(g.Nodes), func(n int) []int { return g.Nodes[n].Next })
	return g
}

// lists holds the sequences of steps: the listed order first, then every arm.
type lists struct {
	steps    []journey.Step
	byID     map[string]int
	items    [][]int // indexes of steps, or leave
	owner    []int   // of each list, the step that it is an arm of
	firstArm []int   // of each step, the list of its first arm
	home     []place // of each step, the first list that holds it
}

const leave = -1

func listSteps(j *journey.Journey) *lists {
	n := len(j.Steps)
	l := &lists{
		steps: j.Steps, byID: make(map[string]int, n),
		items: [][]int{nil}, owner: []int{leave}, firstArm: make([]int, n), home: make([]place, n),
	}
	for i := range slices.Backward(j.Steps) {
		l.byID[j.Steps[i].ID] = i
	}
	for i := range j.Steps {
		if step := &j.Steps[i]; step.Type == journey.Branch || step.Type == journey.Parallel {
			l.firstArm[i] = len(l.items)
			for _, arm := range step.Arms {
				l.addArm(i, arm)
			}
		}
	}
	for i := range j.Steps {
		if l.home[i].list == listed {
			l.home[i].index = len(l.items[listed])
			l.items[listed] = append(l.items[listed], i)
		}
	}
	return l
}

func (l *lists) addArm(owner int, arm journey.Arm) {
	items := make([]int, 0, len(arm.Steps))
	for _, ref := range arm.Steps {
		step, ok := l.resolve(ref)
		if !ok {
			continue
		}
		if step != leave && l.home[step].list == listed {
			l.home[step] = place{list: len(l.items), index: len(items)}
		}
		items = append(items, step)
	}
	l.items, l.owner = append(l.items, items), append(l.owner, owner)
}

func (l *lists) resolve(ref string) (step int, ok bool) {
	if step, ok = l.byID[ref]; ok && ref != "" {
		return step, true
	}
	return leave, journey.Leaves(ref)
}

// find returns where a step stands in a list, or -1.
func (l *lists) find(list, step int) int {
	switch home := l.home[step]; {
	case home.list == list:
		return home.index
	case list <= listed || home.list == listed:
		return -1
	}
	return slices.Index(l.items[list], step)
}
