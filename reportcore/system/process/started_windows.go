package process

import (
	"errors"
	"time"

	"pytest-report-lsp/reportcore/system/clock"

	"golang.org/x/sys/windows"
)

func started(id int) (start time.Time, alive bool) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(id))
	if err != nil {
		return time.Time{}, errors.Is(err, windows.ERROR_ACCESS_DENIED)
	}
	defer func() { _ = windows.CloseHandle(handle) }()
	const stillActive = 259
	var code uint32
	var created, exited, kernel, user windows.Filetime
	if windows.GetExitCodeProcess(handle, &code) != nil ||
		windows.GetProcessTimes(handle, &created, &exited, &kernel, &user) != nil {
		return time.Time{}, true
	}
	return clock.FromSystem(time.Unix(0, created.Nanoseconds())), code == stillActive
}
