package cmdline

import (
	"math"
	"runtime"
	"runtime/debug"
	"syscall"
)

// AskForHugePages marks size bytes of the heap for 2 MiB pages, which most distributions give
// only on request. It takes a few milliseconds, and saves a page fault for each 4 KiB that a
// large job touches. The block is freed untouched, so it takes no memory until the heap grows into it.
func AskForHugePages(size int) {
	for _, resource := range []int{syscall.RLIMIT_AS, syscall.RLIMIT_DATA} {
		// Under ulimit, untouched memory counts too.
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) != nil || limit.Cur < math.MaxInt64 {
			return
		}
	}
	defer debug.SetGCPercent(debug.SetGCPercent(-1))               // a collection that found the block alive would keep it
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
