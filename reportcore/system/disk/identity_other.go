//go:build !linux && !darwin && !windows

package disk

// Identity is empty where we cannot tell a moved folder from a new one.
func Identity(string) string { return "" }
