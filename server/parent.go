package server

import (
	"errors"
	"os"
	"runtime"
	"syscall"
	"time"
)

const parentCheckInterval = time.Second

// whenProcessEnds calls ended once a process has gone. An id that names no
// process now is ignored: it is from outside our container, or another machine.
func whenProcessEnds(pid int, ended func()) {
	if pid <= 0 {
		return
	}
	process, err := os.FindProcess(pid)
	if err != nil || hasEnded(process) {
		return
	}
	go func() {
		// Only Windows can wait for a process that is not a child.
		if runtime.GOOS == "windows" {
			if _, err := process.Wait(); err == nil {
				ended()
			}
			return
		}
		for !hasEnded(process) {
			time.Sleep(parentCheckInterval)
		}
		ended()
	}()
}

func hasEnded(process *os.Process) bool {
	return errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
