package view

import (
	"slices"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// minSharing is how many tests must fail at one line for it to be a Cause.
const minSharing = 3

// Cause is a line outside the tests themselves, such as in a fixture, at which several fail.
type Cause struct {
	Anchor locate.Anchor
	Tests  []*snapshot.Test
}

// Causes lists the shared causes of the current run's failures, the widest first.
func (v *View) Causes() (causes []*Cause) {
	byLine := map[locate.Anchor]*Cause{}
	var origins []locate.Anchor
	for _, test := range v.Notable {
		if last, found := innermostFrame(test); found {
			if byLine[last] == nil {
				byLine[last] = &Cause{Anchor: last}
				origins = append(origins, last)
			}
			byLine[last].Tests = append(byLine[last].Tests, test)
		}
	}
	for _, anchor := range origins {
		cause := byLine[anchor]
		if len(cause.Tests) < minSharing {
			continue
		}
		// An anchor is a line of the file as it was at loading, so the tests are placed in that.
		finder := lang.NewFinder(func(path string) *source.File {
			if path == anchor.Origin.Path {
				return anchor.Origin
			}
			return v.Text(path)
		}, v.finder.Projects...)
		cause.Tests = slices.DeleteFunc(cause.Tests, func(test *snapshot.Test) bool {
			return finder.Place(test.Target, test.Name).Covers(anchor.Origin.Path, anchor.Line)
		})
		if len(cause.Tests) >= minSharing {
			causes = append(causes, cause)
		}
	}
	slices.SortStableFunc(causes, func(a, b *Cause) int { return len(b.Tests) - len(a.Tests) })
	return causes
}

// CauseSite is where a cause is now. It is not ok once that line has been edited.
func (v *View) CauseSite(cause *Cause) (locate.Site, bool) { return v.finder.Follow(cause.Anchor) }

// causeMessage is "37 tests fail here", with the error if they share it.
func (v *View) causeMessage(cause *Cause) string {
	message, first := Count(len(cause.Tests), "test")+" fail here", cause.Tests[0]
	shared := lang.CauseOf(first.Case)
	differs := func(t *snapshot.Test) bool { return t != first && !shared.Same(lang.CauseOf(t.Case)) }
	if first.Report.ShowErrorSnippets && !slices.ContainsFunc(cause.Tests, differs) {
		message += ": " + v.Snippet(first)
	}
	return message
}
