package code

import (
	"os"

	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// A folder's listing can lag behind a file that is open, so the file itself is asked.
func stampOf(path string) (stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}, err
	}
	modified := clock.FromSystem(info.ModTime()).UnixNano()
	changed := modified
	if arrived := disk.Arrival(path); !arrived.IsZero() {
		changed = arrived.UnixNano()
	}
	return stamp{Size: info.Size(), Modified: modified, Changed: changed}, nil
}
