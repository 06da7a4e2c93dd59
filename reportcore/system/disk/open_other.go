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

// OpenFolder differs from os.Open only on Windows.
func OpenFolder(path string) (*os.File, error) { return os.Open(path) }

// ReadDir differs from os.ReadDir only on Windows.
func ReadDir(path string) ([]os.DirEntry, error) { return os.ReadDir(path) }
