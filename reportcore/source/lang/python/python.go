// Package python finds the tests of pytest, unittest and their kin.
package python

import (
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
)

// Name is the Language of a Python test's Target.
const Name = "python"

// Language is Python.
type Language struct{}

// Name names the language.
func (Language) Name() string { return Name }

// Owns reports whether a path names Python source.
func (Language) Owns(path string) bool { return IsSource(path) }

// Writes reports whether only pytest names its suites in this way.
func (Language) Writes(naming result.Naming) bool { return naming != result.Foreign }

// Frames reads a traceback.
func (Language) Frames(message string) []locate.Frame { return Frames(message) }

// Classes answers for pytest's reports that give no classes.
func (Language) Classes(f *locate.Sources) locate.Classes { return In(f) }

// Part recognises unittest's parts.
func (Language) Part(c *result.Case) (locate.Part, bool) { return PartOf(c) }

// RunsFromSource says that pytest needs only a node id.
func (Language) RunsFromSource() {}

// IsSource reports whether a path names Python source.
func IsSource(path string) bool { return strings.HasSuffix(path, ".py") }
