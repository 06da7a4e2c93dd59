//go:build unix

package disk

import (
	"time"

	"pytest-report-lsp/reportcore/system/clock"

	"golang.org/x/sys/unix"
)

// Arrival is when a file came to be where it is: when it was written or, later, copied or moved with its old time.
func Arrival(path string) time.Time {
	var info unix.Stat_t
	if unix.Stat(path, &info) != nil {
		return time.Time{}
	}
	return clock.FromSystem(time.Unix(info.Ctim.Unix()))
}
