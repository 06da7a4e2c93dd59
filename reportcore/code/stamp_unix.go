//go:build unix

package code

import (
	"golang.org/x/sys/unix"
)

func stampOf(path string) (stamp, error) {
	var info unix.Stat_t
	err := unix.Lstat(path, &info)
	return stamp{Size: info.Size, Modified: info.Mtim.Nano(), Changed: info.Ctim.Nano(), Inode: info.Ino}, err
}
