package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector lets the heap reach floor bytes before garbage is collected,
// and beyond that grow by at least a percentage.
// A large heap may double, as collecting it takes longer.
// The first collection has its own floor.
// Go's is 4 MiB, from which a start would spend much of its time collecting what is all in use.
func paceCollector(first, floor, percent int) {
	if os.Getenv("GOGC") != "" {
		return
	}
	const goFloor = 4 << 20 // It grows with the percentage.
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	inUse := float64(max(live[0].Value.Uint64(), goFloor))
	debug.SetGCPercent(max(percent, min(int(50*inUse/float64(floor)), 100), int(100*float64(first)/inUse)-100))
	// This runs after the next collection.
	runtime.AddCleanup(new([32]byte), func(struct{}) { paceCollector(floor, floor, percent) }, struct{}{})
}
