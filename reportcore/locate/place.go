package locate

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/result"
)

// Certainty is how well a test's class is known.
type Certainty uint8

// The certainties.
const (
	Unknown Certainty = iota
	Likely            // its status is this class's, but its message may be another's
	Sole              // the file had no other test of this name
	Named             // the report or other evidence names it
)

// Target is which test a result belongs to. It holds while lines move.
type Target struct {
	File       string // absolute; empty when not found
	Class      string
	Certainty  Certainty
	Python     bool
	SharedName bool   // other tests of its file have its name
	Clues      *Clues // nil for a test that has never failed
}

// Clues are what was learnt about a failure when it was loaded.
type Clues struct {
	Origin *source.File // the test's file at that time
	Frames []Anchor     // those inside the workspace, outermost first
	At     *Anchor      // the line to mark, for a result that has no def
	Rivals []string     // other files that fit the report as well
	// SameName is how many results of the run had the test's name, when it is shared.
	SameName int
	// Generated is set when the test has no def, and had none when it ran.
	Generated bool
	NoFile    bool // the report names no file for the test
}

// Kind is how good a placement is.
type Kind string

// The kinds, as in JSON output.
const (
	Exact     Kind = "exact"
	Ambiguous Kind = "ambiguous"
	InFile    Kind = "file"
	Nowhere   Kind = "none"
)

// Doubt is why a placement is not exact.
type Doubt uint8

// The doubts.
const (
	NoDoubt     Doubt = iota
	SameName          // several tests have this name
	Conditional       // several statements may have made it
	Resemblance       // it looks generated from this def
	SamePath          // several files fit
	Renamed           // the file has no such test now
	NoDef             // it is generated, or its line is not recorded
	LineGone          // the reported line has been edited
	NoFile            // it is Nowhere as the report names no file, not as that is missing
)

// Placement is where a test is in the current text.
type Placement struct {
	Kind       Kind
	Doubt      Doubt
	Class      string       // of the definition, when there is one
	Sites      []Site       // to mark, the likeliest first; none for Nowhere
	Candidates []Definition // every test that an Ambiguous one could be
	Real       Site         // the def behind an inherited or imported test
	Edited     bool         // its code has changed since the result was loaded
}

// Defined reports whether the test was found in its file.
func (p Placement) Defined() bool { return p.Kind == Exact || p.Kind == Ambiguous }

// Covers reports whether a line is part of the test's own code.
func (p Placement) Covers(path string, line int) bool {
	return p.Real.Covers(path, line) ||
		p.Real.File == nil && slices.ContainsFunc(p.Sites, func(s Site) bool { return s.Covers(path, line) })
}

// Place finds a test in the current text of its file.
func (f *Finder) Place(target Target, name string) Placement {
	var clues Clues
	if target.Clues != nil {
		clues = *target.Clues
	}
	file := f.File(target.File)
	if file == nil && clues.NoFile {
		return Placement{Kind: Nowhere, Doubt: NoFile}
	} else if file == nil {
		return Placement{Kind: Nowhere}
	}
	var placement Placement
	switch {
	case clues.At != nil:
		placement = f.atAnchor(file, *clues.At)
	case target.Python && !source.IsPython(file.Path) && name == filepath.Base(file.Path):
		placement = Placement{Kind: Exact, Sites: []Site{LineSite(file, 0)}} // a text doctest
	case name == result.CollectionError && target.Class != "":
		placement = f.onClass(file, target.Class, true)
	case !target.Python || !source.IsPython(file.Path) || strings.HasPrefix(name, "("):
		placement = onFirstLine(file, NoDef)
	default:
		placement = f.onDefinition(file, target, clues, result.Function(name))
	}
	if len(clues.Rivals) > 0 && placement.Kind == Exact {
		placement.Kind, placement.Doubt = Ambiguous, SamePath
	}
	return placement
}

func onFirstLine(file *source.File, doubt Doubt) Placement {
	return Placement{Kind: InFile, Doubt: doubt, Sites: []Site{LineSite(file, 0)}}
}

func (f *Finder) atAnchor(file *source.File, anchor Anchor) Placement {
	if site, found := f.Follow(anchor); found {
		return Placement{Kind: Exact, Sites: []Site{site}}
	}
	return Placement{Kind: InFile, Doubt: LineGone, Sites: []Site{LineSite(file, anchor.Line)}, Edited: true}
}

// onClass places a test that has no def of its own in sight.
func (f *Finder) onClass(file *source.File, class string, generated bool) Placement {
	switch c := f.class(file, class); {
	case c != nil && generated:
		return Placement{Kind: Exact, Class: class, Sites: []Site{c.at.site()}}
	case generated:
		return onFirstLine(file, NoDef)
	}
	return onFirstLine(file, Renamed)
}

// maxMarked is how many of an ambiguous test's candidates get a mark.
const maxMarked = 50

func (f *Finder) onDefinition(file *source.File, target Target, clues Clues, function string) Placement {
	chosen, candidates := f.choose(file, target, clues, function)
	if len(chosen) == 0 {
		return f.onClass(file, target.Class, clues.Generated || clues.Origin == nil && f.IsOpaque(file, target.Class))
	}
	placement := Placement{Kind: Ambiguous, Candidates: candidates}
	for _, definition := range chosen[:min(len(chosen), maxMarked)] {
		placement.Sites = append(placement.Sites, definition.Sites...)
	}
	if len(chosen) == 1 {
		placement.Real, placement.Class = chosen[0].Real, chosen[0].Class
		placement.Sites = f.entered(placement.Sites, clues.Frames)
		placement.Edited = f.edited(clues.Origin, file, function, chosen[0])
	}
	switch {
	case len(candidates) > 1 || target.SharedName:
		placement.Doubt = SameName
	case len(placement.Sites) > 1:
		placement.Doubt = Conditional
	case chosen[0].Guess:
		placement.Doubt = Resemblance
	default:
		placement.Kind, placement.Candidates = Exact, nil
	}
	return placement
}

// entered narrows defs that a condition picks between to the one that a traceback goes through.
func (f *Finder) entered(sites []Site, frames []Anchor) []Site {
	for i := 0; i < len(frames) && len(sites) > 1; i++ {
		if line, found := f.Follow(frames[i]); found {
			if at := slices.IndexFunc(sites, func(s Site) bool { return s.Covers(line.File.Path, line.Line) }); at >= 0 {
				return sites[at : at+1]
			}
		}
	}
	return sites
}

// choose returns the definitions to mark, and all that the test could be.
func (f *Finder) choose(file *source.File, target Target, clues Clues, function string) (chosen, candidates []Definition) {
	if target.Certainty != Unknown {
		if definition, found := f.InClass(file, function, target.Class); found {
			chosen = []Definition{definition}
		}
	}
	if target.Certainty == Named || target.Certainty == Sole && chosen != nil {
		return chosen, chosen
	}
	atLeast := 1
	if target.SharedName {
		atLeast = max(2, clues.SameName)
	}
	candidates = f.Definitions(file, function, atLeast)
	if chosen == nil {
		chosen = candidates
		// A class whose bases are out of sight is a candidate, but has no definition.
		if i := slices.IndexFunc(candidates, func(d Definition) bool { return d.Class == target.Class }); i >= 0 && target.Certainty == Likely {
			chosen = candidates[i : i+1]
		}
	}
	return chosen, candidates
}

func (f *Finder) edited(origin, file *source.File, function string, now Definition) bool {
	if origin == nil || origin == file {
		return false
	}
	was, found := f.InClass(origin, function, now.Class)
	if !found {
		return false
	}
	before, after := was.Body(), now.Body()
	changed, known := f.changed[[2]Site{before, after}]
	if !known {
		changed = !sameCode(before.File.Span(before.First, before.Last), after.File.Span(after.First, after.Last))
		f.changed[[2]Site{before, after}] = changed
	}
	return changed
}

// sameCode ignores line endings, and characters that the disk holds in an
// encoding other than the editor's UTF-8.
func sameCode(disk, buffer string) bool {
	normalise := func(text string) []rune { return []rune(strings.TrimSpace(strings.ReplaceAll(text, "\r", ""))) }
	return disk == buffer || slices.EqualFunc(normalise(disk), normalise(buffer), func(a, b rune) bool { return a == b || a == utf8.RuneError })
}
