package yamldoc

import "sync"

// arena is the memory of one file's tree.
type arena struct {
	nodes slab[Node]
	pairs slab[Pair]
	items slab[*Node]
}

var arenas = sync.Pool{New: func() any { return new(arena) }}

// Release lets the next file use the memory of this one's nodes, which must not be
// touched again. It is optional, and pays when thousands of files are read in a row.
func (f *File) Release() {
	a := f.arena
	f.Docs, f.arena = nil, nil
	a.nodes.reset()
	a.pairs.reset()
	a.items.reset()
	arenas.Put(a)
}

// slab hands out pieces of one block, and starts a larger block when it is full.
type slab[T any] []T

func (s *slab[T]) take(n int) []T {
	const smallest, largest = 32, 4096
	if cap(*s)-len(*s) < n {
		*s = make([]T, 0, max(n, smallest, min(2*cap(*s), largest)))
	}
	from := len(*s)
	*s = (*s)[:from+n]
	return (*s)[from : from+n : from+n]
}

func (s *slab[T]) reset() {
	clear(*s)
	*s = (*s)[:0]
}
