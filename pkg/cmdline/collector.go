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
	pacing.Do(func() {
		debug.SetGCPercent(400)
		limitMemory(comfortable)
	})
}

// limitMemory runs again after each collection, because a fixed limit would make
// the collector thrash on an input that needs more.
func limitMemory(comfortable int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(comfortable, int64(live[0].Value.Uint64())*3/2))
	runtime.AddCleanup(new([32]byte), limitMemory, comfortable)
}
