package flow_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"example.com/lifecycle/pkg/journey"
)

// walker is the slow and obvious reference: it walks every path, one step at a
// time, and slides a week over what each path sent. It shares no code with flow.
type walker struct {
	*journey.Journey
	listed  []string
	byID    map[string]*journey.Step
	horizon time.Duration
	budget  int

	peak   float64
	sentBy map[string]bool
	length time.Duration
}

type person struct {
	todo   [][]string // what is left of the listed order, then of each arm entered
	now    time.Duration
	era    int // delays of unknown length so far
	steps  int
	passes map[string]int
	got    []received
}

type received struct {
	at     time.Duration
	era    int
	weight float64
}

// bruteForce returns nil when the journey has too many paths to walk.
func bruteForce(j *journey.Journey) *walker {
	w := &walker{Journey: j, horizon: j.Timeout(), budget: 4000, sentBy: map[string]bool{}, byID: map[string]*journey.Step{}}
	for i, step := range j.Steps {
		w.byID[step.ID] = &j.Steps[i]
		if w.armWith(step.ID) == nil {
			w.listed = append(w.listed, step.ID)
		}
	}
	if w.walk(person{todo: [][]string{w.listed}, passes: map[string]int{}}); w.budget < 0 {
		return nil
	}
	return w
}

func (w *walker) armWith(id string) []string {
	for _, step := range w.Steps {
		for _, arm := range step.Arms {
			if slices.Contains(arm.Steps, id) {
				return arm.Steps
			}
		}
	}
	return nil
}

// goTo jumps within the listed order, or within the arm that the person is in.
func (w *walker) goTo(p person, id string) person {
	if id == journey.Leave {
		p.todo = nil
	} else if i := slices.Index(w.listed, id); i >= 0 {
		p.todo = [][]string{w.listed[i:]}
	} else {
		arm := w.armWith(id)
		p.todo = append(slices.Clone(p.todo[:len(p.todo)-1]), arm[slices.Index(arm, id):])
	}
	return p
}

func (w *walker) walk(p person) {
	for len(p.todo) > 0 && len(p.todo[len(p.todo)-1]) == 0 {
		p.todo = p.todo[:len(p.todo)-1]
	}
	if w.horizon > 0 && p.now >= w.horizon {
		p.todo, p.now = nil, w.horizon
	}
	if p.steps++; p.steps > 400 { // a path with no end
		w.budget = 0
	}
	if w.budget--; w.budget < 0 || len(p.todo) == 0 || p.todo[len(p.todo)-1][0] == "sair" {
		w.length = max(w.length, p.now)
		return
	}
	p.todo = slices.Clone(p.todo)
	rest := &p.todo[len(p.todo)-1]
	step := w.byID[(*rest)[0]]
	*rest = (*rest)[1:]

	switch step.Type {
	case journey.Message:
		w.receive(&p, step)
	case journey.Delay:
		if p.now += step.Wait; step.Until != "" {
			p.era++
		}
	case journey.Loop:
		p.passes = maps.Clone(p.passes)
		if p.passes[step.ID]++; p.passes[step.ID] != step.MaxIterations {
			if step.To == "" {
				w.walk(w.goTo(p, w.listed[0]))
			} else {
				w.walk(w.goTo(p, step.To))
			}
			return
		}
		p.passes[step.ID] = 0
	}
	if step.Next != "" {
		p = w.goTo(p, step.Next)
	}
	if step.Type != journey.Branch {
		w.walk(p)
	}
	for _, arm := range step.Arms {
		in := p
		in.todo = append(slices.Clone(p.todo), arm.Steps)
		w.walk(in)
	}
}

func (w *walker) receive(p *person, step *journey.Step) {
	w.sentBy[step.ID] = true
	p.got = append(slices.Clip(p.got), received{p.now, p.era, weights[step.Channel]})
	week := 0.0
	for _, r := range slices.Backward(p.got) {
		if r.era != p.era || p.now-r.at >= 168*time.Hour {
			break
		}
		week += r.weight
	}
	w.peak = max(w.peak, week)
}

// author writes random journeys: nested branches, shared steps, loops in and around arms, jumps, timeouts.
type author struct {
	*rand.Rand
	steps  []journey.Step
	listed []string
	shared []string // steps that a second arm may name
}

func randomJourney(seed uint64) *journey.Journey {
	a := &author{Rand: rand.New(rand.NewPCG(seed, 7))}
	for range 2 + a.IntN(7) {
		a.listed = append(a.listed, a.write(0, a.listed))
	}
	for i := range a.steps {
		if step := &a.steps[i]; a.IntN(14) == 0 {
			choices := append([]string{journey.Leave}, a.listed...)
			step.Next = choices[a.IntN(len(choices))]
		}
	}
	j := &journey.Journey{ID: fmt.Sprint("seed_", seed), Steps: a.steps}
	if a.IntN(3) > 0 {
		j.Exits = []journey.Exit{{When: journey.OnTimeout, After: time.Duration(1+a.IntN(40)) * journey.Day}}
	}
	return j
}

// write adds a step that follows the steps before, and returns its id.
func (a *author) write(depth int, before []string) string {
	i := len(a.steps)
	step := journey.Step{ID: fmt.Sprint("s", i)}
	a.steps = append(a.steps, step)
	switch kind := a.IntN(20); {
	case kind < 4 && depth < 3:
		step.Type = journey.Branch
		for arm := range 2 + a.IntN(2) {
			step.Arms = append(step.Arms, journey.Arm{Name: fmt.Sprint("arm", arm), Steps: a.arm(depth + 1)})
		}
	case kind < 6 && len(before)+len(a.listed) > 0:
		step.Type, step.MaxIterations = journey.Loop, []int{0, 1, 2, 2, 2, 3, 5, 40}[a.IntN(8)]
		targets := slices.DeleteFunc(slices.Concat([]string{""}, a.listed, before), func(id string) bool { return slices.Contains(a.shared, id) })
		step.To = targets[a.IntN(len(targets))]
	case kind < 12:
		step.Type, step.Wait = journey.Delay, time.Duration([]int{0, 1, 5, 24, 24, 48, 72, 96, 167, 168, 240}[a.IntN(11)])*time.Hour
		if a.IntN(15) == 0 {
			step.Wait, step.Until = 0, "something"
		}
	default:
		step.Type, step.Channel = journey.Message, journey.Channels[a.IntN(len(journey.Channels))]
	}
	a.steps[i] = step
	if depth > 0 && step.Type != journey.Loop && a.IntN(3) == 0 {
		a.shared = append(a.shared, step.ID)
	}
	return step.ID
}

func (a *author) arm(depth int) []string {
	var ids []string
	for range a.IntN(4) {
		switch choice := a.IntN(10); {
		case choice == 0:
			return append(ids, "sair")
		case choice == 1 && len(a.shared) > 0:
			ids = append(ids, a.shared[a.IntN(len(a.shared))])
		default:
			ids = append(ids, a.write(depth, ids))
		}
	}
	return ids
}
