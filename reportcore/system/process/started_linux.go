package process

import (
	"bytes"
	"fmt"
	"os"
	"strconv"
	"time"

	"pytest-report-lsp/reportcore/system/clock"

	"golang.org/x/sys/unix"
)

// tick is the unit of /proc's times, whatever the kernel's own.
const tick = 10 * time.Millisecond

func started(id int) (start time.Time, alive bool) {
	stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", id))
	// The fields after the program's name, which can hold anything.
	fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
	const state, startTime = 0, 19
	var uptime unix.Timespec
	if len(fields) <= startTime || unix.ClockGettime(unix.CLOCK_BOOTTIME, &uptime) != nil {
		return time.Time{}, unix.Kill(id, 0) != unix.ESRCH // /proc can hide other users' processes.
	}
	ticks, _ := strconv.ParseInt(string(fields[startTime]), 10, 64)
	return clock.Now().Add(time.Duration(ticks)*tick - time.Duration(uptime.Nano())),
		!bytes.ContainsAny(fields[state], "ZX")
}
