//go:build !linux

package process

// Kernel is empty: only on Linux does a container share its host's locks.
func Kernel() string { return "" }

// HoldsLock is for Linux.
func HoldsLock(string) bool { return false }
