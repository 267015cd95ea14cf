package flow

import (
	"slices"

	"example.com/lifecycle/pkg/journey"
)

// place is a position in a list, and the place that follows the list's end.
// Equal places are one node, which keeps 40 branches in a row at 40 nodes.
type place struct{ list, index, then int }

// Lists that are not arms. In all but the first, a place's index is a step's.
const (
	listed  = -iota // the listed order
	finish          // the end of the journey
	alone           // a step whose `next` makes its context irrelevant
	meeting         // where the strands of a parallel step meet
	hub             // where a blurred branch hands over to any of its continuations
)

const end = 0 // the id of the finishing place

type linker struct {
	*lists
	blur   bool
	places []place
	ids    map[place]int
	nodeOf []int // of each place, its node plus one
	homes  map[int]int
	nodes  []Node
	queue  []int // of each node, its place
}

// link builds the nodes, or gives up with nil when arms that nest in one another
// multiply the contexts. With blur there is one context a list, so it cannot.
func link(l *lists, blur bool) []Node {
	k := linker{lists: l, blur: blur, ids: make(map[place]int, len(l.steps)+1), nodes: make([]Node, 0, len(l.steps)+1)}
	k.intern(place{list: finish})
	k.node(k.enter(listed, 0, end))
	for n := 0; n < len(k.nodes); n++ { //nolint:intrange // connecting a node adds more
		if !blur && len(k.places) > 50_000+20*len(l.steps) {
			return nil
		}
		k.connect(n, k.places[k.queue[n]])
	}
	return k.nodes
}

func (k *linker) intern(p place) int {
	id, known := k.ids[p]
	if !known {
		id = len(k.places)
		k.ids[p], k.places, k.nodeOf = id, append(k.places, p), append(k.nodeOf, 0)
	}
	return id
}

func (k *linker) node(id int) int {
	if k.nodeOf[id] == 0 {
		k.nodes, k.queue = append(k.nodes, Node{}), append(k.queue, id)
		k.nodeOf[id] = len(k.nodes)
	}
	return k.nodeOf[id] - 1
}

func (k *linker) edge(from, id int) {
	to := k.node(id)
	k.nodes[from].Next = append(k.nodes[from].Next, to)
}

// enter returns the place of whoever is about to run a list from index on.
func (k *linker) enter(list, index, then int) int {
	if index == len(k.items[list]) {
		return then
	}
	i := k.items[list][index]
	if i == leave {
		return end
	}
	step := &k.steps[i]
	if next, ok := k.resolve(step.Next); ok && step.Type != journey.Loop && (next == leave || k.find(list, next) < 0) {
		return k.intern(place{list: alone, index: i})
	}
	return k.intern(place{list, index, then})
}

func (k *linker) stepAt(p place) int {
	if p.list == alone {
		return p.index
	}
	return k.items[p.list][p.index]
}

func (k *linker) connect(n int, p place) {
	switch p.list {
	case finish, hub:
		return
	case meeting:
		k.nodes[n].joins = &k.steps[p.index]
		k.edge(n, p.then)
		return
	}
	i := k.stepAt(p)
	step := &k.steps[i]
	k.nodes[n].Step, k.nodes[n].index = step, i
	switch {
	case k.firstArm[i] > 0 && len(step.Arms) > 0:
		then := k.afterArms(p)
		for arm := range step.Arms {
			k.edge(n, k.enter(k.firstArm[i]+arm, 0, then))
		}
	case step.Type == journey.Loop:
		back, ok := k.loopTarget(p, step)
		if ok && step.MaxIterations != 1 {
			k.edge(n, back)
		}
		if !ok || step.MaxIterations > 0 {
			k.edge(n, k.after(p))
		}
	default:
		k.edge(n, k.after(p))
	}
}

func (k *linker) loopTarget(from place, loop *journey.Step) (id int, ok bool) {
	if loop.To == "" {
		return k.enter(listed, 0, end), true
	}
	step, ok := k.resolve(loop.To)
	if !ok || step == leave {
		return end, false
	}
	return k.jump(from, step), true
}

// after returns the place that follows the step at p.
func (k *linker) after(p place) int {
	if next, ok := k.resolve(k.steps[k.stepAt(p)].Next); ok {
		return k.jump(p, next)
	}
	return k.enter(p.list, p.index+1, p.then)
}

// afterArms returns the place that follows each arm of the step at p.
func (k *linker) afterArms(p place) int {
	i, then := k.stepAt(p), k.after(p)
	if k.blur {
		shared := k.intern(place{list: hub, index: i})
		if n, to := k.node(shared), k.node(then); !slices.Contains(k.nodes[n].Next, to) {
			k.edge(n, then)
		}
		then = shared
	}
	if k.steps[i].Type == journey.Parallel && then != end {
		return k.intern(place{meeting, i, then})
	}
	return then
}

// jump lands in the list that the person is in, or else the first that holds the step.
func (k *linker) jump(from place, step int) int {
	if step == leave {
		return end
	}
	if index := k.find(from.list, step); index >= 0 {
		return k.enter(from.list, index, from.then)
	}
	return k.homeOf(step)
}

func (k *linker) homeOf(step int) int {
	home := k.home[step]
	if home.list == listed {
		return k.enter(listed, home.index, end)
	}
	if k.homes == nil {
		k.homes = map[int]int{}
	}
	owner := k.owner[home.list]
	then, known := k.homes[owner]
	if !known {
		k.homes[owner] = end // what arms that only name one another lead to
		then = k.afterArms(k.places[k.homeOf(owner)])
		k.homes[owner] = then
	}
	return k.enter(home.list, home.index, then)
}
