package view

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/blame"
	"pytest-report-lsp/reportcore/judge"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
	"pytest-report-lsp/reportcore/snapshot"
)

const (
	maxSuspects    = 3  // with more hunks than this, none is marked
	maxChangeLinks = 3  // in a diagnostic
	maxChangeList  = 10 // in a hover
)

// StaleWords say that the results are of other code than today's.
const StaleWords = "code changed since"

// Change is a hunk that came between a test's last pass and its first failure. Its JSON form is a public interface.
type Change struct {
	File string `json:"file"`
	Line int    `json:"line"` // 1-based, in today's text; 0 when only the file is known
}

// String is "path:line", or the path when only the file is known.
func (c Change) String() string {
	if c.Line == 0 {
		return c.File
	}
	return c.File + ":" + strconv.Itoa(c.Line)
}

// likeliest returns a test's first few hunks.
func likeliest(test *snapshot.Test, limit int) []*blame.Hunk {
	if test.Breakage == nil {
		return nil
	}
	return test.Breakage.Hunks[:min(len(test.Breakage.Hunks), limit)]
}

// HunkSite is where a hunk begins in today's text.
func (v *View) HunkSite(hunk *blame.Hunk) (locate.Site, bool) {
	if hunk.After == nil {
		return locate.Site{}, false
	}
	file := v.finder.File(hunk.Path)
	if file == nil {
		return locate.Site{}, false
	}
	site := locate.LineSite(file, v.lines.Carry(hunk.After, file, hunk.First))
	site.Last = max(site.Line, v.lines.Carry(hunk.After, file, hunk.End-1))
	return site, true
}

// Changes lists what may have broken a test, the likeliest first. It is never nil.
func (v *View) Changes(test *snapshot.Test) []Change {
	changes := []Change{}
	for _, hunk := range likeliest(test, blame.MaxRanked) {
		change := Change{File: v.Relative(hunk.Path)}
		if site, found := v.HunkSite(hunk); found {
			change.Line = site.Line + 1
		}
		changes = append(changes, change)
	}
	return changes
}

// isExplained reports whether an edit is the likely reason for a failure. A flaky test needs none.
func isExplained(test *snapshot.Test) bool {
	return len(likeliest(test, 1)) > 0 && test.Verdict != judge.Flaky
}

// Since is "since cart.py changed", or empty.
func Since(test *snapshot.Test) string {
	if !isExplained(test) {
		return ""
	}
	files := Cut(Name(filepath.Base(test.Breakage.Hunks[0].Path)), 40)
	if others := test.Breakage.Files - 1; others > 0 {
		files += " and " + Count(others, "other file")
	}
	return "since " + withoutIcons(files) + " changed"
}

func (v *View) changeLinks(test *snapshot.Test) (links []Link) {
	for _, hunk := range likeliest(test, maxChangeLinks) {
		site, found := v.HunkSite(hunk)
		// A file that is known only by name may be large or private, so it is not read.
		if hunk.Diff == "" {
			site, found = locate.Site{File: source.New(hunk.Path, "")}, true
		}
		if found {
			links = append(links, Link{site, "changed since the test last passed"})
		}
	}
	return links
}

// changeList names the likeliest changes, each quoted by code.
func (v *View) changeList(test *snapshot.Test, code func(string) string) string {
	changes, places := v.Changes(test), []string{}
	for _, change := range changes[:min(len(changes), maxChangeList)] {
		places = append(places, code(change.String()))
	}
	if len(changes) > maxChangeList {
		places = append(places, "and more")
	}
	return strings.Join(places, ", ")
}

// Suspect is one of a few hunks after which tests began to fail.
type Suspect struct {
	*blame.Hunk
	Tests []*snapshot.Test
}

// Suspects go by their text too, as tests that last passed on different code can share a change.
func (v *View) Suspects() (all []*Suspect) {
	type likeness struct {
		path, diff string
		line       int
	}
	byLikeness := map[likeness]*Suspect{}
	for _, test := range v.Notable {
		if !isExplained(test) || test.Gone || len(test.Breakage.Hunks) > maxSuspects {
			continue
		}
		for _, hunk := range test.Breakage.Hunks {
			if site, found := v.HunkSite(hunk); found {
				_, lines, _ := strings.Cut(hunk.Diff, "\n")
				key := likeness{hunk.Path, lines, site.Line}
				if byLikeness[key] == nil {
					byLikeness[key] = &Suspect{Hunk: hunk}
					all = append(all, byLikeness[key])
				}
				byLikeness[key].Tests = append(byLikeness[key].Tests, test)
			}
		}
	}
	return all
}

// Message is that of its diagnostic.
func (s *Suspect) Message() string {
	return Count(len(s.Tests), "test") + " began to fail after this change"
}

func (v *View) suspectMarks(path string) (marks []Mark) {
	for _, suspect := range v.files().suspects[path] {
		if site, found := v.HunkSite(suspect.Hunk); found {
			marks = append(marks, Mark{Site: site, Severity: Information, Message: suspect.Message(), Links: v.testLinks(suspect.Tests)})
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

// ChangeActions lead from the marked change at a line to its tests.
func (v *View) ChangeActions(path string, line int) (offers []Offer) {
	for _, suspect := range v.suspectsAt(path, line) {
		for _, test := range suspect.Tests[:min(len(suspect.Tests), maxListed)] {
			offers = append(offers, Offer{Title: "Go to " + Cut(Name(test.Name), 60), Command: JumpToTest, Test: test.ID()})
		}
	}
	return offers
}

// lineIsDoubtful reports whether a test is placed by a line number of text that is no longer known.
func (v *View) lineIsDoubtful(test *snapshot.Test) bool {
	at := test.Target.Known().At
	return v.Summary.Stale && at != nil && at.Origin.Modified.After(test.Run().End.Time())
}

// withoutIcons keeps VS Code from drawing "$(name)" in a lens as an icon.
func withoutIcons(text string) string { return strings.ReplaceAll(text, "$(", "$ (") }
