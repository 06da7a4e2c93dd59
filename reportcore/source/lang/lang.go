// Package lang is all that depends on the language of a test. Each language is one package, and one line in languages.
package lang

import (
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/cpp"
	"pytest-report-lsp/reportcore/source/lang/golang"
	"pytest-report-lsp/reportcore/source/lang/javascript"
	"pytest-report-lsp/reportcore/source/lang/jvm"
	"pytest-report-lsp/reportcore/source/lang/other"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/source/lang/python/pyoutline"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/source/lang/rust"
	"pytest-report-lsp/reportcore/source/locate"
)

// languages are asked in this order whose a report's tests are. The last takes any test.
var languages = []Language{
	python.Language{},
	golang.Go,
	jvm.JVM,
	rust.Rust,
	javascript.JavaScript,
	cpp.Cpp,
	other.Language{},
}

// Language finds, words and reruns the tests that are written in it.
type Language interface {
	// Name is the Language of its tests' Targets.
	Name() string
	// Owns reports whether a path names its source.
	Owns(path string) bool
	// Writes reports whether only its runners name suites in this way.
	Writes(naming result.Naming) bool

	// Suites resolves the names in a report.
	Suites(files *locate.Resolver) locate.Suites
	// Frames reads a trace, outermost frame first.
	Frames(message string) []locate.Frame
	// Pin adds to a test's clues, once its file and frames are known.
	Pin(test locate.Test)

	// Place finds a test in the current text of its file.
	Place(f *locate.Sources, file *source.File, target locate.Target, name string) locate.Placement
	// Enclosing finds the declaration around a line of one version of a file, and the same in another.
	Enclosing(f *locate.Sources, before, now *source.File, line int) (was, is locate.Site, found bool)
	// MayBeAt picks by name the tests that are worth placing to learn whether they are at a line.
	MayBeAt(f *locate.Sources, file *source.File, line int) func(name string) bool
	// Mend is a source.Mend.
	Mend(file, good *source.File) (mended *source.File, sound bool)
	// Gone reports whether a test's file shows that the test no longer exists. In doubt, it does exist.
	Gone(test locate.Test, placement locate.Placement) bool

	// Gist is the error in a failure's message, which has no colours.
	Gist(c *result.Case, message string) string
	// TestsAt finds the tests that the declaration around a line makes, from the source alone.
	TestsAt(f *locate.Sources, file *source.File, line int) (name string, targets []locate.Target)
	// Rerun builds the commands that run tests again. There are none when their runner is not known.
	Rerun(request rerun.Request) []rerun.Command
}

// Outlined is what the languages that are built on package outline can say besides.
type Outlined interface {
	Language
	// Printed reports whether a message is from one of its runners.
	Printed(message string) bool
	// Peers picks, among the tests in a result's folder, those that no run can have without it unless it has ended.
	// It is nil for most.
	Peers(test locate.Test) func(path string, key result.TestKey) bool
}

// Gist is the error in a failure's message.
// With no language known, as when the sources are elsewhere, the message suggests one.
func Gist(language string, c *result.Case, message string) string {
	if language != "" {
		return Named(language).Gist(c, message)
	}
	return printedBy(message).Gist(c, message)
}

func printedBy(message string) Language {
	return first(func(l Language) bool {
		outlined, is := l.(Outlined)
		return is && outlined.Printed(message)
	})
}

func first(matches func(Language) bool) Language {
	if i := slices.IndexFunc(languages, matches); i >= 0 {
		return languages[i]
	}
	return other.Language{}
}

// Named is the language of a Target.
func Named(name string) Language { return first(func(l Language) bool { return l.Name() == name }) }

// OfFile is the language of a source file.
func OfFile(path string) Language { return first(func(l Language) bool { return l.Owns(path) }) }

// OfNaming is the language of a report, where its format tells.
func OfNaming(naming result.Naming) Language {
	return first(func(l Language) bool { return l.Writes(naming) })
}

// IsSource reports whether a file is in one of the languages.
func IsSource(path string) bool { return OfFile(path).Name() != "" }

// NewBuffer returns a file that is being edited.
func NewBuffer(path, text string) *source.Buffer {
	return source.NewBuffer(path, text, OfFile(path).Mend)
}

// EmptiedByEachRun reports whether a runner deletes all the reports in a folder before it writes any.
func EmptiedByEachRun(folder string) bool { return jvm.IsGradleFolder(folder) }

// Bodies divides a Python file's code among its functions. It is nil for any other file.
func Bodies(file *source.File) *pyoutline.Bodies {
	if file == nil || !python.IsSource(file.Path) {
		return nil
	}
	return source.Parsed(file, pyoutline.BodiesOf)
}
