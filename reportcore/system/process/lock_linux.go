package process

import (
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Kernel names the running kernel, which containers share with their host. It is empty where locks are not used.
var Kernel = sync.OnceValue(func() string {
	id, _ := os.ReadFile("/proc/sys/kernel/random/boot_id")
	return strings.TrimSpace(string(id))
})

// HoldsLock reports whether some process has a file locked for itself.
func HoldsLock(path string) bool {
	file, err := unix.Open(path, unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer func() { _ = unix.Close(file) }()
	return unix.Flock(file, unix.LOCK_SH|unix.LOCK_NB) == unix.EWOULDBLOCK
}
