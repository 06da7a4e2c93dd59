//go:build unix

package code

import (
	"golang.org/x/sys/unix"

	"pytest-report-lsp/reportcore/system/clock"
)

func stampOf(path string) (stamp, error) {
	var info unix.Stat_t
	err := unix.Lstat(path, &info)
	modified, changed := info.Mtim.Nano()+int64(clock.Shift), info.Ctim.Nano()+int64(clock.Shift)
	return stamp{Size: info.Size, Modified: modified, Changed: changed, Inode: info.Ino}, err
}
