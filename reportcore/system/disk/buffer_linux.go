package disk

import (
	"os"
	"syscall"
)

// newBuffer asks for large pages for a large file, as faulting in small ones takes longer than the reading.
func newBuffer(size int64) []byte {
	const large = 8 << 20
	buffer := make([]byte, size)
	if size >= large {
		_ = syscall.Madvise(buffer[:len(buffer)-len(buffer)%os.Getpagesize()], syscall.MADV_HUGEPAGE)
	}
	return buffer
}
