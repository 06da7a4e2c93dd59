package collate

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/judge"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// gatherClues pins a result to the source as it is now, so that its marks can follow later edits.
func (x *collator) gatherClues(owner *Source, test *snapshot.Test) {
	target := &test.Target
	if test.Key.File == "" {
		*target = owner.Files().Suite(test.Suite)
	}
	clues := &locate.Clues{}
	if target.Clues != nil {
		*clues = *target.Clues
	}
	target.Clues = clues
	if test.Status.Failing() {
		clues.Frames = x.frames(owner, test)
	}
	if target.File == "" && (!owner.Pytest || test.Suite == "" || test.Suite[0] == '.') {
		x.findFile(owner, test)
	}
	clues.Origin = x.origin(test, target.File)
	if clues.Origin == nil {
		clues.NoFile = !owner.Pytest && target.File == "" && test.More().File == "" && len(locate.ForeignFrames(test.Message)) == 0
		return
	}
	switch {
	case test.Name == result.CollectionError:
		for _, frame := range slices.Backward(clues.Frames) {
			if frame.Origin.Path == target.File {
				clues.At = &frame
				break
			}
		}
	case target.Python && source.IsPython(target.File):
		x.findClass(owner, test)
	}
}

// findClass notes the class of a test whose name is unique in its file, or that it has no def.
func (x *collator) findClass(owner *Source, test *snapshot.Test) {
	target, function := &test.Target, result.Function(test.Name)
	origin := target.Clues.Origin
	_, defined := x.Finder.InClass(origin, function, target.Class)
	switch {
	case target.Certainty == locate.Named, target.Certainty == locate.Sole && defined:
	case target.Certainty == locate.Sole && x.Finder.IsOpaque(origin, target.Class):
		target.Certainty = locate.Named // Only pytest's cache can have named a class that has no such def.
	default:
		definitions := x.Finder.Definitions(origin, function, 1)
		defined = len(definitions) > 0
		if target.SharedName {
			target.Clues.SameName = x.countSameName(*test.Key, test.Entry.Run())
		} else if len(definitions) == 1 {
			target.Class, target.Certainty = definitions[0].Class, locate.Sole
		}
	}
	if defined || test.NameOnly() && !x.Finder.IsOpaque(origin, target.Class) {
		return
	}
	// With no def, the test has been renamed or never had one. One from a
	// library's base class does not run in this file.
	ranHere := slices.ContainsFunc(locate.PythonFrames(test.Message), func(frame locate.Frame) bool {
		return slices.Contains(owner.Files().Path(frame.Path, origin.Path), origin.Path)
	})
	target.Clues.Generated = owner.Dated && origin.OlderThan(test.When()) || x.Finder.IsOpaque(origin, target.Class) && !ranHere
}

func (x *collator) frames(owner *Source, test *snapshot.Test) (anchors []locate.Anchor) {
	read := locate.PythonFrames
	if !owner.Pytest && !test.Target.Python {
		read = locate.ForeignFrames
	}
	for _, frame := range read(test.Message) {
		if files := owner.Files().Path(frame.Path, test.Target.File); len(files) == 1 {
			if anchor, found := x.anchor(test, files[0], frame); found && !slices.Contains(anchors[max(0, len(anchors)-1):], anchor) {
				anchors = append(anchors, anchor)
			}
		}
	}
	return anchors
}

func (x *collator) anchor(test *snapshot.Test, path string, frame locate.Frame) (locate.Anchor, bool) {
	file := x.origin(test, path)
	if file == nil {
		return locate.Anchor{}, false
	}
	return locate.NewAnchor(file, frame)
}

// classFileExtensions are of languages in which a class has a file of its name.
var classFileExtensions = []string{".java", ".kt", ".groovy", ".scala", ".cs", ".php"}

// findFile places a test whose suite names no file, by the report's own location or its trace.
func (x *collator) findFile(owner *Source, test *snapshot.Test) {
	target, more := &test.Target, test.More()
	frames := target.Clues.Frames
	files := owner.Files().Path(more.File, "")
	if x.findPythonFile(owner, test, files) {
		return
	}
	if len(files) == 0 && test.Suite != "" {
		class, _, _ := strings.Cut(test.Suite, "$")
		for _, extension := range classFileExtensions {
			files = owner.Files().Path(strings.ReplaceAll(class, ".", "/")+extension, "")
			if len(files) > 0 {
				break
			}
		}
		more.Line = 0
	}
	if len(files) == 0 && len(frames) > 0 {
		files, more.Line = []string{frames[0].Origin.Path}, 0
	}
	if len(files) == 0 {
		return
	}
	target.File, target.Clues.Rivals = files[0], files[1:]
	if anchor, found := x.anchor(test, target.File, locate.Frame{Line: more.Line}); found {
		target.Clues.At = &anchor
	} else if i := slices.IndexFunc(frames, func(a locate.Anchor) bool { return a.Origin.Path == target.File }); i >= 0 {
		target.Clues.At = &frames[i]
	}
}

// placeParents gives a Go test that failed only through "TestX/sub" the file of that subtest.
func placeParents(tests []snapshot.Test) {
	files := map[[2]string]*source.File{}
	for _, test := range tests {
		if parent, _, isSubtest := strings.Cut(test.Name, "/"); isSubtest && test.Target.Clues != nil && test.Target.Clues.Origin != nil {
			files[[2]string{test.Suite, parent}] = test.Target.Clues.Origin
		}
	}
	for i := 0; i < len(tests) && len(files) > 0; i++ {
		test := &tests[i]
		top, _, _ := strings.Cut(test.Name, "/")
		if file := files[[2]string{test.Suite, top}]; file != nil && isUnplaced(*test) {
			test.Target.File, test.Target.Clues.Origin = file.Path, file
			if offset := strings.Index(file.Text, "func "+top+"("); offset >= 0 {
				test.Target.Clues.At = &locate.Anchor{Origin: file, Line: file.LineAt(offset)}
			}
		}
	}
}

// isUnplaced reports whether the file of a notable test of the run was not found.
func isUnplaced(test snapshot.Test) bool {
	return test.Presence == snapshot.InRun && test.Target.Clues != nil && test.Target.Clues.Origin == nil &&
		(test.Status.Failing() || test.Verdict != judge.NoVerdict)
}

// findPythonFile looks for the test's def in the reported file and those of its traceback.
func (x *collator) findPythonFile(owner *Source, test *snapshot.Test, reported []string) bool {
	target := &test.Target
	paths := slices.Clone(reported[:min(len(reported), 1)])
	for _, frame := range target.Clues.Frames {
		paths = append(paths, frame.Origin.Path)
	}
	for _, path := range paths {
		file := x.Finder.File(path)
		if file == nil || !source.IsPython(path) || len(x.Finder.Definitions(file, result.Function(test.Name), 1)) == 0 {
			continue
		}
		target.File, target.Python = path, true
		// Outside the rootdir, the classname is ".TestA"; other runners give "module.TestA".
		_, class, _ := strings.Cut("."+test.Suite+".", "."+strings.TrimSuffix(filepath.Base(path), ".py")+".")
		if class == "" {
			class = test.Suite
		}
		class = strings.ReplaceAll(strings.Trim(class, "."), ".", "::")
		if _, found := x.Finder.InClass(file, result.Function(test.Name), class); found && owner.Run != nil && owner.Run.Naming != result.PytestPath {
			target.Class, target.Certainty = class, locate.Named
		}
		return true
	}
	return false
}
