// Package blame ranks the edits between a test's last pass and its first
// failure by how likely each is to have broken it. It reads no file and no clock.
package blame

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"pytest-report-lsp/reportcore/source"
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

	words   []string // in the lines of either side
	strings []string // those that came or went, in their quotes
	effect  effect
}

// Breakage is what changed between a test's last pass and its first failure.
type Breakage struct {
	Hunks []*Hunk // the likeliest first, and at most MaxRanked
	Files int     // how many changed
}

func (e Edit) hunks() (hunks []*Hunk) {
	if e.Before == nil || e.After == nil {
		return nil
	}
	before, after := e.Before.AllLines(), e.After.AllLines()
	c := comparison{codeOf(before), codeOf(after), lcs.DiffLines(before, after)}
	for _, d := range c.diffs {
		was, now := strings.Join(before[d.Start:d.End], "\n"), strings.Join(after[d.ReplStart:d.ReplEnd], "\n")
		hunk := &Hunk{Path: e.Path, First: d.ReplStart, End: d.ReplEnd, Diff: unified(before, after, d)}
		hunk.words = wordsIn(was + " " + now)
		effect, changed := c.effectOf(d, indentOf(was) != indentOf(now))
		hunk.effect, hunk.strings = effect, only(changed, isString)
		if e.After.Text != "" {
			hunk.After = e.After
		}
		hunks = append(hunks, hunk)
	}
	return hunks
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " \t")) }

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
