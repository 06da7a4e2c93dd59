package process

import (
	"time"

	"pytest-report-lsp/reportcore/system/clock"

	"golang.org/x/sys/unix"
)

func started(id int) (start time.Time, alive bool) {
	const zombie = 5
	info, err := unix.SysctlKinfoProc("kern.proc.pid", id)
	if err != nil {
		return time.Time{}, false
	}
	return clock.FromSystem(time.Unix(info.Proc.P_starttime.Unix())), info.Proc.P_stat != zombie
}
