package cmdline

import (
	"runtime"
	"runtime/debug"
	"syscall"
)

// AskForHugePages marks size bytes of the heap for 2 MiB pages, which most distributions give
// only on request. It takes a few milliseconds, and saves a page fault for each 4 KiB that a
// large job touches. The block is freed untouched, so it takes no memory until the heap grows into it.
func AskForHugePages(size int) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))               // a collection that found the block alive would keep it
	_ = syscall.Madvise(make([]byte, size), syscall.MADV_HUGEPAGE) // it is only advice
	runtime.GC()
}
