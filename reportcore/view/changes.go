package view

import (
	"path/filepath"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/verdict/blame"
	"pytest-report-lsp/reportcore/verdict/judge"
)

const (
	maxChangesShown = 3  // as links or diffs
	maxChangeList   = 10 // by their places
)

// StaleWords say that the results are of other code than today's.
const StaleWords = "code changed since"

// Change is a hunk that came between a test's last pass and its first failure. Its JSON form is a public interface.
type Change struct {
	File string `json:"file"`
	Line int    `json:"line"` // 1-based, in today's text; 0 when only the file is known
	// Cleared is set when the test never ran the hunk's function.
	Cleared bool `json:"cleared,omitzero"`
}

// String is "path:line", or the path when only the file is known.
func (c Change) String() string {
	if c.Line == 0 {
		return c.File
	}
	return c.File + ":" + strconv.Itoa(c.Line)
}

// likeliestHunks returns the first few hunks that may have broken a test.
func likeliestHunks(test *snapshot.Test, limit int) []*blame.Hunk {
	if test.Breakage == nil {
		return nil
	}
	return test.Breakage.Hunks[:min(len(test.Breakage.Hunks), test.Breakage.Candidates, limit)]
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
	if test.Breakage == nil {
		return changes
	}
	for i, hunk := range test.Breakage.Hunks {
		change := Change{File: v.Relative(hunk.Path), Cleared: test.Breakage.IsCleared(i)}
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

// isSuspected reports whether there is evidence against a test's first hunk.
func isSuspected(test *snapshot.Test) bool {
	return isBlamedOnEdit(test) && test.Breakage.Evidence != blame.NoEvidence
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
	for _, hunk := range likeliestHunks(test, maxChangesShown) {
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

// ranNoChange reports whether a test began to fail without running any of the code that changed.
func ranNoChange(test *snapshot.Test) bool {
	b := test.Breakage
	return b != nil && len(b.Hunks) > 0 && b.IsCleared(0) && test.Verdict != judge.Flaky
}

// commits names those of a test's last pass and first failure, if they differ.
func commits(test *snapshot.Test, code func(string) string) string {
	passed, failed, _ := test.Span()
	if passed == nil || failed == nil || passed.Commit == "" || failed.Commit == "" || passed.Commit == failed.Commit {
		return ""
	}
	short := func(run *timeline.Run) string { return code(run.Commit[:min(len(run.Commit), 10)]) }
	return "It passed on commit " + short(passed) + " and began to fail on " + short(failed) + ".\n\n"
}

var evidenceWords = map[blame.Evidence]string{
	blame.OnlyChange:  "it is the only change",
	blame.OnTraceback: "the traceback goes through it",
	blame.Ran:         "the test ran it",
}

// changeParts say what has changed since a test passed, with the diffs of the likeliest hunks.
func (v *View) changeParts(test *snapshot.Test, d detail) string {
	code, block := quoting(d.markdown)
	var out strings.Builder
	out.WriteString(commits(test, code))
	changes, candidates := v.Changes(test), len(likeliestHunks(test, blame.MaxRanked))
	if candidates == 0 {
		return out.String()
	}
	var places []string
	for _, change := range changes[:min(candidates, maxChangeList)] {
		places = append(places, code(change.String()))
	}
	if more := test.Breakage.Candidates - len(places); more > 0 {
		places = append(places, "and "+strconv.Itoa(more)+" more")
	}
	diffs := func(hunks []*blame.Hunk) {
		for _, hunk := range hunks {
			if hunk.Diff == "" || d.shared || d.shown.isAgain(hunk) {
				continue
			}
			text := hunk.Diff
			if d.brief {
				text = Cut(text, maxHoverPart)
			}
			// The file's name goes where git puts the function's.
			out.WriteString(block(strings.Replace(text, "\n", " "+Name(v.Relative(hunk.Path))+"\n", 1)) + "\n")
		}
	}
	if !isSuspected(test) {
		out.WriteString("Changes since it last passed: " + strings.Join(places, ", ") + "\n\n")
		diffs(likeliestHunks(test, maxChangesShown))
		return out.String()
	}
	out.WriteString("Suspect change: " + places[0] + " (" + evidenceWords[test.Breakage.Evidence] + ")\n\n")
	if diffs(likeliestHunks(test, 1)); len(places) > 1 {
		out.WriteString("Other changes since it last passed: " + strings.Join(places[1:], ", ") + "\n\n")
	}
	return out.String()
}
