package disk

import (
	"io/fs"
	"os"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
)

// IsRacy reports whether a file that was looked at between two moments could be written again and keep its time.
func IsRacy(fileTime, from, to time.Time) bool {
	tick := 50 * time.Millisecond
	if fileTime.Nanosecond()%int(10*time.Millisecond) == 0 {
		tick = 2 * time.Second // Round times show a coarse file system.
	}
	return fileTime.After(from.Add(-tick)) && fileTime.Before(to.Add(tick))
}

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
	return s.Same(now) && !IsRacy(s.Modified, s.taken, s.taken)
}
