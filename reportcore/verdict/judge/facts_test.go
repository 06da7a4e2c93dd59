package judge

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
)

func judgeLast(runs timeline.Runs, entries timeline.History, facts Facts) Reading {
	facts.FlakyFlips = 2
	return Read(runs, entries, entries[len(entries)-1], &facts)
}

func TestPassesAloneNeedsEveryFailureToBeInALargerRun(t *testing.T) {
	for _, c := range []struct {
		story  string
		totals []int
		want   bool
	}{
		{"FPFP", []int{9, 1, 9, 2}, true}, {"P2FP", []int{9, 9, 1}, true},
		{"FPP", []int{9, 1, 9}, false}, {"FPF", []int{9, 1, 1}, false}, {"F2P", []int{9, 1}, false},
		{"Fp", []int{9, 1}, false},
	} {
		runs, entries := tell(c.story)
		for i, total := range c.totals {
			runs[i].Total = total
		}
		if got := judgeLast(runs, entries, Facts{}).PassesAlone; got != c.want {
			t.Errorf("%s in runs of %v: passes alone is %v", c.story, c.totals, got)
		}
	}
}

func TestWhereATestFailsOnly(t *testing.T) {
	for story, want := range map[string]string{"pF": "big", "pF2pF": "big", "pF2F": "big", "Pf": "small", "p2F": "",
		"fF": "", "PF": "", "sF": ""} {
		runs, entries := tell(story)
		if got := strings.Join(judgeLast(runs, entries, Facts{}).OnlyIn, " "); got != want {
			t.Errorf("%s fails only in %q, want %q", story, got, want)
		}
	}
}

func TestAFlakyRateLeavesOutASeriesThatNeverPasses(t *testing.T) {
	for story, want := range map[string]Tally{"pPpFpPpFp": {Passes: 7, Failures: 2},
		"fPfFfPfF": {Passes: 2, Failures: 2}} {
		runs, entries := tell(story)
		if got := judgeLast(runs, entries, Facts{}); got.Verdict != Flaky || got.Tally != want {
			t.Errorf("%s: got %+v", story, got)
		}
	}
}

func TestAPlainRunIsInNoRateAndProvesNothing(t *testing.T) {
	runs, entries := tell("PFPFP")
	runs[1].Plain, runs[3].Plain = true, true
	if got := judgeLast(runs, entries, Facts{}); got.Evidence != Pattern || got.Tally != (Tally{Passes: 3}) ||
		got.OnUnknownCode != 4 {
		t.Errorf("got %+v", got)
	}
}

func TestSingleFailuresBetweenUnrelatedChanges(t *testing.T) {
	for _, c := range []struct {
		story, edited string // the file that gave each version from 2 on; t is the test's, and ? is not known
		want          Evidence
	}{
		{"P2F3P4F5P6F7P", "ababab", Pattern},
		{"P2F3P4F5P6FP", "ababa", Pattern},
		{"P2F3P4F5P", "abab", ""},
		{"P2F3P4F5P6F7P", "ababaa", ""},
		{"P2F3P4F5P6F7P", "ababat", ""},
		{"P2F3P4F5P6F7P", "ababa?", ""},
		{"P2F3P4F5P6FF7P", "ababab", ""},
	} {
		runs, entries := tell(c.story)
		differ := func(one, other timeline.Entry) ([]string, bool) {
			a, b := runs[one.Run()].Code.Version, runs[other.Run()].Code.Version
			files := strings.Split(c.edited[min(a, b)-1:max(a, b)-1], "")
			return files, !slices.Contains(files, "?")
		}
		if got := judgeLast(runs, entries, Facts{File: "t", Differ: differ}).Evidence; got != c.want {
			t.Errorf("%s with edits of %s has the evidence %q", c.story, c.edited, got)
		}
	}
}

func TestAnOutageIsNoEvidence(t *testing.T) {
	for _, c := range []struct {
		story         string
		tests, causes int
		want          Verdict
		excused       int
	}{
		{"PFPFP", 10, 1, PassedOnRerun, 2},
		{"PFFF", 10, 1, Regressed, 3},
		{"P2FP3FP", 10, 1, PassedOnRerun, 2}, // The service went down as the code changed.
		{"0PFPFP", 10, 1, Fixed, 2},
		{"PFPFP", 9, 1, Flaky, 0},
		{"PFPFP", 18, 2, Flaky, 0},
		{"P2F3P", 10, 1, Fixed, 0},
		{"FF", 10, 1, Broken, 0},
	} {
		runs, entries := tell(c.story)
		var suspects []Suspect
		for i := range c.tests {
			facts := &Facts{}
			for run := range runs {
				facts.Causes = append(facts.Causes, Caused{run, result.Cause(1 + i%c.causes)})
			}
			suspects = append(suspects, Suspect{entries, facts})
		}
		FindOutages(runs, suspects)
		if got := judgeLast(runs, entries, *suspects[0].Facts); got.Verdict != c.want || got.InOutages != c.excused {
			t.Errorf("%+v: got %q, with %d failures in outages", c, got.Verdict, got.InOutages)
		}
	}
}

func TestSlowerTakesThreeTimesAndHalfASecondTwice(t *testing.T) {
	for _, c := range []struct {
		story  string
		tenths []time.Duration
		want   bool
	}{
		{"PPPP", []time.Duration{1, 1, 30, 30}, true}, {"PPP", []time.Duration{0, 6, 6}, true},
		{"PPPPP", []time.Duration{40, 1, 1, 30, 30}, true},
		{"PPP", []time.Duration{1, 1, 30}, false}, {"PPP", []time.Duration{1, 5, 5}, false},
		{"PPP", []time.Duration{10, 29, 29}, false},
		{"PFP", []time.Duration{1, 30, 30}, false}, {"pPP", []time.Duration{1, 30, 30}, false},
	} {
		runs, entries := tell(c.story)
		durations := map[int]time.Duration{}
		for run, tenths := range c.tenths {
			runs[run].Timed, durations[run] = true, tenths*time.Second/10
		}
		if got := judgeLast(runs, entries, Facts{Durations: durations}); (got.Verdict == Slower) != c.want {
			t.Errorf("%+v: got %q", c, got.Verdict)
		}
	}
}
