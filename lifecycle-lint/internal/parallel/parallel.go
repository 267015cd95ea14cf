// Package parallel spreads independent work over the machine's cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Map returns work(0) to work(n-1), in order. A panic in work is raised again
// in the caller, where the command line can turn it into a message.
func Map[T any](n int, work func(i int) T) []T {
	results := make([]T, n)
	var (
		next    atomic.Int64
		fault   atomic.Pointer[any]
		workers sync.WaitGroup
	)
	drain := func() {
		defer func() {
			if cause := recover(); cause != nil {
				fault.Store(&cause)
			}
		}()
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			results[i] = work(i)
		}
	}
	for range min(runtime.GOMAXPROCS(0), n) - 1 {
		workers.Go(drain)
	}
	drain()
	workers.Wait()
	if cause := fault.Load(); cause != nil {
		panic(*cause)
	}
	return results
}
