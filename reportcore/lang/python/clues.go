package python

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
)

// Guess finds the file of a suite that could be several, or else looks for the
// test's def in the reported file and those of its traceback.
func (r *suites) Guess(test locate.Test) bool {
	target, f, function := test.Target, In(r.Finder), result.Function(test.Name)
	if found := r.Suite(test.Suite); found.File != "" {
		target.Clues.Rivals, found.Clues = found.Known().Rivals, target.Clues
		*target = found
		return true
	}
	if r.naming != result.Foreign && test.Suite != "" && test.Suite[0] != '.' {
		return true
	}
	paths := r.Path(test.More().File, "")
	paths = slices.Clone(paths[:min(len(paths), 1)])
	for _, frame := range test.Anchors(Frames(test.Message)) {
		paths = append(paths, frame.Origin.Path)
	}
	for _, path := range paths {
		file := f.File(path)
		if file == nil || !IsSource(path) || len(f.Definitions(file, function, 1)) == 0 {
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

// Pin notes the line of a collection error, the class of a test whose name is unique in its file, or that it has no def.
func (Language) Pin(test locate.Test) {
	target := test.Target
	switch {
	case test.Name == result.CollectionError:
		for _, frame := range slices.Backward(target.Clues.Frames) {
			if frame.Origin.Path == target.File {
				target.Clues.At = &frame
				break
			}
		}
	case IsSource(target.File) && target.Clues.At == nil:
		In(test.Files.Finder).findClass(test)
	}
}

func (f *Finder) findClass(test locate.Test) {
	target, function := test.Target, result.Function(test.Name)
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
	function, text := result.Function(test.Name), placement.Sites[0].File.Text
	return !strings.Contains(text, `"`+function+`"`) && !strings.Contains(text, "'"+function+"'")
}
