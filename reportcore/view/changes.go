package view

import (
	"path/filepath"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/blame"
	"pytest-report-lsp/reportcore/verdict/judge"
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

// likeliestHunks returns a test's first few hunks.
func likeliestHunks(test *snapshot.Test, limit int) []*blame.Hunk {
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
	site := locate.LineSite(file, v.finder.Carry(hunk.After, file, hunk.First))
	site.Last = max(site.Line, v.finder.Carry(hunk.After, file, hunk.End-1))
	return site, true
}

// Changes lists what may have broken a test, the likeliest first. It is never nil.
func (v *View) Changes(test *snapshot.Test) []Change {
	changes := []Change{}
	for _, hunk := range likeliestHunks(test, blame.MaxRanked) {
		change := Change{File: v.Relative(hunk.Path)}
		if site, found := v.HunkSite(hunk); found {
			change.Line = site.Line + 1
		}
		changes = append(changes, change)
	}
	return changes
}

// isBlamedOnEdit reports whether an edit is the likely reason for a failure. A flaky test needs none.
func isBlamedOnEdit(test *snapshot.Test) bool {
	return len(likeliestHunks(test, 1)) > 0 && test.Verdict != judge.Flaky && test.Finding == nil
}

// Since is "since cart.py changed", or empty.
func Since(test *snapshot.Test) string {
	if !isBlamedOnEdit(test) {
		return ""
	}
	files := Cut(Name(filepath.Base(test.Breakage.Hunks[0].Path)), 40)
	if others := test.Breakage.Files - 1; others > 0 {
		files += " and " + Count(others, "other file")
	}
	return "since " + withoutIcons(files) + " changed"
}

func (v *View) changeLinks(test *snapshot.Test) (links []Link) {
	for _, hunk := range likeliestHunks(test, maxChangeLinks) {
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
