package track

import (
	"errors"
	"fmt"
	"time"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// How long a report may be unreadable, or missing, before that shows.
const (
	brokenGrace  = 2 * time.Second
	missingGrace = 5 * time.Second
)

// Report is one report from load to load.
type Report struct {
	wanted
	stamp  disk.Stamp // of the last reading, good or bad
	digest uint64     // of the bytes then read
	err    error      // why that reading failed
	// deadline is when err starts to count. It is zero when that will not
	// change with time: err counts already, or the plugin is rotating the file.
	deadline time.Time
	rotating bool
	// unwanted is set when the settings or folders that led to the report have changed.
	unwanted bool
	archive  archive

	// Problem is the last err that counted. It stays while a writer tries again.
	Problem error
	File    *File // the last good run
	// Interrupted is of the last run, even one that ended no test and so replaced no results.
	Interrupted bool
	Ending      Ending // of that run too

	// A report that comes from a Copy has the id of its record in history, if that is known, and else the run before it.
	Record uint64
	Before *File
}

// Ending is how far a run got, where its report says.
type Ending struct {
	Ran, Planned int
	In           string // the node id of a test that began and has no result
	Failure      string // why the run failed, when no test did
}

// refresh reads the file if it may have changed. The buffer serves one report after another.
func (r *Report) refresh(buffer *[]byte, withGrace bool) {
	if r.overwritten {
		r.stamp, r.digest, r.err, r.Problem, r.deadline = disk.Stamp{}, 0, nil, nil, time.Time{}
		return
	}
	before, digest, failure := r.stamp, r.digest, r.err
	stamp, err := r.stat()
	if err != nil {
		r.stamp, r.digest, r.err = stamp, 0, err
	} else if r.err != nil && r.digest == 0 || !r.stamp.Vouches(stamp) {
		r.stamp = stamp
		if !before.Same(stamp) || !r.confirm() {
			r.read(buffer, withGrace)
		}
	}
	// The file can change between the look and the reading, so both are asked.
	changed := err == nil && !before.Same(r.stamp) || digest != r.digest || fmt.Sprint(failure) != fmt.Sprint(r.err)
	wasRotating := r.rotating
	r.rotating = r.missing() && r.Build == nil && r.File != nil && r.File.Run.Archived &&
		r.archive.contains(r.Path, r.Earlier, r.File.Run.Start)
	switch {
	case r.err == nil || !withGrace || r.rotating:
		r.deadline = time.Time{}
	case r.missing() && (changed || wasRotating):
		r.deadline = clock.Now().Add(missingGrace)
	case changed && (r.File != nil || clock.Since(stamp.Modified).Abs() < brokenGrace):
		// A writer that is still at work starts the wait again.
		r.deadline = clock.Now().Add(brokenGrace)
	case clock.Now().After(r.deadline):
		r.deadline = time.Time{}
	}
	if r.err == nil {
		r.Problem = nil
	} else if !r.waiting() && r.state() == broken {
		r.Problem = r.err
	}
}

// fail takes a fault of ours for the file's, so that the other reports still show.
func (r *Report) fail(err error) {
	r.err, r.Problem, r.deadline, r.rotating = err, err, time.Time{}, false
}

func (r *Report) missing() bool { return disk.IsMissing(r.err) }

// untouched reports whether the file is still the one that was last read well.
func (r *Report) untouched() bool {
	stamp, _ := r.stat()
	return r.err == nil && r.stamp.Same(stamp)
}

// confirm reports whether a file that looks unchanged still has the bytes that were read.
func (r *Report) confirm() bool {
	if r.IsPacked() || r.digest == 0 {
		return false
	}
	digest, stamp, err := disk.Digest(r.Path)
	if err != nil || digest != r.digest {
		return false
	}
	r.stamp = stamp
	return true
}

var errBeingWritten = errors.New("the file is being written")

func (r *Report) read(buffer *[]byte, withGrace bool) {
	data, stamp, err := r.whole(*buffer)
	*buffer = data
	// A file that has grown meanwhile is not worth parsing. Its next write brings the next reading.
	if now, _ := r.stat(); err == nil && withGrace && !r.IsPacked() && now.Size > stamp.Size {
		err = errBeingWritten
	}
	if err != nil {
		r.digest, r.err = 0, err
		return
	}
	digest := xxhash.Sum64(data)
	r.stamp = stamp
	if digest == r.digest {
		return
	}
	r.digest = digest
	run, err := r.wanted.read(data)
	r.err = err
	if err != nil {
		return
	}
	if run.Unfinished {
		noteUnfinished(run)
	}
	// A run with no tests replaces no results.
	r.Interrupted, r.Ending = run.Interrupted, Ending{len(run.Cases), run.Planned, run.Starting, run.Failure}
	if len(run.Cases) > 0 || r.File == nil {
		r.File = NewFile(r.LastingName, r.Path, stamp, run)
	}
}

type state int

const (
	readable  state = iota // or was, until very lately
	awaited                // has not been readable yet, and may be being written
	broken                 // needs a message
	unrelated              // some other kind of file
	gone
)

func (r *Report) waiting() bool { return r.rotating || !r.deadline.IsZero() }

func (r *Report) state() state {
	switch waiting := r.waiting(); {
	case r.err == nil, waiting && r.File != nil && r.Problem == nil:
		return readable
	case r.missing() && (!waiting || r.File == nil):
		return gone
	case waiting && r.Problem == nil:
		return awaited
	case r.File == nil && !r.Named && (errors.Is(r.err, result.ErrNotReport) || r.stamp.Size == 0):
		return unrelated
	}
	return broken
}
