package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector collects less often while memory is cheap. Parsing YAML makes twenty
// times the garbage that it keeps, and by default a third of an audit goes to collecting it.
//
// A fixed memory limit would make the collector thrash on a portfolio that needs
// more, so the pace is set again after each collection.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const (
		comfortable = 192 << 20 // the heap's size up to which it may grow quickly
		quick, slow = 400, 50   // percent of growth between collections
	)
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	var afterNextCollection func()
	afterNextCollection = func() {
		runtime.AddCleanup(new([32]byte), func(struct{}) {
			metrics.Read(live)
			room := int(100*comfortable/float64(live[0].Value.Uint64()+1)) - 100
			debug.SetGCPercent(min(max(room, slow), quick))
			afterNextCollection()
		}, struct{}{})
	}
	debug.SetGCPercent(quick)
	afterNextCollection()
}
