package main

import (
	"fmt"
	"math"
	"os"
	"runtime/debug"

	"golang.org/x/sys/unix"
)

// The collector lets the heap grow to twice what is in use, and knows nothing of ulimit.
func init() {
	statm, _ := os.ReadFile("/proc/self/statm")
	var pages uint64 // of address space, of which the runtime reserves over a gigabyte at its start
	_, _ = fmt.Sscan(string(statm), &pages)
	for resource, taken := range map[int]uint64{unix.RLIMIT_AS: pages * uint64(os.Getpagesize()), unix.RLIMIT_DATA: 0} {
		var limit unix.Rlimit
		if unix.Getrlimit(resource, &limit) == nil && limit.Cur > taken && limit.Cur < math.MaxInt64 {
			// A third is left for threads and for gaps in the heap. A lower GOMEMLIMIT stands.
			debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), int64((limit.Cur-taken)/3*2)))
		}
	}
}
