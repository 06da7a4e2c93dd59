// Package golang finds the tests of go test, as gotestsum and go-junit-report write them.
package golang

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// Language is Go.
type Language struct{ *outline.Language }

// Go is the language.
var Go = Language{&outline.Language{
	ID: "go", WholeNames: true, Endings: []string{".go"}, Signs: []string{"=== RUN ", "_test.go:", " [running]:"},
	Parse: parse, Find: find, IsSuite: isPackage,
}}

// isPackage recognises the names under which the two tools report a package that did not build, or died outside a test.
func isPackage(name string) bool {
	return name == "TestMain" || name == "Failure" ||
		strings.HasPrefix(name, "[") && strings.HasSuffix(name, " failed]")
}

var repeat = plain.Regexp(`#\d{2,}(/|$)`)

// find falls back on the test around a subtest that has no call in sight.
func find(_ *locate.Sources, file *source.File, _, name string) []outline.Match {
	o := outline.Of(file, parse)
	// The testing package numbers a name that it has had before.
	if len(o.Named(name)) == 0 && strings.Contains(name, "#") {
		name = repeat().ReplaceAllString(name, "$1")
	}
	matches := o.Tests(name)
	if len(matches) == 0 {
		return o.Around(name, func(test *outline.Declaration) bool { return test.Open })
	}
	// The end of a name can be that of a subtest which a row makes out of sight.
	for i, match := range matches {
		if match.NoRow && match.Open {
			matches[i].NoRow = !startsWithRow(strings.TrimPrefix(name, match.Parent.Name+"/"), match.Table)
		}
	}
	return matches
}

func startsWithRow(name string, table *outline.Table) bool {
	for i, c := range name {
		if c == '/' && table.Has(name[:i]) {
			return true
		}
	}
	return false
}

// Pin looks for the files of a log line in the package's own folder, as it gives only their base names.
func (l Language) Pin(test locate.Test) {
	frames := l.Frames(test.Message)
	for i, frame := range frames {
		if !strings.ContainsAny(frame.Path, `/\`) {
			frames[i].Path = filepath.Join(filepath.Dir(test.Target.File), frame.Path)
			if !test.Files.Project.IsFile(frames[i].Path) {
				frames[i].Path = ""
			}
		}
	}
	if i, text := l.firstError(test, frames); text != "" {
		// The last frame is where a test is said to have failed.
		test.Target.Clues.Gist, frames = text, slices.Concat(frames[:i], frames[i+1:], frames[i:i+1])
	}
	test.Target.Clues.Frames = test.Anchors(frames)
	l.Language.Pin(test)
}

// Peers gives a package's failure all of its tests.
func (l Language) Peers(test locate.Test) func(path string, key result.TestKey) bool {
	if !isPackage(test.Name) {
		return nil
	}
	return func(path string, _ result.TestKey) bool { return l.Owns(path) }
}
