package watch

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/system/disk"
)

// limits keep a Watcher far below what the system allows.
type limits struct {
	watches     int
	descriptors int           // for the entries of watched folders; zero where they take none
	pollEvery   time.Duration // zero for never
	pollAtOnce  int           // more folders than this take turns
	// trees is set where one watch can follow all below a folder, and must: while a folder is open,
	// Windows lets nobody rename those above it, and may not let them be deleted.
	trees bool
}

func systemLimits() limits {
	l := limits{watches: 2000, pollEvery: time.Second, pollAtOnce: 500}
	switch runtime.GOOS {
	case "darwin", "freebsd", "openbsd", "netbsd", "dragonfly":
		l.descriptors = 4000 // kqueue keeps every entry of a watched folder open.
	case "windows":
		l.trees = true
	}
	return l
}

// blindedBy reports whether a path is a dangling link, such as an Emacs lock file, on a system that
// opens every entry. fsnotify stops listing a folder there, and misses the new files that sort after it.
func (l limits) blindedBy(path string) bool {
	if l.descriptors == 0 {
		return false
	}
	_, notLink := os.Readlink(path)
	_, noTarget := os.Stat(path)
	return notLink == nil && noTarget != nil
}

// blindIn reports whether a folder has such a link, and so must be polled.
func (l limits) blindIn(folder string) bool {
	if l.descriptors == 0 {
		return false
	}
	entries, _ := disk.ReadDir(folder)
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool {
		return e.Type() == fs.ModeSymlink && l.blindedBy(filepath.Join(folder, e.Name()))
	})
}
