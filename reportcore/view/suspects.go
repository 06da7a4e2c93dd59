package view

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/verdict/blame"
)

// Suspect is a hunk, with the tests for which it leads the ranking and has evidence against it.
type Suspect struct {
	*blame.Hunk
	Tests []*snapshot.Test
}

// Suspects lists the hunks to mark. Hunks with the same place and text are one, as tests
// that last passed on different code each have their own copy of a change.
func (v *View) Suspects() (all []*Suspect) {
	type groupKey struct {
		path, diff string
		line       int
	}
	byKey := map[groupKey]*Suspect{}
	for _, test := range v.Notable {
		if !isSuspected(test) || test.Gone {
			continue
		}
		hunk := test.Breakage.Hunks[0]
		if site, found := v.HunkSite(hunk); found && v.remains(hunk, site.File) {
			_, lines, _ := strings.Cut(hunk.Diff, "\n")
			key := groupKey{hunk.Path, lines, site.Line}
			if byKey[key] == nil {
				byKey[key] = &Suspect{Hunk: hunk}
				all = append(all, byKey[key])
			}
			byKey[key].Tests = append(byKey[key].Tests, test)
		}
	}
	slices.SortStableFunc(all, func(a, b *Suspect) int { return len(b.Tests) - len(a.Tests) })
	return all
}

// WithoutSuspect counts the tests that began to fail after changes, with no evidence against any one line.
func (v *View) WithoutSuspect() (count int) {
	for _, test := range v.Notable {
		if isBlamedOnEdit(test) && !test.Gone && (!isSuspected(test) || test.Breakage.Hunks[0].After == nil) {
			count++
		}
	}
	return count
}

// remains reports whether any of a hunk is still in today's text.
// Once it is undone or rewritten, its lines are not to blame.
func (v *View) remains(hunk *blame.Hunk, today *source.File) bool {
	now := func(line int) int { return v.finder.Carry(hunk.After, today, line) }
	for line := hunk.First; line < hunk.End; line++ {
		if now(line) < today.Lines() && today.Line(now(line)) == hunk.After.Line(line) {
			return true
		}
	}
	return hunk.First == hunk.End && now(hunk.First)-now(hunk.First-1) <= 1
}

// Message is the text of the suspect's diagnostic.
func (s *Suspect) Message() string {
	return Count(len(s.Tests), "test") + " began to fail after this change"
}

func (v *View) suspectMarks(path string) (marks []Mark) {
	for _, suspect := range v.files().suspects[path] {
		if site, found := v.HunkSite(suspect.Hunk); found {
			marks = append(marks, Mark{Site: site, Severity: Information, Message: suspect.Message(),
				Links: v.testLinks(suspect.Tests)})
		}
	}
	return marks
}

func (v *View) suspectsAt(path string, line int) []*Suspect {
	return slices.DeleteFunc(slices.Clone(v.files().suspects[path]), func(s *Suspect) bool {
		site, found := v.HunkSite(s.Hunk)
		return !found || !site.Covers(path, line)
	})
}

// ChangeHover shows the marked change at a line and the tests that it may have broken, or is empty.
func (v *View) ChangeHover(path string, line int, markdown bool) string {
	code, block := quoting(markdown)
	var out strings.Builder
	for _, suspect := range v.suspectsAt(path, line) {
		out.WriteString(suspect.Message() + "\n\n" + block(Cut(suspect.Diff, maxHoverPart)) + "\n")
		out.WriteString(testList(suspect.Tests, code, func(*snapshot.Test) string { return "" }) + "\n")
	}
	return out.String()
}

// changeActions lead from the marked change at a line to its tests.
func (v *View) changeActions(path string, line int) (offers []Offer) {
	for _, suspect := range v.suspectsAt(path, line) {
		for _, test := range suspect.Tests[:min(len(suspect.Tests), maxListed)] {
			offers = append(offers, Offer{Title: "Go to " + Cut(Name(test.Name), 60),
				Command: JumpToTest, Test: test.ID()})
		}
	}
	return offers
}
