package reportcore

import (
	"errors"
	"fmt"
	"hash/maphash"
	"time"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/format/htmlreporter"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/result"
)

// How long a report may be unreadable, or missing, before that shows.
const (
	brokenGrace  = 2 * time.Second
	missingGrace = 5 * time.Second
)

var digestSeed = maphash.MakeSeed()

// tracked is one report from load to load.
type tracked struct {
	wanted
	stamp  disk.Stamp // of the last reading, good or bad
	digest uint64     // of the bytes then read
	err    error      // why that reading failed
	// deadline is when err starts to count. It is zero when that will not
	// change with time: err counts already, or the plugin is rotating the file.
	deadline time.Time
	rotating bool
	// problem is the last err that counted. It stays while a writer tries again.
	problem error
	// disowned is set when the settings or folders that led to the report have changed.
	disowned bool

	project *project
	file    *history.File // the last good run
	// interrupted is of the last run, even one that ended no test and so replaced no results.
	interrupted bool
	fresh       bool // history has gained a run of it in this load
	imported
}

// began is when the run started. None does after its report is written, so a clock that is ahead is not believed.
func (t *tracked) began() time.Time {
	if start := t.file.Run.Start; !start.IsZero() && start.Sub(t.file.Stamp.Modified) <= time.Minute {
		return start
	}
	return t.file.Stamp.Modified
}

// refresh reads the file if it may have changed.
func (t *tracked) refresh(patient bool) {
	before, digest, failure := t.stamp, t.digest, t.err
	stamp, err := disk.Stat(t.Path)
	if err != nil {
		t.stamp, t.digest, t.err = stamp, 0, err
	} else if t.err != nil && t.digest == 0 || !t.stamp.Vouches(stamp) {
		t.stamp = stamp
		t.read()
	}
	// The file can change between the look and the reading, so both are asked.
	changed := err == nil && !before.Same(t.stamp) || digest != t.digest || fmt.Sprint(failure) != fmt.Sprint(t.err)
	wasRotating := t.rotating
	t.rotating = t.missing() && t.file != nil && t.file.Run.Format == htmlreporter.Name && t.archive.holds(t.Path, t.Earlier, t.file.Run.Start)
	switch {
	case t.err == nil || !patient || t.rotating:
		t.deadline = time.Time{}
	case t.missing() && (changed || wasRotating):
		t.deadline = time.Now().Add(missingGrace)
	case changed && (t.file != nil || time.Since(stamp.Modified).Abs() < brokenGrace):
		// A writer that is still at work starts the wait again.
		t.deadline = time.Now().Add(brokenGrace)
	case time.Now().After(t.deadline):
		t.deadline = time.Time{}
	}
	if t.err == nil {
		t.problem = nil
	} else if !t.waiting() && t.state() == broken {
		t.problem = t.err
	}
}

// fail takes a fault of ours for the file's, so that the other reports still show.
func (t *tracked) fail(err error) {
	t.err, t.problem, t.deadline, t.rotating = err, err, time.Time{}, false
}

func (t *tracked) missing() bool { return disk.IsMissing(t.err) }

// untouched reports whether the file is still the one that was last read well.
func (t *tracked) untouched() bool {
	stamp, _ := disk.Stat(t.Path)
	return t.err == nil && t.stamp.Same(stamp)
}

func (t *tracked) read() {
	data, stamp, err := disk.Read(t.Path, disk.MaxReport)
	if err != nil {
		t.digest, t.err = 0, err
		return
	}
	digest := maphash.Bytes(digestSeed, data)
	if t.stamp = stamp; digest == t.digest {
		return
	}
	t.digest = digest
	run, err := t.wanted.read(data)
	if t.err = err; err != nil {
		return
	}
	// A run with no tests replaces no results.
	if t.interrupted = run.Interrupted; len(run.Cases) > 0 || t.file == nil {
		t.file = &history.File{Report: t.Series, Path: t.Path, Stamp: stamp, Run: run}
		t.file.Digest()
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

func (t *tracked) waiting() bool { return t.rotating || !t.deadline.IsZero() }

func (t *tracked) state() state {
	switch waiting := t.waiting(); {
	case t.err == nil, waiting && t.file != nil && t.problem == nil:
		return readable
	case t.missing() && (!waiting || t.file == nil):
		return gone
	case waiting && t.problem == nil:
		return awaited
	case t.file == nil && !t.Named && (errors.Is(t.err, result.ErrNotReport) || t.stamp.Size == 0):
		return unrelated
	}
	return broken
}
