package view

import (
	"slices"

	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// failingLine is the line inside a test at which it failed, for as long as its text is unchanged.
func (v *View) failingLine(test Placed) (locate.Site, bool) {
	if test.Target.Clues == nil || test.Target.Clues.At != nil {
		return locate.Site{}, false
	}
	for _, anchor := range slices.Backward(test.Target.Clues.Frames) {
		if site, found := v.finder.Follow(anchor); found && test.Covers(site.File.Path, site.Line) {
			return site, true
		}
	}
	return locate.Site{}, false
}

func (v *View) appendLineHints(hints []Mark, path string, failing []Placed) []Mark {
	for _, test := range failing[:min(len(failing), maxPerDef)] {
		site, found := v.failingLine(test)
		onDef := slices.ContainsFunc(test.Sites, func(s locate.Site) bool { return site.Line <= s.Line })
		if !found || site.File.Path != path || onDef && test.Real.File == nil ||
			slices.ContainsFunc(hints, func(m Mark) bool { return m.Site == site }) {
			continue
		}
		message := "failed here"
		if test.Report.ShowErrorSnippets {
			message += ": " + v.Snippet(test.Test)
		}
		hints = append(hints, Mark{Site: site, Severity: Hint, Message: message})
	}
	return hints
}

func (v *View) appendFlakyHint(hints []Mark, spot spot) []Mark {
	if i := slices.IndexFunc(spot.tests, func(t Placed) bool { return t.Verdict == judge.Flaky }); i >= 0 {
		hints = append(hints, Mark{
			Site: spot.site, Severity: Hint, Message: v.Message(spot.tests[i].Test, spot.tests[i].Placement),
		})
	}
	return hints
}

// Position is a line of a file in JSON.
type Position struct {
	File string `json:"file"` // from the workspace folder
	Line int    `json:"line"` // 1-based
}

// failedAt is the line of a test at which it failed or, when its trace has none, the innermost line of the project.
func (v *View) failedAt(test Placed) *Position {
	site, found := v.failingLine(test)
	if frames := test.Target.Known().Frames; !found && len(frames) > 0 {
		site, found = v.finder.Follow(frames[len(frames)-1])
	}
	if !found {
		return nil
	}
	return &Position{v.Relative(site.File.Path), site.Line + 1}
}
