//go:build !windows

package disk

import (
	"os"
	"syscall"
)

func openShared(path string) (*os.File, error) {
	// Without O_NONBLOCK, opening a named pipe waits for a writer.
	return os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

// OpenFolder and ReadDir are those of package os, except on Windows.
var OpenFolder, ReadDir = os.Open, os.ReadDir
