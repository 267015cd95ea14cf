package cmdline

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

var pacing sync.Once

// PaceCollector makes the process collect garbage seldom while it uses less than
// comfortable bytes, and grow by only half between collections beyond that. It
// suits a command that reads much, makes far more garbage than it keeps, and ends.
func PaceCollector(comfortable int64) {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	pacing.Do(func() { pace(comfortable) })
}

// pace runs again after each collection, because a fixed limit would make
// the collector thrash on an input that needs more.
func pace(comfortable int64) {
	const (
		smallest = 4 << 20  // the runtime paces a smaller heap as if it were this size
		headroom = 32 << 20 // the least garbage worth a collection
	)
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := max(smallest, int64(sample[0].Value.Uint64()))
	debug.SetGCPercent(int(max(400, 100*headroom/live)))
	debug.SetMemoryLimit(max(comfortable, live*3/2))
	runtime.AddCleanup(new([32]byte), pace, comfortable)
}
