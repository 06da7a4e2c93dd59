// Package other serves a test in a language that has no package of its own: it goes on the line that its report gives.
package other

import (
	"slices"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/locate"
)

// Language knows no declarations. Those that do embed it for what they have in common.
type Language struct{}

// Name is empty.
func (Language) Name() string { return "" }

// Owns is false for every file.
func (Language) Owns(string) bool { return false }

// Writes is false, as any runner may have written a report.
func (Language) Writes(result.Naming) bool { return false }

// Suites finds files for failures only.
func (Language) Suites(*locate.Resolver) locate.Suites { return suites{} }

// Pin has nothing to add.
func (Language) Pin(locate.Test) {}

// Enclosing finds nothing.
func (Language) Enclosing(*locate.Sources, *source.File, *source.File, int) (was, is locate.Site, found bool) {
	return was, is, false
}

// MayBeAt picks no test, as a pass has no line.
func (Language) MayBeAt(*locate.Sources, *source.File, int) func(name string) bool {
	return func(string) bool { return false }
}

// Mend leaves the text as it is.
func (Language) Mend(file, _ *source.File) (mended *source.File, sound bool) { return file, true }

// Rerun knows no command.
func (Language) Rerun(rerun.Request) []rerun.Command { return nil }

// Place uses the reported line.
func (Language) Place(f *locate.Sources, file *source.File, target locate.Target, _ string) locate.Placement {
	if at := target.Known().At; at != nil {
		placement := f.AtAnchor(file, *at)
		if placement.Kind == locate.Exact && target.Clues.Unsure {
			placement.Kind, placement.Doubt = locate.InFile, locate.OnlyLine
		}
		return placement
	}
	return locate.OnFirstLine(file, locate.NoDef)
}

// Gone reports whether the file has been written since the run, and no longer has the test's name.
func (Language) Gone(test locate.Test, placement locate.Placement) bool {
	file := placement.Sites[0].File
	return !file.OlderThan(test.When) && !strings.Contains(file.Text, lastWord(test.Name))
}

// lastWord is the function in a name such as "Fixture::testAdd" or "testAdd(int)[2]".
func lastWord(name string) string {
	name, _, _ = strings.Cut(result.Function(name), "(")
	name, _, _ = strings.Cut(name, "/")
	return name[strings.LastIndexFunc(name, func(r rune) bool {
		return r < unicode.MaxASCII && strings.ContainsRune(":.# ", r)
	})+1:]
}

type suites struct{}

func (suites) Certain(*result.Case, result.Naming) (file, scope string) { return "", "" }

// classFileExtensions are of languages in which a class has a file of its name.
var classFileExtensions = []string{".groovy", ".scala", ".cs", ".php"}

// Guess places a test by the report's own location, or its trace.
func (suites) Guess(test locate.Test) bool {
	target, more := test.Target, test.More()
	named := Language{}.Frames(test.Message)
	frames := test.Anchors(named)
	files := test.Files.Path(more.File, "")
	if len(files) == 0 && test.Suite != "" {
		class, _, _ := strings.Cut(test.Suite, "$")
		for _, extension := range classFileExtensions {
			files = test.Files.Path(strings.ReplaceAll(class, ".", "/")+extension, "")
			if len(files) > 0 {
				break
			}
		}
		more.Line = 0
	}
	if len(files) == 0 && len(frames) > 0 {
		files, more.Line = []string{frames[0].Origin.Path}, 0
		target.Clues.Unsure = !slices.ContainsFunc(named, func(frame locate.Frame) bool {
			return strings.ContainsAny(frame.Path, `/\`) && slices.Equal(test.Files.Path(frame.Path, ""), files)
		})
	}
	if len(files) == 0 {
		return false
	}
	target.File, target.Clues.Rivals = files[0], files[1:]
	if anchor, found := test.Anchor(target.File, locate.Frame{Line: more.Line}); found {
		target.Clues.At = &anchor
	} else if i := slices.IndexFunc(frames, func(a locate.Anchor) bool {
		return a.Origin.Path == target.File
	}); i >= 0 {
		target.Clues.At = &frames[i]
	}
	return true
}
