//go:build !linux && !darwin && !windows

package process

import (
	"syscall"
	"time"
)

func started(id int) (start time.Time, alive bool) {
	return time.Time{}, syscall.Kill(id, 0) != syscall.ESRCH
}
