// Package jvm finds the tests of JUnit and TestNG in Java and Kotlin, as Surefire and Gradle report them.
package jvm

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// Language is Java and Kotlin.
type Language struct{ *outline.Language }

// JVM is the language.
var JVM = Language{&outline.Language{
	ID: "jvm", Endings: []string{".java", ".kt"}, Signs: []string{".java:", ".kt:"}, Parse: parse,
	Find: find, IsSuite: isClass,
}}

// isClass recognises the names under which a class that could not be set up is reported.
func isClass(name string) bool {
	return name == result.Unnamed || name == "initializationError" || name == "classMethod" || name == "executionError"
}

// find places an inherited test on the class that runs it.
func find(f *locate.Sources, file *source.File, scope, name string) []outline.Match {
	classes := outline.Of(file, parse).Named(scope)
	if len(classes) == 0 {
		return nil
	}
	class := classes[0]
	if matches := methods(file, class, name); len(matches) > 0 && !isClass(name) {
		return matches
	}
	method, unseen := inherited(f, file, class, name, map[*outline.Declaration]bool{})
	// JUnit 4 names a class's failure after the class.
	if method.File != nil || unseen || isClass(name) || strings.HasSuffix("."+name, "."+scope) {
		return []outline.Match{{Declaration: class, Real: method}}
	}
	return nil
}

var rowNumber = plain.Regexp(`^\[(\d+)\] |\)\[(\d+)\]`)

// methods lists those of a class that a name fits: "adds", "adds(int)[2]", "adds[0: one]", or a display name.
func methods(file *source.File, class *outline.Declaration, name string) (matches []outline.Match) {
	o, own := outline.Of(file, parse), name[:strings.IndexAny(name+"(", "([{")]
	for _, spelling := range slices.Compact([]string{name, own, strings.ReplaceAll(strings.TrimSpace(own), " ", "_")}) {
		for _, match := range o.Tests(class.Name + "#" + spelling) {
			// A factory's tests can have any name, but one that looks like a method's is taken for that.
			fromFactory := match.Name == class.Name+"#"+outline.Any
			if fromFactory && own != "" && !strings.Contains(own, " ") {
				continue
			}
			if spelling == name || !strings.Contains(match.Name, outline.Any) {
				matches = outline.Better(matches, match)
			}
		}
		if len(matches) > 0 && !strings.Contains(matches[0].Name, outline.Any) {
			break
		}
	}
	// Of overloaded methods, it is the one that is a test, and has as many parameters.
	count := 0
	parameters, _, _ := strings.Cut(strings.TrimPrefix(name[len(own):], "("), ")")
	if strings.HasPrefix(name[len(own):], "(") && parameters != "" {
		count = strings.Count(parameters, ",") + 1
	}
	matches = preferring(matches, func(m outline.Match) bool { return m.Open })
	matches = preferring(matches, func(m outline.Match) bool { return m.Refers[1] == strconv.Itoa(count) })
	if number := rowNumber().FindStringSubmatch(name); number != nil {
		row, _ := strconv.Atoi(number[1] + number[2])
		for i, match := range matches {
			matches[i].NoRow = match.Rows > 0 && row > match.Rows
		}
	}
	return matches
}

func preferring(matches []outline.Match, good func(outline.Match) bool) []outline.Match {
	if !slices.ContainsFunc(matches, good) {
		return matches
	}
	return slices.DeleteFunc(matches, func(m outline.Match) bool { return !good(m) })
}

// inherited looks for a test in a class's bases. unseen is set when one of them is out of sight.
func inherited(
	f *locate.Sources, file *source.File, class *outline.Declaration, name string, seen map[*outline.Declaration]bool,
) (method locate.Site, unseen bool) {
	seen[class] = true
	for i, base := range basesOf(f, file, class) {
		if base.class == nil || seen[base.class] {
			unseen = unseen || base.class == nil && class.Refers[i] != "TestCase"
			continue
		}
		if matches := methods(base.file, base.class, name); len(matches) > 0 {
			return matches[0].Site(base.file), false
		}
		method, further := inherited(f, base.file, base.class, name, seen)
		if unseen = unseen || further; method.File != nil {
			return method, false
		}
	}
	return method, unseen
}

var packageLine = plain.Regexp(`(?m)^\s*package\s+([\w.]+)`)

type packageName string

func packageOf(file *source.File) string {
	return string(source.Parsed(file, func(text string) packageName {
		if match := packageLine().FindStringSubmatch(text); match != nil {
			return packageName(match[1])
		}
		return ""
	}))
}

// base is a class that another extends. It is zero when it is out of sight.
type base struct {
	file  *source.File
	class *outline.Declaration
}

// basesOf is asked for every inherited test, so it remembers its answer.
func basesOf(f *locate.Sources, file *source.File, class *outline.Declaration) []base {
	byClass := locate.Remembered(f, func() map[*outline.Declaration][]base { return map[*outline.Declaration][]base{} })
	if byClass[class] == nil {
		for _, name := range class.Refers {
			byClass[class] = append(byClass[class], findBase(f, file, name))
		}
	}
	return byClass[class]
}

// findBase looks in the same file, then in the folder of the package that it is imported from, or its own.
func findBase(f *locate.Sources, from *source.File, name string) base {
	folder := filepath.Dir(from.Path)
	for _, end := range []string{";", "\n", "\r"} {
		before, _, found := strings.Cut(from.Text, "."+name+end)
		imported, isImport := strings.CutPrefix(before[strings.LastIndexByte(before, '\n')+1:], "import ")
		if found && isImport {
			folder = filepath.Join(folder, strings.Repeat("../", strings.Count(packageOf(from), ".")+1),
				strings.ReplaceAll(imported, ".", "/"))
			break
		}
	}
	for _, path := range []string{from.Path, filepath.Join(folder, name+".java"), filepath.Join(folder, name+".kt")} {
		file := f.File(path)
		for _, d := range outline.Of(file, parse).All {
			if d.Group && (d.Name == name || strings.HasSuffix(d.Name, "::"+name)) {
				return base{file, d}
			}
		}
	}
	return base{}
}

// Pin knows the frames of the test's own file by its package, which need not be its folder.
func (l Language) Pin(test locate.Test) {
	file, frames := test.Target.Clues.Origin, l.Frames(test.Message)
	own := path.Join(strings.ReplaceAll(packageOf(file), ".", "/"), filepath.Base(file.Path))
	for i, frame := range frames {
		if frame.Path == own {
			frames[i].Path = file.Path
		}
	}
	test.Target.Clues.Frames = test.Anchors(frames)
	l.Language.Pin(test)
}

// Peers gives a class's failure its tests, and a row the other rows of its method, as
// neither tool can run one row alone.
func (l Language) Peers(test locate.Test) func(path string, key result.TestKey) bool {
	method, _, isRow := strings.Cut(test.Name, "[")
	if !isClass(test.Name) && test.Name != test.Suite && (!isRow || !strings.HasSuffix(method, ")")) {
		return l.Language.Peers(test)
	}
	return func(path string, key result.TestKey) bool {
		return path == test.Target.File && key.Scope == test.Target.Class &&
			(!isRow || strings.HasPrefix(key.Name, method+"["))
	}
}

var qualifier = plain.Regexp(`^\s*(?:[a-z]\w*\.)+([A-Z][\w$]*(?::|\s*$))`)

// Gist drops the package of the exception.
func (l Language) Gist(c *result.Case, message string) string {
	return qualifier().ReplaceAllString(l.Language.Gist(c, message), "$1")
}
