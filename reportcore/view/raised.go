package view

import (
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
)

// raisingLine is a line of the project, outside the tests themselves, at which one or more fail.
type raisingLine struct {
	site  locate.Site
	tests []*snapshot.Test
}

// innermostFrame is the last line of the project in the trace of a current failure.
func innermostFrame(test *snapshot.Test) (locate.Anchor, bool) {
	frames := test.Target.Known().Frames
	if test.Presence != snapshot.InRun || !test.Status.Failing() || len(frames) == 0 {
		return locate.Anchor{}, false
	}
	return frames[len(frames)-1], true
}

// raisingLines lists those of a file that are wanted.
func (v *View) raisingLines(path string, wanted func(locate.Site) bool) (all []*raisingLine) {
	byLine := map[int]*raisingLine{}
	for _, test := range v.files().raised[path] {
		anchor, _ := innermostFrame(test)
		site, found := v.finder.Follow(anchor)
		if !found || !wanted(site) || v.Place(test).Covers(path, site.Line) {
			continue
		}
		if byLine[site.Line] == nil {
			byLine[site.Line] = &raisingLine{site: site}
			all = append(all, byLine[site.Line])
		}
		byLine[site.Line].tests = append(byLine[site.Line].tests, test)
	}
	return all
}

// raisedHints are for the lines at which too few tests fail to make a Cause.
func (v *View) raisedHints(path string, marks []Mark, room int) (hints []Mark) {
	if room <= 0 {
		return nil
	}
	marked := map[locate.Site]bool{}
	for _, mark := range marks {
		marked[mark.Site] = true
	}
	all := v.raisingLines(path, func(site locate.Site) bool { return !marked[site] })
	for _, r := range all[:min(len(all), room)] {
		hints = append(hints, Mark{
			Site: r.site, Severity: Hint, Message: v.raisedMessage(r.tests), Links: v.testLinks(r.tests),
		})
	}
	return hints
}

func (v *View) raisedMessage(tests []*snapshot.Test) string {
	if len(tests) > 1 {
		return v.causeMessage(&Cause{Tests: tests})
	}
	message := Cut(Name(tests[0].Name), maxName) + " fails here"
	if tests[0].Report.ShowErrorSnippets {
		message += ": " + v.Snippet(tests[0])
	}
	return message
}

// FailingAt lists the tests that fail at a line outside themselves.
func (v *View) FailingAt(path string, line int) []*snapshot.Test {
	if all := v.raisingLines(path, func(site locate.Site) bool { return site.Line == line }); len(all) > 0 {
		return all[0].tests
	}
	return nil
}

// CauseHover lists the tests that fail at a line, or is empty.
func (v *View) CauseHover(path string, line int, markdown bool) string {
	tests := v.FailingAt(path, line)
	if len(tests) == 0 {
		return ""
	}
	code, block := quoting(markdown)
	text, _ := errorOf(tests[0])
	return block(Cut(text, maxHoverPart)) + "\nFailing here:\n\n" +
		testList(tests, code, func(test *snapshot.Test) string {
			if v.gist(test) == v.gist(tests[0]) {
				return ""
			}
			return code(v.Snippet(test))
		})
}

func (v *View) causeActions(path string, line int) []Offer {
	offer := Offer{Site: locate.Site{Line: line}, AtSite: true, Command: ShowFailure}
	switch tests := v.FailingAt(path, line); len(tests) {
	case 0:
		return nil
	case 1:
		offer.Title = "Show failure: " + Cut(Name(tests[0].Name), 60)
	default:
		offer.Title = "List the " + Count(len(tests), "test") + " that fail here"
	}
	return []Offer{offer}
}
