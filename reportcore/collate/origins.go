package collate

import (
	"pytest-report-lsp/reportcore/code"
	"pytest-report-lsp/reportcore/judge"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/snapshot"
)

// Origins remembers each file as it was when a result was first loaded, which
// is what "edited since this run" and anchored lines are measured from.
type Origins struct {
	Code       *code.Reader
	kept, used map[originKey]*source.File
}

// changedFiles lists the files that differ between the code of two entries' runs, by path within the project. Answers are cached.
func (x *collator) changedFiles(a, b judge.Entry) (changes []code.Change, known bool) {
	return x.Origins.Code.Past().Changes(x.Runs[a.Run()].Code.Version, x.Runs[b.Run()].Code.Version)
}

type originKey struct {
	record uint64
	path   string
}

func (o *Origins) begin() { o.kept, o.used = o.used, map[originKey]*source.File{} }
func (o *Origins) end()   { o.kept = nil }

func (x *collator) origin(test *snapshot.Test, path string) *source.File {
	origins, key := x.Origins, originKey{x.Sessions[test.Entry.Run()].Records[0].ID, path}
	file := origins.used[key]
	if file == nil {
		file = origins.kept[key]
		if file == nil {
			file = x.Finder.File(path)
		}
		origins.used[key] = file
	}
	return file
}
