package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector collects less often while memory is cheap. Parsing YAML makes twenty
// times the garbage that it keeps, and at the default pace much of an audit goes to collecting it.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(400)
	limitMemory()
}

// limitMemory runs again after each collection, because a fixed limit would make
// the collector thrash on a portfolio that needs more.
func limitMemory() {
	const comfortable = 256 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetMemoryLimit(max(comfortable, int64(live[0].Value.Uint64())*3/2))
	runtime.AddCleanup(new([32]byte), func(struct{}) { limitMemory() }, struct{}{})
}
