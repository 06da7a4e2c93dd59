package watch

import (
	"runtime"
	"time"
)

// limits keep a Watcher far below what the system allows.
type limits struct {
	watches     int
	descriptors int // for the entries of watched folders; zero where they take none
	pollEvery   time.Duration
	pollAtOnce  int // more folders than this take turns
}

func systemLimits() limits {
	l := limits{watches: 2000, pollEvery: time.Second, pollAtOnce: 500}
	switch runtime.GOOS {
	case "darwin", "freebsd", "openbsd", "netbsd", "dragonfly":
		l.descriptors = 4000 // kqueue keeps every entry of a watched folder open.
	}
	return l
}
