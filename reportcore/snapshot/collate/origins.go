package collate

import (
	"path/filepath"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/code"
)

// Origins gives each file as a run saw it or, failing that, as it was when the result was first
// loaded. That is what "edited since this run" and anchored lines are measured from.
type Origins struct {
	Code       *code.Reader
	Root       string
	kept, used map[originKey]origin
}

// changedFiles lists the files that differ between the code of two entries' runs, by path within the project.
// Answers are cached.
func (x *collator) changedFiles(a, b timeline.Entry) (changes []code.Change, known bool) {
	return x.Origins.Code.Past().Changes(x.Runs[a.Run()].Code.Version, x.Runs[b.Run()].Code.Version)
}

type originKey struct {
	report string
	start  result.Instant
	record uint64
	path   string
}

func (o *Origins) begin() { o.kept, o.used = o.used, map[originKey]origin{} }
func (o *Origins) end()   { o.kept = nil }

type origin struct {
	file    *source.File
	version code.Version // of the run
	ran     time.Time
	asked   bool // the kept text has been asked for
}

// change is how a file is known to differ from what a run saw.
func (o *Origins) change(version code.Version, path string) (code.Change, bool) {
	inside, err := filepath.Rel(o.Root, path)
	if err != nil || version == 0 {
		return code.Change{}, false
	}
	return o.Code.Past().ChangeSince(version, filepath.ToSlash(inside))
}

// useKeptText takes the kept text of a file that has changed since its run.
func (o *Origins) useKeptText(key originKey, found *origin) {
	if found.asked || found.file == nil {
		return
	}
	change, changed := o.change(found.version, key.path)
	if found.asked = changed; !changed || change.Before == 0 {
		return
	}
	if text, kept := o.Code.Text(change.Before); kept && text != found.file.Text {
		found.file = source.New(key.path, text)
		found.file.Modified = found.ran.Add(-time.Nanosecond)
	}
}

func (x *collator) origin(test *snapshot.Test, path string) *source.File {
	record := x.Sessions[test.Entry.Run()].Records[0]
	origins, key := x.Origins, originKey{record.Report, record.Start, record.ID, path}
	if record.Growing != nil {
		key.record = 0 // Its id changes with each result.
	}
	found := origins.used[key]
	if found.file == nil {
		found = origins.kept[key]
		if found.file == nil {
			found.file = x.Finder.File(path)
		}
		run := x.Runs[test.Entry.Run()]
		found.version, found.ran = run.Code.Version, run.Start.Time()
		origins.useKeptText(key, &found)
		origins.used[key] = found
	}
	return found.file
}
