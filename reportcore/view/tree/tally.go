package tree

import (
	"fmt"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/verdict/judge"
	"pytest-report-lsp/reportcore/view"
)

// tally sums up what is below a line.
type tally struct {
	counts      result.Counts
	carried     int
	unreadable  int // report files
	interrupted bool
	running     bool
	partial     bool // a pass is not one of today's code, or tests are missing
	runFailed   bool
	evolution   Evolution
	date        time.Time // of the latest run
	ofFile      bool
}

func (t *tally) addCase(e entry) {
	t.partial = t.partial || e.partial
	if e.carried() {
		t.carried++
	} else {
		t.counts.Add(e.Status, int(e.Retries))
	}
	if e.change&judge.NewError != 0 {
		t.evolution.NewErrors++
	}
	if e.change&judge.NoLongerFailing != 0 {
		t.evolution.Fixed++
	}
	if e.change&judge.NewTest != 0 {
		t.evolution.NewTests++
	}
	t.addDate(e.date, e.ofFile)
}

func (t *tally) add(other tally) {
	t.counts.Merge(other.counts)
	t.carried += other.carried
	t.interrupted = t.interrupted || other.interrupted
	t.running, t.partial = t.running || other.running, t.partial || other.partial
	t.runFailed = t.runFailed || other.runFailed
	t.unreadable += other.unreadable
	t.evolution.NewErrors += other.evolution.NewErrors
	t.evolution.Fixed += other.evolution.Fixed
	t.evolution.NewTests += other.evolution.NewTests
	t.addDate(other.date, other.ofFile)
}

func (t *tally) addDate(date time.Time, ofFile bool) {
	if date.After(t.date) {
		t.date, t.ofFile = date, ofFile
	}
}

// status is the worst of what was counted.
func (t *tally) status() string {
	switch {
	case t.counts.Failed > 0:
		return Failed
	case t.counts.Errors > 0 || t.runFailed:
		return Error
	case t.unreadable > 0:
		return Unreadable
	case t.running:
		return Running
	case t.interrupted:
		return Interrupted
	case t.carried > 0:
		return Carried
	case t.counts.Passing() > 0 && t.partial:
		return Partial
	case t.counts.Passing() > 0:
		return Passed
	case t.counts.Total > 0:
		return Skipped
	}
	return Empty
}

func (b *branch) count() {
	for _, child := range b.children {
		b.add(child.tally)
	}
	if f := b.file; f != nil {
		for i := range f.size() {
			b.addCase(f.entry(i))
		}
		if f.size() == 0 {
			b.addDate(f.date())
		}
	}
	b.interrupted = b.interrupted || b.wasInterrupted()
	if b.problem() != "" {
		b.unreadable++
	}
}

// wasInterrupted reports whether the line stands for a whole report, whose run ended early.
func (b *branch) wasInterrupted() bool {
	switch f := b.file; {
	case b.report != nil:
		return b.report.Interrupted
	case f == nil || f.root == "":
		return false
	default:
		return f.report != nil && f.report.Interrupted
	}
}

// problem is why the line's own report cannot be read.
func (b *branch) problem() string {
	switch {
	case b.report != nil:
		return b.report.Problem
	case b.file != nil:
		return b.file.problem
	}
	return ""
}

func (b *branch) status() string {
	status := b.tally.status()
	switch root := b.root; {
	case root != nil && root.Scanning:
		return Scanning
	case root != nil && root.Missing:
		return Missing
	case root != nil && !root.Live && !root.Unrecognised && root.Explored == nil && root.Files == nil:
		return Unexplored
	case b.kind == "category":
		for _, pending := range []string{Scanning, Unexplored} {
			if (pending == Scanning || status == Empty) &&
				slices.ContainsFunc(b.children, func(c *branch) bool { return c.status() == pending }) {
				return pending
			}
		}
	}
	return status
}

// counters are "14/22 passed" or, under a configured root, "1/3 OK's (32/34)": the children that
// are all green, then the cases that pass. As in a pass rate, what was skipped is on neither side.
func (b *branch) counters() string {
	cases := fmt.Sprintf("%d/%d", b.counts.Passing(), b.counts.Passing()+b.counts.Failing())
	text := cases + " OK's"
	if b.report != nil || b.file != nil && b.file.root == "" {
		text = cases + " passed"
	} else if b.file == nil {
		green, decided := 0, 0
		for _, child := range b.children {
			if child.tally.status() == Passed {
				green++
			}
			if child.tally.status() != Skipped {
				decided++
			}
		}
		text = fmt.Sprintf("%d/%d OK's (%s)", green, decided, cases)
	}
	if b.counts.Skipped+b.carried > 0 {
		text += ", " + view.Tally(result.Counts{Skipped: b.counts.Skipped}, b.carried)
	}
	if b.runFailed {
		text += ", the run failed"
	}
	if b.interrupted {
		text += ", interrupted"
	}
	return text
}
