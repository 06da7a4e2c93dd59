package python

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
)

// Guess finds the file of a suite that could be several, or else looks for the
// test's def in the reported file and those of its traceback.
func (r *suites) Guess(test locate.Test) bool {
	found := r.find(test.Case)
	// Of several files with a nameless test, the traceback picks one. Without it, only a failure is worth a guess.
	if (found.File == "" || r.isNameless(test.Suite)) && r.byTraceback(test) ||
		r.isNameless(test.Suite) && test.Origin == nil {
		return true
	}
	if found.File != "" {
		test.Target.Clues.Rivals, found.Clues = found.Known().Rivals, test.Target.Clues
		*test.Target = found
	}
	return found.File != "" || r.naming != result.Foreign && !r.isNameless(test.Suite)
}

func (r *suites) byTraceback(test locate.Test) bool {
	target, f, function := test.Target, In(r.Sources), functionOf(test.Name)
	paths := r.Path(test.More().File, "")
	paths = slices.Clone(paths[:min(len(paths), 1)])
	frames := test.Anchors(Frames(test.Message))
	for _, frame := range frames {
		paths = append(paths, frame.Origin.Path)
	}
	for _, path := range paths {
		file := f.File(path)
		if file == nil || !IsSource(path) ||
			len(f.Definitions(file, function, 1)) == 0 && f.ranThrough(test, frames, path) == nil {
			continue
		}
		target.File, target.Language = path, Name
		// Outside the rootdir, the classname is ".TestA"; other runners give "module.TestA".
		_, class, _ := strings.Cut("."+test.Suite+".", "."+strings.TrimSuffix(filepath.Base(path), ".py")+".")
		if class == "" {
			class = test.Suite
		}
		class = strings.ReplaceAll(strings.Trim(class, "."), ".", "::")
		if _, found := f.InClass(file, function, class); found && r.naming != result.PytestPath {
			target.Class, target.Certainty = class, locate.Named
		}
		return true
	}
	return false
}

// Pin notes the line of a result that is not named after a def, the class of a test whose name is unique
// in its file, or that it has no def.
func (Language) Pin(test locate.Test) {
	f, target, clues := In(test.Files.Sources), test.Target, test.Target.Clues
	pinInstalledFrames(test)
	part, isPart := PartOf(test.Case)
	isPart = isPart && test.Files.Run.Naming == result.Foreign
	switch {
	case test.Name == result.CollectionError || isPart && part.function == "":
		clues.Generated = isPart
		for _, frame := range slices.Backward(clues.Frames) {
			if frame.Origin.Path == target.File {
				clues.At = &frame
				break
			}
		}
	case isPart:
		// A base class may have the fixture.
		clues.Generated = part.fixture
		if definition, found := f.InClass(clues.Origin, part.function, target.Class); found {
			clues.At, clues.Generated = &locate.Anchor{Origin: clues.Origin, Line: definition.Sites[0].Line}, false
		}
	case !IsSource(target.File):
		if anchor, found := test.Anchor(target.File,
			locate.Frame{Line: reportedLine(test.Case, filepath.Base(target.File))}); found {
			clues.At, clues.Generated = &anchor, clues.Origin.OlderThan(test.When)
		}
	case clues.At == nil:
		f.findClass(test)
	}
}

// pinInstalledFrames finds the frames of an installed copy in the project's own source, by the text that they quote.
func pinInstalledFrames(test locate.Test) {
	if !strings.Contains(test.Message, ".py") || !strings.Contains(test.Message, "-packages") {
		return
	}
	frames := Frames(test.Message)
	for i, frame := range frames {
		if own := ownSource(test.Files, installedPart(frame.Path)); own != "" {
			frames[i].Path = own
		}
	}
	test.Target.Clues.Frames = test.Anchors(frames)
}

var lineInName = regexp.MustCompile(`(?i)\bline[: _-]?(\d+)`)

// reportedLine is where a test is in a file that is not Python, from 1, or else 0.
func reportedLine(c *result.Case, base string) (line int) {
	if named := lineInName.FindStringSubmatch(c.Name); c.Name == base {
		return 0 // The whole file is the test.
	} else if named != nil {
		line, _ = locate.LeadingNumber(named[1])
	} else if more := c.More(); more.Line > 1 { // Plugins that know no line give the first.
		line = more.Line
	} else if _, after, found := strings.Cut(result.Plain(c.Message), base+":"); found {
		line, _ = locate.LeadingNumber(after)
	}
	return line
}

// ranThrough finds the def of a test that a plugin has renamed: the first of a file's tests that its
// traceback runs through, and names.
func (f *Names) ranThrough(test locate.Test, frames []locate.Anchor, path string) *locate.Anchor {
	message := result.Plain(test.Message) + "\n"
	names := func(function string) bool {
		return strings.Contains(message, "def "+function+"(") || strings.Contains(message, " in "+function+"\n")
	}
	if names(functionOf(test.Name)) {
		return nil // It had a def of its own.
	}
	for _, frame := range frames {
		if frame.Origin.Path != path {
			continue
		}
		if function := f.FunctionAt(frame.Origin, frame.Line); names(function) {
			for _, definition := range f.Definitions(frame.Origin, function, 1) {
				if body := definition.Body(); definition.IsCollected() && body.Covers(path, frame.Line) {
					return &locate.Anchor{Origin: frame.Origin, Line: body.Line}
				}
			}
		}
	}
	return nil
}

func (f *Names) findClass(test locate.Test) {
	target, function := test.Target, functionOf(test.Name)
	origin := target.Clues.Origin
	_, defined := f.InClass(origin, function, target.Class)
	switch {
	case target.Certainty == locate.Named, target.Certainty == locate.Sole && defined:
	case target.Certainty == locate.Sole && f.IsOpaque(origin, target.Class):
		target.Certainty = locate.Named // Only pytest's cache can have named a class that has no such def.
	default:
		definitions := f.Definitions(origin, function, 1)
		defined = len(definitions) > 0
		if target.SharedName {
			target.Clues.SameName = test.SameName()
		} else if len(definitions) == 1 {
			target.Class, target.Certainty = definitions[0].Class, locate.Sole
		}
	}
	if defined || test.NameOnly && !f.IsOpaque(origin, target.Class) {
		return
	}
	if target.Clues.At = f.ranThrough(test, target.Clues.Frames, origin.Path); target.Clues.At != nil {
		return
	}
	// With no def, the test has been renamed or never had one. One from a
	// library's base class does not run in this file.
	ranHere := slices.ContainsFunc(Frames(test.Message), func(frame locate.Frame) bool {
		return slices.Contains(test.Files.Path(frame.Path, origin.Path), origin.Path)
	})
	target.Clues.Generated = test.Dated && origin.OlderThan(test.When) || f.IsOpaque(origin, target.Class) && !ranHere
}

// Gone reports whether a test's def has left its file.
func (Language) Gone(test locate.Test, placement locate.Placement) bool {
	if placement.Doubt != locate.Renamed {
		return false
	}
	// A test made by setattr or globals() has no def, only its name in a string.
	function, text := functionOf(test.Name), placement.Sites[0].File.Text
	return !strings.Contains(text, `"`+function+`"`) && !strings.Contains(text, "'"+function+"'")
}
