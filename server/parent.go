package server

import (
	"time"

	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/process"
)

const parentCheckInterval = time.Second

// whenProcessEnds calls ended once a process has gone. An id that names no
// process now is ignored: it is from outside our container, or another machine.
func whenProcessEnds(pid int, ended func()) {
	// Asked about an earlier time, a clock that has been set forward would make the process look like a newer one.
	alive := func() bool { return process.Alive(pid, clock.Now()) }
	if pid <= 0 || !alive() {
		return
	}
	go func() {
		for alive() {
			time.Sleep(parentCheckInterval)
		}
		ended()
	}()
}
