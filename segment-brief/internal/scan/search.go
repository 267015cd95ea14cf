package scan

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/lifecycle/pkg/stats"
)

const (
	maxConditions = 3
	// budget bounds the work on sets of three columns, counted in rows read. It is about
	// a second, and covers 20 columns of a million rows or 50 of ten thousand.
	budget = 1_200_000_000
	// boxCost is what judging one candidate costs, in the same unit.
	boxCost = 10
	// minZ is below anything that survives the correction; it spares the rest a closer look.
	minZ = 1.5
)

// candidate is a box on a set of axes.
type candidate struct {
	axes   []*axis
	set    []int // the axes' places in the search
	box    box
	inside stats.Count
	z      float64
}

func (c candidate) conditions() int {
	return c.box[0].conditions + c.box[1].conditions + c.box[2].conditions
}

func (c candidate) numericTerms() int {
	n := 0
	for _, a := range c.axes {
		if a.numeric {
			n++
		}
	}
	return n
}

// key orders candidates that tie on everything else, so that a result never depends on scheduling.
func (c candidate) key() []int {
	return append(slices.Clone(c.set), c.box[0].low, c.box[1].low, c.box[2].low, c.box[0].high, c.box[1].high, c.box[2].high)
}

type search struct {
	axes []*axis
	all  stats.Count
	opts Options
	// gain is the z that a condition must reach against its parent.
	gain float64

	mu      sync.Mutex
	found   []candidate
	tried   int
	partial bool
}

// run reads every set of one and two columns, then the sets of three that the budget allows.
func (s *search) run(ctx context.Context) error {
	var small [][]int
	conditions := 0
	for i, a := range s.axes {
		conditions += a.singles()
		s.partial = s.partial || a.skipped > 0
		small = append(small, []int{i})
		for j := range i {
			small = append(small, []int{j, i})
		}
	}
	// The best of all the conditions that could be added is significant by luck, unless corrected.
	s.gain = math.Sqrt2 * math.Erfcinv(2*stats.Alpha/float64(max(1, conditions)))
	best, err := s.read(ctx, small, 0, 0.3)
	if err != nil {
		return err
	}
	if _, err = s.read(ctx, s.triples(small, best), 0.3, 1); err != nil {
		return err
	}
	if s.partial {
		// What was read was chosen by looking at the outcome, so the test answers for all that could have been.
		s.tried = conditions + conditions*(conditions-1)/2 + conditions*(conditions-1)*(conditions-2)/6
	}
	return nil
}

// triples extends the most promising pairs of columns first, until the budget is spent.
func (s *search) triples(small [][]int, best []float64) [][]int {
	order := make([]int, len(small))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(best[b], best[a]) })
	var sets [][]int
	seen := map[[3]int]bool{}
	// However long the table, its triples may cost three times what its pairs did.
	left := max(budget, 3*len(small)*s.all.N)
	for _, i := range order {
		for third := range s.axes {
			if len(small[i]) == 1 || slices.Contains(small[i], third) {
				continue
			}
			set := [3]int{small[i][0], small[i][1], third}
			if slices.Sort(set[:]); seen[set] {
				continue
			}
			left -= s.all.N + boxCost*s.axes[set[0]].singles()*s.axes[set[1]].singles()*s.axes[set[2]].singles()
			if left < 0 {
				s.partial = true
				return sets
			}
			seen[set] = true
			sets = append(sets, set[:])
		}
	}
	return sets
}

// read judges every box on each set of axes, and returns each set's promise.
func (s *search) read(ctx context.Context, sets [][]int, from, to float64) ([]float64, error) {
	best := make([]float64, len(sets))
	cubes := make([]cube, runtime.GOMAXPROCS(0))
	done := 0
	err := inParallel(ctx, len(sets), func(worker, i int) {
		found, tried, z := s.readSet(&cubes[worker], sets[i])
		best[i] = z
		s.mu.Lock()
		defer s.mu.Unlock()
		s.found, s.tried = append(s.found, found...), s.tried+tried
		if done++; s.opts.Progress != nil {
			s.opts.Progress(from + (to-from)*float64(done)/float64(len(sets)))
		}
	})
	return best, err
}

// readSet returns the best box of each shape, how many boxes reach the floor, and the
// set's promise: the highest z of a box whose conditions all count, or else of any box, halved.
func (s *search) readSet(c *cube, set []int) (found []candidate, tried int, promise float64) {
	axes := make([]*axis, len(set))
	whole := []term{{high: 1}}
	terms := [3][]term{whole, whole, whole}
	for i, place := range set {
		axes[i], terms[i] = s.axes[place], s.axes[place].terms
	}
	c.fill(axes, s.all.Hits)
	shapes := map[[3]int]int{}
	base := s.all.Rate()
	eachBox(terms, len(set), func(b *box) {
		inside := c.count(b)
		if inside.N < s.opts.Floor {
			return
		}
		tried++
		z := inside.Z(base)
		if promise = max(promise, z/2); z < minZ || !s.everyConditionCounts(c, *b, inside) {
			return
		}
		promise = max(promise, z)
		shape, next := [3]int{b[0].shape, b[1].shape, b[2].shape}, candidate{axes, set, *b, inside, z}
		if i, ok := shapes[shape]; !ok {
			shapes[shape], found = len(found), append(found, next)
		} else if z > found[i].z {
			found[i] = next
		}
	})
	return found, tried, promise
}

// eachBox visits every choice of one term an axis that stays within three conditions.
func eachBox(terms [3][]term, axes int, visit func(*box)) {
	if axes == maxConditions {
		for i := range terms {
			terms[i] = slices.DeleteFunc(slices.Clone(terms[i]), func(t term) bool { return t.conditions > 1 })
		}
	}
	var b box
	for _, b[0] = range terms[0] {
		for _, b[1] = range terms[1] {
			if b[0].conditions+b[1].conditions > maxConditions {
				continue
			}
			for _, b[2] = range terms[2] {
				visit(&b)
			}
		}
	}
}

// everyConditionCounts reports whether each condition picks, from those who meet
// the others, people with a significantly higher rate.
func (s *search) everyConditionCounts(c *cube, b box, inside stats.Count) bool {
	var room [maxConditions]box
	parents := c.parents(b, room[:0])
	if len(parents) == 1 {
		return true
	}
	for i := range parents {
		if contrast(inside, c.count(&parents[i])) < s.gain {
			return false
		}
	}
	return true
}

// contrast is the z of a group against the others in its parent.
func contrast(group, parent stats.Count) float64 {
	if group.N == parent.N {
		return 0
	}
	return group.Z(parent.Rate()) / math.Sqrt(1-float64(group.N)/float64(parent.N))
}

// inParallel runs the jobs on one goroutine a core, and tells each which of those it is on.
func inParallel(ctx context.Context, jobs int, run func(worker, job int)) error {
	var next atomic.Int64
	var group sync.WaitGroup
	for worker := range runtime.GOMAXPROCS(0) {
		group.Go(func() {
			for job := int(next.Add(1)) - 1; job < jobs && ctx.Err() == nil; job = int(next.Add(1)) - 1 {
				run(worker, job)
			}
		})
	}
	group.Wait()
	return ctx.Err()
}
