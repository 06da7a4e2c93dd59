package disk

import (
	"io/fs"
	"os"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
)

// clockTick is how coarse a file system's modification times can be.
const clockTick = 2 * time.Second

// Stamp tells cheaply whether a file has changed since it was read.
type Stamp struct {
	Size     int64
	Modified time.Time
	taken    time.Time
	info     fs.FileInfo
}

// Stat stamps a regular file.
func Stat(path string) (Stamp, error) { return stampOf(os.Stat(path)) }

func stampOf(info fs.FileInfo, err error) (Stamp, error) {
	if err != nil {
		return Stamp{}, Cause(err)
	}
	if !info.Mode().IsRegular() {
		return Stamp{}, errNotRegular
	}
	return Stamp{Size: info.Size(), Modified: clock.FromSystem(info.ModTime()), taken: clock.Now(), info: info}, nil
}

// Same reports whether both stamps show one file with one size and time.
func (s Stamp) Same(other Stamp) bool {
	return s.info != nil && other.info != nil &&
		s.Size == other.Size && s.Modified.Equal(other.Modified) && os.SameFile(s.info, other.info)
}

// Doubted is the stamp as if it had been taken just after the write, so that it vouches for nothing.
func (s Stamp) Doubted() Stamp {
	s.taken = s.Modified
	return s
}

// Vouches reports whether what was read under s is still the file's content.
// A stamp taken just after a write does not: a second write could share its time.
func (s Stamp) Vouches(now Stamp) bool {
	return s.Same(now) && s.taken.Sub(s.Modified).Abs() > clockTick
}

// SettledTime is when a folder's entries last changed. It is zero if that was so lately that another change could share the time.
func SettledTime(folder string) time.Time {
	if info, err := os.Stat(folder); err == nil && clock.Since(clock.FromSystem(info.ModTime())).Abs() > clockTick {
		return info.ModTime()
	}
	return time.Time{}
}
