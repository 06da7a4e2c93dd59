package track

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/format/reportlog"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/process"
)

// quietTime is how long a log may stay as it is, when its process cannot be asked,
// before its run counts as interrupted.
const quietTime = time.Minute

// lastRead is how many bytes are read a second time, to tell a log that grew from one that was written anew.
const lastRead = 256

var hostName = sync.OnceValue(func() string {
	name, _ := os.Hostname()
	return name
})

// A Log is a report log whose run is going on. It becomes a Report's file only when that has ended.
type Log struct {
	Path, LastingName, Origin string
	Folder                    settings.Folder

	tail   reportlog.Tail
	offset int64
	last   []byte // the bytes before offset
	stamp  disk.Stamp
	ended  bool
	end    time.Time // the last time that it names, or else its file's; zero while it is followed
	file   *File     // of the bytes up to offset; nil until it is asked for
}

// File is the run so far. It is the same File until the log grows.
func (l *Log) File() *File {
	if l.file == nil {
		run := *l.tail.Run()
		// The tail changes its own in place.
		run.Cases, run.Ends, run.Workers = slices.Clone(run.Cases), slices.Clone(run.Ends), slices.Clone(run.Workers)
		l.file = NewFile(l.LastingName, l.Path, l.stamp, &run)
	}
	return l.file
}

// Done counts the tests that have ended.
func (l *Log) Done() int { return l.tail.Tests() }

// Advance reads the new bytes, and reports whether they hold a failure.
// A log has ended when its run has finished or died, and when its file has gone or been replaced.
func (l *Log) Advance() (failed, ended bool) {
	if l.ended {
		return false, true
	}
	before := l.offset
	changed, err := l.read(disk.MaxReport)
	run := l.tail.Run()
	if l.offset != before {
		l.file = nil
	}
	l.ended = err != nil || !run.Unfinished || l.offset == before && !l.isGoingOn()
	return slices.ContainsFunc(changed, func(i int) bool { return run.Cases[i].Status.Failing() }), l.ended
}

// read takes the log up to an offset at most.
func (l *Log) read(limit int64) (changed []int, err error) {
	file, stamp, err := disk.Open(l.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	from := l.offset - int64(len(l.last))
	data := make([]byte, max(min(stamp.Size, limit)-from, 0))
	if _, err := file.ReadAt(data, from); err != nil {
		return nil, err
	}
	added, grew := bytes.CutPrefix(data, l.last)
	if !grew || stamp.Size > disk.MaxReport {
		return nil, io.ErrUnexpectedEOF
	}
	l.offset, l.last, l.stamp = from+int64(len(data)), bytes.Clone(data[max(0, len(data)-lastRead):]), stamp
	return l.tail.Feed(added)
}

// hasLocalProcess reports whether this machine can be asked about a run. A container can have its host's name.
func hasLocalProcess(run *result.Run) bool {
	if run.LockedOn != "" {
		return run.LockedOn == process.Kernel()
	}
	return run.Process != 0 && strings.EqualFold(run.Host, hostName())
}

func (l *Log) isGoingOn() bool {
	switch run := l.tail.Run(); {
	case run == nil || !run.Unfinished:
		return false
	case hasLocalProcess(run) && run.LockedOn != "":
		return process.HoldsLock(l.Path)
	case hasLocalProcess(run):
		return process.Alive(run.Process, l.stamp.Modified)
	}
	return clock.Since(l.stamp.Modified).Abs() < quietTime
}

// noteUnfinished says why a log with no end counts as interrupted, when no process could be asked.
func noteUnfinished(run *result.Run) {
	if !hasLocalProcess(run) {
		run.Problems = append(run.Problems, fmt.Sprintf(
			"the log has no end and names no process on this machine, "+
				"so its run counts as interrupted unless it grows every %.0f seconds", quietTime.Seconds()))
	}
}

// openLog reads a log only if its run is going on. Its last line, and else its first, tells.
func openLog(path string) *Log {
	log := &Log{Path: path, ended: true}
	log.stamp, _ = disk.Stat(path)
	end, finished := reportlog.End(content{holder: path}.part(true))
	if log.end = cmp.Or(end, log.stamp.Modified); finished {
		return log
	}
	if _, err := log.read(format.HeadSize); err == nil && log.isGoingOn() {
		log.ended, log.end = false, time.Time{}
		log.Advance()
	}
	return log
}

// running returns the Log at a path, or nil unless a run is writing it.
func (s *search) running(path string, of wanted) *Log {
	if !reportlog.CanGrow(path) {
		return nil
	}
	log := s.logs[path]
	if log != nil && log.ended {
		if now, _ := disk.Stat(path); !log.stamp.Same(now) || log.end.IsZero() {
			log = nil
		}
	}
	if log == nil {
		log = openLog(path)
	}
	s.logsNow[path] = log
	if log.ended {
		log.tail, log.file = reportlog.Tail{}, nil
		return nil
	}
	log.LastingName, log.Origin, log.Folder = of.LastingName, of.Origin, of.Folder
	if !slices.Contains(s.Running, log) {
		s.Running, s.Watched = append(s.Running, log), append(s.Watched, filepath.Dir(path))
	}
	return log
}

func (s *search) endOf(path string) time.Time {
	if log := s.logsNow[path]; log != nil {
		return log.end
	}
	stamp, _ := disk.Stat(path)
	return stamp.Modified
}

// withoutRunning sets aside the logs that are being written, and leaves each report as it was before their runs.
// A build has no results but its own.
func (s *search) withoutRunning(files []wanted) (rest []wanted) {
	for _, file := range files {
		if file.IsPacked() || !reportlog.CanGrow(file.Path) {
			rest = append(rest, file)
			continue
		}
		ended := slices.DeleteFunc(append(slices.Clone(file.Earlier), file.Path), func(path string) bool {
			return s.running(path, file) != nil
		})
		// A slow run can end after a quick one that started later.
		slices.SortStableFunc(ended, func(a, b string) int { return s.endOf(a).Compare(s.endOf(b)) })
		if last := len(ended) - 1; last >= 0 {
			file.Path, file.holder, file.Earlier = ended[last], ended[last], ended[:last]
		} else if before := s.byName[file.LastingName]; before != nil && before.File != nil && file.Build == nil {
			file.Earlier, file.overwritten = nil, true
		} else {
			continue
		}
		rest = append(rest, file)
	}
	return rest
}
