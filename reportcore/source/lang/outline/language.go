package outline

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/other"
	"pytest-report-lsp/reportcore/source/locate"
)

// Language is the part of lang.Language that follows from an outline.
type Language struct {
	other.Language
	ID      string
	Endings []string // of its files' names
	// Signs are texts that only its runners print.
	Signs []string
	Parse func(path, text string) *Outline
	// Find lists the declarations in a file that a test's names fit best.
	Find func(f *locate.Sources, file *source.File, scope, name string) []Match
	// IsSuite recognises the name under which a runner reports that a whole file, class or package failed.
	// It may be nil.
	IsSuite func(name string) bool
	// WholeNames is set when a declaration's name is all that its runners need to select it.
	WholeNames bool
}

// Name names the language.
func (l *Language) Name() string { return l.ID }

// Owns reports whether a path names its source.
func (l *Language) Owns(path string) bool {
	return slices.ContainsFunc(l.Endings, func(ending string) bool { return strings.HasSuffix(path, ending) })
}

// Printed reports whether a message is from one of its runners.
func (l *Language) Printed(message string) bool {
	return slices.ContainsFunc(l.Signs, func(sign string) bool { return strings.Contains(message, sign) })
}

// Of outlines a file with a parser, once. A missing file has no declarations.
func Of(file *source.File, parse func(path, text string) *Outline) *Outline {
	if file == nil {
		return &Outline{}
	}
	return source.Parsed(file, func(text string) *Outline { return parse(file.Path, text) })
}

// testsByLine has the innermost test around each line of a file, or nil.
type testsByLine []*Declaration

// testAt is the innermost test around a line, or nil.
func (l *Language) testAt(file *source.File, line int) *Declaration {
	if line < 0 || line >= file.Lines() {
		return nil
	}
	return source.Parsed(file, func(string) testsByLine {
		tests := slices.DeleteFunc(slices.Clone(Of(file, l.Parse).All), func(d *Declaration) bool { return d.Group })
		slices.SortStableFunc(tests, func(a, b *Declaration) int { return (a.To - a.From) - (b.To - b.From) })
		at := make(testsByLine, file.Lines())
		for _, d := range tests {
			for i, last := file.LineAt(d.From), file.LineAt(d.To-1); i <= last; i++ {
				if at[i] == nil {
					at[i] = d
				} else {
					i = file.LineAt(at[i].To - 1) // A shorter test has all the lines up to its end.
				}
			}
		}
		return at
	})[line]
}

type query struct {
	file        *source.File
	scope, name string
}

// Matches is Find, but tests that share a name share one answer. The caller must not change it.
func (l *Language) Matches(f *locate.Sources, file *source.File, scope, name string) []Match {
	shared := locate.Remembered(f, func() map[query][]Match { return map[query][]Match{} })
	matches, known := shared[query{file, scope, name}]
	if !known {
		if matches = l.Find(f, file, scope, name); len(matches) > 1 {
			shared[query{file, scope, name}] = matches
		}
	}
	return matches
}

func (l *Language) isSuite(name string) bool {
	return name == result.SuiteError || l.IsSuite != nil && l.IsSuite(name)
}

// Pin notes that a test had no declaration when it ran.
// A line that the report gives apart from its trace joins the frames.
func (l *Language) Pin(test locate.Test) {
	clues := test.Target.Clues
	if more := test.More(); len(clues.Frames) == 0 && more.Line > 0 {
		clues.Frames = test.Anchors([]locate.Frame{{Path: more.File, Line: more.Line}})
		// GoogleTest's line is that of the declaration.
		clues.Frames = slices.DeleteFunc(clues.Frames, func(frame locate.Anchor) bool {
			d := l.testAt(clues.Origin, frame.Line)
			return frame.Origin == clues.Origin && d != nil && clues.Origin.LineAt(d.Start) == frame.Line
		})
	}
	clues.Generated = l.isSuite(test.Name) ||
		clues.Origin.OlderThan(test.When) &&
			len(l.Matches(test.Files.Sources, clues.Origin, test.Target.Class, test.Name)) == 0
}

// Place finds the declaration that has a test's name or, if it never had one, that holds its trace.
func (l *Language) Place(f *locate.Sources, file *source.File, target locate.Target, name string) locate.Placement {
	clues := target.Known()
	var lines []locate.Site // of the trace in this file, outermost first
	for _, frame := range clues.Frames {
		if site, found := f.Follow(frame); found && site.File == file {
			lines = append(lines, site)
		}
	}
	matches := narrowed(l.Matches(f, file, target.Class, name), file, lines)
	for i := 0; clues.Generated && len(matches) == 0 && i < len(lines); i++ {
		if d := l.testAt(file, lines[i].Line); d != nil {
			matches = []Match{{Declaration: d}}
		}
	}
	switch {
	case len(matches) > 0:
		placement := onDeclarations(file, matches)
		placement.Class, placement.Edited = target.Class, l.edited(f, clues.Origin, file, matches[0].Declaration)
		return placement
	case !clues.Generated:
		return locate.OnFirstLine(file, locate.Renamed)
	case len(lines) == 0:
		return locate.OnFirstLine(file, locate.NoDef)
	case l.isSuite(name):
		return locate.Placement{Kind: locate.Exact, Sites: lines[len(lines)-1:]}
	}
	return locate.Placement{Kind: locate.InFile, Doubt: locate.OnlyLine, Sites: lines[:1]}
}

// narrowed picks among equal matches the one that a trace goes through, or else the test that makes them all.
func narrowed(matches []Match, file *source.File, lines []locate.Site) []Match {
	if len(matches) < 2 {
		return matches
	}
	for _, line := range lines {
		from, to := file.Start(line.Line), file.Start(line.Line+1)
		if i := slices.IndexFunc(matches, func(m Match) bool { return m.From < to && from < m.To }); i >= 0 {
			return matches[i : i+1]
		}
	}
	parent := matches[0].Parent
	if parent != nil && !parent.Group &&
		!slices.ContainsFunc(matches, func(m Match) bool { return m.Parent != parent }) {
		return []Match{{Declaration: parent}}
	}
	return matches
}

func onDeclarations(file *source.File, matches []Match) locate.Placement {
	if len(matches) == 1 {
		return locate.Placement{Kind: locate.Exact, Sites: []locate.Site{matches[0].Site(file)}, Real: matches[0].Real}
	}
	placement := locate.Placement{Kind: locate.Ambiguous, Doubt: locate.Conditional}
	for _, match := range matches[:min(len(matches), locate.MaxMarked)] {
		site := match.Site(file)
		placement.Sites = append(placement.Sites, site)
		placement.Candidates = append(placement.Candidates, locate.Definition{Sites: []locate.Site{site}})
	}
	return placement
}

func (l *Language) edited(f *locate.Sources, origin, file *source.File, now *Declaration) bool {
	if origin == nil || origin == file {
		return false
	}
	was := counterpart(now, Of(file, l.Parse), Of(origin, l.Parse))
	return was != nil && !now.Group && f.Differs(was.Site(origin), now.Site(file))
}

// counterpart finds a declaration in another version of its file, by its name and its order among those that share it.
func counterpart(d *Declaration, in, other *Outline) *Declaration {
	if i, others := slices.Index(in.Named(d.Name), d), other.Named(d.Name); i >= 0 && i < len(others) {
		return others[i]
	}
	return nil
}

// Enclosing finds the test around a line of one version of a file, and the same in another.
func (l *Language) Enclosing(_ *locate.Sources, before, now *source.File, line int) (was, is locate.Site, found bool) {
	if d := l.testAt(before, line); d != nil {
		if moved := counterpart(d, Of(before, l.Parse), Of(now, l.Parse)); moved != nil {
			return d.Site(before), moved.Site(now), true
		}
	}
	return was, is, false
}

// TestsAt finds the test around a line, unless its name is made as it runs.
func (l *Language) TestsAt(_ *locate.Sources, file *source.File, line int) (name string, targets []locate.Target) {
	if d := l.testAt(file, line); l.WholeNames && d != nil && !d.Group && !strings.Contains(d.Name, Any) {
		return d.Name, []locate.Target{{File: file.Path, Certainty: locate.Named, Language: l.ID}}
	}
	return "", nil
}

// MayBeAt picks every test, as placing one is a single look-up.
func (l *Language) MayBeAt(*locate.Sources, *source.File, int) func(name string) bool {
	return func(string) bool { return true }
}

// Gone reports whether the file has been written since the run, and has lost the test's declaration or its row.
func (l *Language) Gone(test locate.Test, placement locate.Placement) bool {
	file := placement.Sites[0].File
	if file.OlderThan(test.When) || test.Target.Known().Generated || Of(file, l.Parse).Broken {
		return false
	}
	if len(Of(file, l.Parse).All) == 0 { // Its tests may be written in a way that is not known here.
		return l.Language.Gone(test, placement)
	}
	return !slices.ContainsFunc(l.Matches(test.Files.Sources, file, test.Target.Class, test.Name), func(m Match) bool {
		return !m.NoRow
	})
}

// Peers gives a suite's failure the tests of its file, since a report lists no suite that passes.
func (l *Language) Peers(test locate.Test) func(path string, key result.TestKey) bool {
	if !l.isSuite(test.Name) {
		return nil
	}
	return func(path string, key result.TestKey) bool { return path == test.Target.File && !l.isSuite(key.Name) }
}

// Guess gives a test the first file of its trace that declares it.
// A base name alone could be of any file, and does not count.
func (l *Language) Guess(test locate.Test, scope string, frames []locate.Frame) bool {
	for _, frame := range append(frames, locate.Frame{Path: test.More().File}) {
		if !l.Owns(frame.Path) || !strings.ContainsAny(frame.Path, `/\`) {
			continue
		}
		if paths := test.Files.Path(frame.Path, ""); len(paths) > 0 {
			file := test.Files.Sources.File(paths[0])
			if file != nil && len(l.Matches(test.Files.Sources, file, scope, test.Name)) > 0 {
				test.Target.File, test.Target.Class = paths[0], scope
				test.Target.Language, test.Target.Clues.Rivals = l.ID, paths[1:]
				return true
			}
		}
	}
	return false
}
