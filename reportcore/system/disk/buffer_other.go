//go:build !linux

package disk

func newBuffer(size int64) []byte { return make([]byte, size) }
