package disk

import (
	"fmt"

	"golang.org/x/sys/unix"
)

// Identity names a folder in a way that a move on its disk keeps, and a copy does not. It is empty if there is none.
func Identity(folder string) string {
	var info unix.Stat_t
	if unix.Stat(folder, &info) != nil || info.Btim.Sec <= 0 {
		return ""
	}
	return fmt.Sprintf("%d %d", info.Ino, info.Btim.Nano())
}
