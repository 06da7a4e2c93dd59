package reportcore

import (
	"errors"
	"hash/maphash"
	"io/fs"
	"time"

	"pytest-report-lsp/reportcore/discover"
	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/format/htmlreporter"
	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/identify"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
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
	deadline              time.Time
	rotating, wasRotating bool

	run   *result.Run // the last good one
	file  history.File
	fresh bool // history has not had run yet

	past
	origins identify.Origins
	report  *snapshot.Report
	basis   basis // of report
}

// basis is all that a report's identified tests depend on.
type basis struct {
	run      *result.Run
	history  *history.History
	revision int
	sources  int
	several  bool
}

// refresh reads the file if it may have changed.
func (t *tracked) refresh(patient bool) {
	stamp, err := disk.Stat(t.Path)
	changed := !t.stamp.Same(stamp) && err == nil
	if err != nil {
		changed = !errors.Is(t.err, err)
		t.stamp, t.digest, t.err = stamp, 0, err
	} else if t.err != nil && t.digest == 0 || !t.stamp.Vouches(stamp) {
		t.read()
	}
	missing := errors.Is(t.err, fs.ErrNotExist)
	t.rotating = missing && t.run != nil && t.archive.holds(t.Path, t.run.Start)
	switch {
	case t.err == nil || !patient || t.rotating:
		t.deadline = time.Time{}
	case missing && (changed || t.wasRotating):
		t.deadline = time.Now().Add(missingGrace)
	case changed && (t.run != nil || time.Since(stamp.Modified).Abs() < brokenGrace):
		// A writer that is still at work starts the wait again.
		t.deadline = time.Now().Add(brokenGrace)
	case time.Now().After(t.deadline):
		t.deadline = time.Time{}
	}
	t.wasRotating = t.rotating
}

func (t *tracked) read() {
	data, stamp, err := disk.Read(t.Path, disk.MaxReport)
	if t.stamp = stamp; err != nil {
		t.digest, t.err = 0, err
		return
	}
	digest := maphash.Bytes(digestSeed, data)
	if digest == t.digest {
		return
	}
	run, err := t.wanted.read(data)
	t.digest, t.err = digest, err
	// A run with no tests replaces no results. pytest's cache is a list, not a run.
	if err == nil && (len(run.Cases) > 0 || t.run == nil || !t.keepsHistory()) {
		t.run, t.fresh, t.file = run, true, history.File{Size: stamp.Size, Modified: stamp.Modified}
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

func (t *tracked) state() state {
	waiting := t.rotating || !t.deadline.IsZero()
	switch {
	case t.err == nil || waiting && t.run != nil:
		return readable
	case errors.Is(t.err, fs.ErrNotExist):
		return gone
	case waiting:
		return awaited
	case t.run == nil && !t.Named && (errors.Is(t.err, result.ErrNotReport) || t.stamp.Size == 0):
		return unrelated
	}
	return broken
}

// identified returns the report with its tests, worked out again only if
// something that they depend on has changed.
func (t *tracked) identified(l *load, label string, in identify.Input) *snapshot.Report {
	description := snapshot.Description{
		Path: t.Path, Label: label, Origin: t.Origin, Named: t.Named, Scope: t.scope, Shown: l.selects(t.Path),
		History: t.folder.History, ShowErrorSnippets: t.folder.ShowErrorSnippets, MaxErrorLength: t.folder.MaxErrorLength,
	}
	if t.state() == broken {
		description.Problem = t.err.Error()
	}
	if t.run == nil {
		return &snapshot.Report{Description: description}
	}
	if t.run.Format == htmlreporter.Name {
		description.HTML = discover.HTML(t.Path)
	}
	report := &snapshot.Report{
		Description: description, Format: t.run.Format, Pytest: t.run.Naming != result.Foreign,
		Start: t.run.Start, Dated: !t.run.Start.IsZero(), Coverage: t.run.Coverage,
	}
	if !report.Dated {
		report.Start = t.file.Modified
	}
	in.Run, in.Written, in.Origins, in.Several = t.run, t.file.Modified, &t.origins, len(l.active) > 1
	if in.History != nil {
		identify.Tests(report, in)
		return report
	}

	in.History, report.Unreadable = t.history, t.archive.problems()
	if t.resumed != nil {
		in.Run, report.Start = t.resumed, t.resumed.Start
	}
	now := basis{run: t.run, history: t.history, revision: t.history.Revision + t.archive.revision, sources: l.generation, several: in.Several}
	if t.report != nil && t.basis == now && t.report.Description == description {
		return t.report
	}
	if complete := identify.Tests(report, in); !complete || report.Fallback() {
		now = basis{}
	} else {
		now.revision = t.history.Revision + t.archive.revision
	}
	report.Omitted = max(len(report.Timeline), t.archive.builds(t.run.Start)+1) - max(report.Builds, 1)
	t.report, t.basis = report, now
	return report
}
