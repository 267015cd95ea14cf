package flow

import "container/heap"

// queue is a priority queue. It uses only heap.Fix, which does not box its items.
type queue[T interface{ Before(T) bool }] []T

func (q *queue[T]) Len() int           { return len(*q) }
func (q *queue[T]) Less(i, j int) bool { return (*q)[i].Before((*q)[j]) }
func (q *queue[T]) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }
func (q *queue[T]) Push(item any)      { q.add(item.(T)) }
func (q *queue[T]) Pop() any           { return q.take() }

func (q *queue[T]) add(item T) {
	*q = append(*q, item)
	heap.Fix(q, len(*q)-1)
}

func (q *queue[T]) take() T {
	first, last := (*q)[0], len(*q)-1
	(*q)[0], *q = (*q)[last], (*q)[:last]
	if last > 1 {
		heap.Fix(q, 0)
	}
	return first
}
