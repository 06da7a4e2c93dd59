// Package blame ranks the edits between a test's last pass and its first
// failure by how likely each is to have broken it. It reads no file and no clock.
package blame

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
)

const (
	contextLines = 2
	maxDiffLines = 100 // of each side of a hunk
)

// Edit is a file that differs between two versions. Without both texts, only its name is known.
type Edit struct {
	Path          string // absolute
	Before, After *source.File
}

// Hunk is a run of changed lines, or a whole file of which only the name is known.
type Hunk struct {
	Path string
	// After is the file as the failure saw it. It is nil when there is no line to point at.
	After *source.File
	// First and End bound the new lines, from 0. They are equal where lines were only removed.
	First, End int
	// Diff is the hunk in unified form. It is source text, which no export may hold.
	Diff string
	// Comment is set when only comments, docstrings and spacing differ.
	Comment bool

	functions []string // whose bodies have its lines, on either side; the empty name is for any other line
}

// Breakage is what changed between a test's last pass and its first failure.
type Breakage struct {
	Hunks []*Hunk // the likeliest first, and at most MaxRanked
	Files int     // how many changed
	// Candidates is how many hunks may have broken the test. The rest are comments, or in functions that it never ran.
	Candidates int
	// Evidence is what speaks for the first hunk. With none, the order is only a guess.
	Evidence Evidence
}

// Evidence is a reason to suspect a hunk.
type Evidence uint8

// The reasons.
const (
	NoEvidence Evidence = iota
	OnlyChange
	OnTraceback
	Ran
)

// IsCleared reports whether the test is known not to have run the hunk at some index.
func (b *Breakage) IsCleared(i int) bool { return i >= b.Candidates && !b.Hunks[i].Comment }

func (e Edit) hunks() (hunks []*Hunk) {
	if e.Before == nil || e.After == nil {
		return nil
	}
	before, after := e.Before.AllLines(), e.After.AllLines()
	oldCode, newCode := codeOf(before), codeOf(after)
	for _, d := range source.DiffLines(before, after) {
		was, now := oldCode[d.Start:d.End], newCode[d.ReplStart:d.ReplEnd]
		hunk := &Hunk{Path: e.Path, First: d.ReplStart, End: d.ReplEnd, Diff: unified(before, after, d)}
		hunk.Comment = slices.Equal(was.tokens(), now.tokens())
		hunk.functions = append(functionsOf(e.Before, d.Start, was), functionsOf(e.After, d.ReplStart, now)...)
		hunk.functions = slices.Compact(hunk.functions)
		// A function that becomes a generator changes its callers without being run.
		if slices.Contains(slices.Concat(was, now).tokens(), "yield") {
			hunk.functions = append(hunk.functions, "")
		}
		if e.After.Text != "" {
			hunk.After = e.After
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}

// functionsOf names the function of each line of a file's code, from first on.
func functionsOf(file *source.File, first int, lines code) (names []string) {
	bodies := lang.Bodies(file)
	if bodies == nil || bodies.Broken {
		return []string{""}
	}
	for i, line := range lines {
		if line != "" {
			names = append(names, bodies.At(first+i))
		}
	}
	return names
}

// unified takes its context from the new text, so that it reads as the file does.
func unified(before, after []string, d lcs.Diff) string {
	above := after[max(0, d.ReplStart-contextLines):d.ReplStart]
	below := after[d.ReplEnd:min(len(after), d.ReplEnd+contextLines)]
	var out strings.Builder
	around := len(above) + len(below)
	fmt.Fprintf(&out, "@@ -%d,%d +%d,%d @@\n",
		max(d.Start-len(above), 0)+1, d.End-d.Start+around, d.ReplStart-len(above)+1, d.ReplEnd-d.ReplStart+around)
	for i, lines := range [][]string{above, before[d.Start:d.End], after[d.ReplStart:d.ReplEnd], below} {
		sign := " -+ "[i : i+1]
		for _, line := range lines[:min(len(lines), maxDiffLines)] {
			out.WriteString(sign + line + "\n")
		}
		if len(lines) > maxDiffLines {
			fmt.Fprintf(&out, "%s[%d more lines]\n", sign, len(lines)-maxDiffLines)
		}
	}
	return out.String()
}
