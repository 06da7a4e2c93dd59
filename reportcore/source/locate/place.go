package locate

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/system/plain"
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
	Language   string // empty when none of ours knows the test
	SharedName bool   // other tests of its file have its name
	Clues      *Clues // nil for a test that has never failed
}

// Known returns the target's clues, all zero when it has none.
func (t Target) Known() Clues {
	if t.Clues == nil {
		return Clues{}
	}
	return *t.Clues
}

// Clues are what was learnt about a failure when it was loaded.
type Clues struct {
	Origin *source.File // the test's file at that time
	Frames []Anchor     // those inside the workspace, outermost first
	At     *Anchor      // the line to mark, for a result that has no def
	// Gist is the error in one line, where only the source shows which part of the message that is.
	Gist   string
	Rivals []string // other files that fit the report as well
	// SameName is how many results of the run had the test's name, when it is shared.
	SameName int
	// Generated is set when the test has no def, and had none when it ran.
	Generated bool
	Unsure    bool // only its base name led to the file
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
	OnlyLine          // no declaration was found, and this is the line that the report gives
	NoFile            // it is Nowhere as the report names no file, not as that is missing
)

// Definition is one test that a name could stand for in a file.
type Definition struct {
	Class string // as in a node id; empty at the top of the module
	// Sites are where the file brings the test in: a def, or a class, import or
	// scenarios line. There are several when a condition picks between them.
	Sites []Site
	Real  Site // the def, when Sites are not; its File is nil when unknown
	Order int  // rises with the runner's order of collection
	// Guess is set when only the name's resemblance links it to the test.
	Guess bool
	// Collected reports whether the runner would take it for a test, which may mean reading its configuration.
	// Nil means no.
	Collected func() bool
}

// Body is where the test's code is.
func (d Definition) Body() Site {
	if d.Real.File != nil {
		return d.Real
	}
	return d.Sites[len(d.Sites)-1]
}

// MaxMarked is how many of an ambiguous test's candidates get a mark.
const MaxMarked = 50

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

// OnFirstLine is the place of a test of which only the file is known.
func OnFirstLine(file *source.File, doubt Doubt) Placement {
	return Placement{Kind: InFile, Doubt: doubt, Sites: []Site{LineSite(file, 0)}}
}

// AtAnchor places a test on the line that its report gives.
func (s *Sources) AtAnchor(file *source.File, anchor Anchor) Placement {
	if site, found := s.Follow(anchor); found {
		return Placement{Kind: Exact, Sites: []Site{site}}
	}
	return Placement{Kind: InFile, Doubt: LineGone, Sites: []Site{LineSite(file, anchor.Line)}, Edited: true}
}

// Differs reports whether two versions of a declaration have different code.
func (s *Sources) Differs(before, after Site) bool {
	return plain.Memo(s.changed, [2]Site{before, after}, func() bool {
		return !sameCode(before.File.Span(before.First, before.Last), after.File.Span(after.First, after.Last))
	})
}

// sameCode ignores line endings, and characters that the disk holds in an
// encoding other than the editor's UTF-8.
func sameCode(disk, buffer string) bool {
	normalise := func(text string) []rune { return []rune(strings.TrimSpace(strings.ReplaceAll(text, "\r", ""))) }
	return disk == buffer ||
		slices.EqualFunc(normalise(disk), normalise(buffer), func(a, b rune) bool {
			return a == b || a == utf8.RuneError
		})
}

// IsCollected reports whether the runner would take the definition for a test.
func (d Definition) IsCollected() bool { return d.Collected != nil && d.Collected() }
