package disk

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Identity names a folder in a way that a move on its disk keeps, and a copy does not. It is empty if there is none.
// An inode is used again after a deletion, so it needs its birth time, or the generation that a handle holds.
func Identity(folder string) string {
	var info unix.Statx_t
	err := unix.Statx(unix.AT_FDCWD, folder, 0, unix.STATX_INO|unix.STATX_BTIME, &info)
	if err == nil && info.Mask&unix.STATX_BTIME != 0 && info.Btime.Sec != 0 {
		return fmt.Sprintf("%d %d.%09d", info.Ino, info.Btime.Sec, info.Btime.Nsec)
	}
	if handle, _, err := unix.NameToHandleAt(unix.AT_FDCWD, folder, unix.AT_SYMLINK_FOLLOW); err == nil {
		return fmt.Sprintf("%x", handle.Bytes())
	}
	return ""
}
