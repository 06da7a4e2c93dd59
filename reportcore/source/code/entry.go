package code

import (
	"path"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/result"
)

// stamp is what the file system says of a file. Times are in nanoseconds.
type stamp struct {
	Size, Modified, Changed int64
	Inode                   uint64
}

func (s stamp) time() result.Instant { return result.At(time.Unix(0, max(s.Modified, s.Changed))) }

// Digest stands for a file's content. Zero is no content: no file, or prose with no tests.
type Digest uint64

// edit is a change of what a file gives to the Version.
type edit struct {
	At         result.Instant
	Content    Digest
	IsDeletion bool
}

// maxEdits bounds the edits that are remembered of one file.
const maxEdits = 6

// entry is what the index knows of one path.
type entry struct {
	Stamp      stamp
	Racy, Gone bool
	IsSource   bool
	// MayBeIgnored keeps the file's text out of the store.
	MayBeIgnored bool
	// Content and Written are of the latest write, whoever made it.
	Content Digest
	Written result.Instant
	// Edits is oldest first. A run is often known only after its writes were
	// seen, and taking them out of this list undoes them.
	Edits []edit
	// Output is the content that a run last left, and OutputAs is what that content counts as.
	Output, OutputAs Digest

	// counted is what the file gave to the last Version, and countedSize is its size then.
	counted     Digest
	countedSize int64
}

func latest(edits []edit) edit {
	if len(edits) == 0 {
		return edit{}
	}
	return edits[len(edits)-1]
}

// matches reports whether the file system shows no write since the entry was made.
func (e *entry) matches(file listedFile) bool {
	return !e.Gone && e.Stamp == file.stamp && e.MayBeIgnored == file.mayBeIgnored && file.moved <= e.Written
}

func (e *entry) count() { e.counted, e.countedSize = latest(e.Edits).Content, e.Stamp.Size }

func (e *entry) isOutput() bool { return e.Output != 0 && e.Content == e.Output }

// addEdit records content, unless the file already counts as that.
func (e *entry) addEdit(at result.Instant, content Digest) {
	if content != 0 && content == e.Output {
		content = e.OutputAs
	}
	if content == latest(e.Edits).Content {
		return
	}
	if e.Edits = append(e.Edits, edit{at, content, e.Gone}); len(e.Edits) <= maxEdits {
		return
	}
	// The one that lasted least is the least likely to be needed again.
	lasted := func(i int) result.Instant { return e.Edits[i+1].At - e.Edits[i].At }
	shortest := 1
	for i := 2; i < maxEdits; i++ {
		if lasted(i) < lasted(shortest) {
			shortest = i
		}
	}
	e.Edits = slices.Delete(e.Edits, shortest, shortest+1)
}

// undoOutputs takes out the edits that runs made, and reports whether the entry changed.
func (e *entry) undoOutputs(file string, runs []Session) bool {
	if e.IsSource {
		return false
	}
	byRun := func(at result.Instant, before []edit) bool {
		wasCode := latest(before).Content != 0 && e.Output == 0
		return slices.ContainsFunc(runs, func(run Session) bool { return run.wrote(file, at, wasCode) })
	}
	old, kept := *e, e.Edits[:0]
	for _, edit := range e.Edits {
		if edit.Content != latest(kept).Content && (edit.IsDeletion || !byRun(edit.At, kept)) {
			kept = append(kept, edit)
		}
	}
	if e.Content != 0 && byRun(e.Written, kept) {
		if latest(kept).IsDeletion {
			kept = kept[:len(kept)-1] // It was an output that was deleted.
		}
		e.Output, e.OutputAs = e.Content, latest(kept).Content
	}
	e.Edits = kept
	return len(kept) != len(old.Edits) || e.Output != old.Output
}

// exitGrace is how long after a run's end its coverage and HTML may be written.
const exitGrace = 5 * time.Second

// wrote reports whether a write to a file that is not source is taken for the run's own.
// Around the edges of a run it could be the user's, and is for a file that was code until then.
func (run Session) wrote(file string, at result.Instant, wasCode bool) bool {
	end := max(run.Start, run.End)
	switch {
	case at < run.Start:
		return run.Earliest != 0 && at >= run.Earliest && !wasCode
	case at <= end:
		return run.Start != 0
	}
	return at <= end.Add(exitGrace) && (reportName.MatchString(file) || path.Ext(file) == ".html" && !wasCode)
}
