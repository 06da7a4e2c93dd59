package locate

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
)

// Test is a failure, or a test with a verdict, as it is loaded. A language fills in its Target.
type Test struct {
	*result.Case
	Target *Target
	Files  *Resolver // of its report
	When   time.Time // the start of its run
	Dated  bool      // false when that is only the time of the report's file
	// NameOnly is set for a result that came with no message, from a runner's cache.
	NameOnly bool
	// Origin returns a file as it was when the result was first loaded, or nil.
	Origin func(path string) *source.File
	// SameName counts the results of its run that had its name.
	SameName func() int
}

// Anchor pins a line of one file.
func (t Test) Anchor(path string, frame Frame) (Anchor, bool) {
	file := t.Origin(path)
	if file == nil {
		return Anchor{}, false
	}
	return NewAnchor(file, frame)
}

// Anchors pins the frames that are in the workspace.
func (t Test) Anchors(frames []Frame) (anchors []Anchor) {
	if !t.Status.Failing() {
		return nil
	}
	for _, frame := range frames {
		if files := t.Files.Path(frame.Path, t.Target.File); len(files) == 1 {
			if anchor, found := t.Anchor(files[0], frame); found && !slices.Contains(anchors[max(0, len(anchors)-1):], anchor) {
				anchors = append(anchors, anchor)
			}
		}
	}
	return anchors
}
