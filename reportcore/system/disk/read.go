// Package disk reads and writes files that other programs own and rewrite.
// It never blocks on a pipe or device, and never reads past a stated size.
package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"syscall"

	"github.com/cespare/xxhash/v2"
)

// The largest files that are read, in bytes.
const (
	MaxReport = 512 << 20
	MaxSource = 16 << 20 // source and settings files
)

// The reasons, beside the system's own, why a file is refused.
var (
	errNotRegular = errors.New("not a regular file")
	ErrTooLarge   = errors.New("too large")
)

// Open opens a regular file for reading.
func Open(path string) (*os.File, Stamp, error) {
	file, err := openShared(path)
	if err != nil {
		return nil, Stamp{}, Cause(err)
	}
	stamp, err := stampOf(file.Stat())
	if err != nil {
		_ = file.Close()
		return nil, Stamp{}, err
	}
	return file, stamp, nil
}

func openUpTo(path string, limit int64) (*os.File, Stamp, error) {
	file, stamp, err := Open(path)
	if err == nil && stamp.Size > limit {
		_ = file.Close()
		return nil, stamp, fmt.Errorf("%w: the limit is %d MiB", ErrTooLarge, limit>>20)
	}
	return file, stamp, err
}

// Read returns the bytes of a regular file of at most limit bytes. Its errors
// give the cause alone, for the caller to put after the path.
func Read(path string, limit int64) ([]byte, Stamp, error) {
	return ReadInto(nil, path, limit)
}

// ReadInto is Read into the storage of buffer, where that is large enough.
func ReadInto(buffer []byte, path string, limit int64) ([]byte, Stamp, error) {
	file, stamp, err := openUpTo(path, limit)
	if err != nil {
		return nil, stamp, err
	}
	defer func() { _ = file.Close() }()
	if int64(cap(buffer)) < stamp.Size {
		// The next file is likely to be about as large. Unlike append, make leaves fresh memory untouched.
		buffer = make([]byte, stamp.Size+stamp.Size/16)
	}
	buffer = buffer[:stamp.Size]
	n, err := io.ReadFull(file, buffer)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = nil // Truncated under us: the parser will say so.
	}
	return buffer[:n], stamp, Cause(err)
}

// Cause strips the operation and path from a file system error.
func Cause(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// Head returns up to size bytes from the start of a regular file.
func Head(path string, size int64) ([]byte, error) {
	file, stamp, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	start := make([]byte, min(size, stamp.Size))
	n, err := file.ReadAt(start, 0)
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return start[:n], Cause(err)
}

// IsMissing reports whether an error says that nothing is at a path, even because a file is in a folder's place.
func IsMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Digest hashes a regular file without holding it.
func Digest(path string) (uint64, Stamp, error) {
	file, stamp, err := Open(path)
	if err != nil {
		return 0, stamp, err
	}
	defer file.Close()
	digest := xxhash.New()
	_, err = io.Copy(digest, io.LimitReader(file, stamp.Size))
	return digest.Sum64(), stamp, Cause(err)
}
