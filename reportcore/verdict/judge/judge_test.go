package judge

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"pgregory.net/rapid"

	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
)

// R is a pass on a retry, and G a failure after retries.
var outcomes = map[rune]result.Outcome{
	'P': result.Outcome(result.Passed), 'X': result.Outcome(result.XFailed), 'S': result.Outcome(result.Skipped),
	'F': result.Outcome(result.Failed), 'E': result.Outcome(result.Error),
	'R': result.Outcome(result.Passed) | result.Retried, 'G': result.Outcome(result.Failed) | result.Retried,
}

// tell lays out a story of one test. A capital is a run of one series, and a small letter one of
// another. A digit names the code from there on; it is 1 at first, and 0 when it is unknown.
func tell(story string) (runs timeline.Runs, entries timeline.History) {
	version := code.Version(1)
	for _, letter := range story {
		if unicode.IsDigit(letter) {
			version = code.Version(letter - '0')
			continue
		}
		run := timeline.Run{Order: result.Instant(len(runs)), SeriesName: "big",
			Code: code.Mark{Read: true, Version: version}}
		if unicode.IsLower(letter) {
			run.Series, run.SeriesName = 1, "small"
		}
		entries, runs = append(entries, timeline.NewEntry(len(runs), outcomes[unicode.ToUpper(letter)])),
			append(runs, run)
	}
	return runs, entries
}

func verdictOf(story string, flakyFlips int) string {
	runs, entries := tell(story)
	reading := Read(runs, entries, entries[len(entries)-1], &Facts{FlakyFlips: flakyFlips})
	return strings.TrimSpace(string(reading.Verdict) + " " + string(reading.Evidence))
}

func fails(story string) bool {
	runs, entries := tell(story)
	return slices.ContainsFunc(Standing(runs, entries), timeline.Entry.Failing)
}

func TestWhichFailuresStand(t *testing.T) {
	for want, stories := range map[bool]string{
		true:  "F PF Fp pF F0p 0F2p F2s Fp2p pF2p3p Fp2F3p fP2F3p F2p1p3F4p F2f",
		false: "P FP F2P 0FP F2p F2p3p Ff2p Fp2P F2p1p",
	} {
		for story := range strings.FieldsSeq(stories) {
			if fails(story) != want {
				t.Errorf("%s: a failure stands is %v", story, !want)
			}
		}
	}
}

func TestAnEditBetweenRunsOfUnknownCodeIsAChange(t *testing.T) {
	for lastEdit, want := range map[result.Instant]int{5: 2, 15: 1} {
		runs, entries := tell("0Fp")
		runs[0].End, runs[1].Code.LastEdit = 10, lastEdit
		if got := len(Standing(runs, entries)); got != want {
			t.Errorf("with an edit at %d, %d results stand", lastEdit, got)
		}
	}
}

func TestANewTestIsBrokenOnlyAfterADay(t *testing.T) {
	for age, want := range map[time.Duration]Verdict{time.Hour: NoVerdict, 25 * time.Hour: Broken} {
		runs, entries := tell("P2FF")
		entries = entries[1:] // The first run did not have it.
		runs[2].Start = runs[1].Start.Add(age)
		if got := Read(runs, entries, entries[1], &Facts{FlakyFlips: 2}).Verdict; got != want {
			t.Errorf("after %v it is %q", age, got)
		}
	}
}

func TestVerdicts(t *testing.T) {
	for want, stories := range map[string]string{
		"":                  "F P G PP SF FS PFS FPP PX pF Fp pFpF pF2pF F2F Ff",
		"broken":            "FF FE FSF GG F2FF FFf",
		"flaky retry":       "R RP RF",
		"flaky same-code":   "PFP FPF PSFSP P2P1F2F PF2PF",
		"flaky pattern":     "0PFP PF0P pf0PFP 0PFP1pf",
		"regressed":         "PF PFF XE PSF PG P2F3P4F p2F P2F1P2F",
		"fixed":             "0FP F2P P2F3P PF2P P2F1P f2P",
		"passed on a rerun": "FP FFP FSP P2FP",
	} {
		for story := range strings.FieldsSeq(stories) {
			if got := verdictOf(story, 2); got != want {
				t.Errorf("%s is %q, want %q", story, got, want)
			}
		}
	}
}

// naiveVerdict reads the story of one series on known code as text.
func naiveVerdict(story string, flakyFlips int) string {
	runs, version, lastFailure, byVersion := "", '1', '0', map[rune]string{}
	for _, letter := range strings.NewReplacer("X", "P", "R", "P", "E", "F", "G", "F").Replace(story) {
		if unicode.IsDigit(letter) {
			version = letter
			continue
		}
		if runs += string(letter); letter != 'S' {
			byVersion[version] += string(letter)
		}
		if letter == 'F' {
			lastFailure = version
		}
	}
	flips, firstVersion := 0, []rune("1" + story)[strings.IndexFunc(story, unicode.IsLetter)]
	for _, letters := range byVersion {
		flips += strings.Count(letters, "PF") + strings.Count(letters, "FP")
	}
	switch {
	case strings.Count(runs, "F") >= 2 && !strings.Contains(runs, "P") && (version == firstVersion || len(runs) > 2):
		return "broken"
	case strings.Contains(story, "R"):
		return "flaky retry"
	case flips >= flakyFlips:
		return "flaky same-code"
	case regexp.MustCompile(`P.*F$`).MatchString(runs):
		return "regressed"
	case regexp.MustCompile(`FS*P$`).MatchString(runs) && lastFailure == version:
		return "passed on a rerun"
	case regexp.MustCompile(`FS*P$`).MatchString(runs):
		return "fixed"
	}
	return ""
}

func TestVerdictsAgreeWithANaiveModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		story, flips := rapid.StringMatching(`[PXFESG1-3]{0,12}R?[PF1-3]{0,3}[PFS]`).Draw(t, "story"),
			rapid.IntRange(1, 5).Draw(t, "flips")
		if got, want := verdictOf(story, flips), naiveVerdict(story, flips); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestAnotherSeriesEndsNoFailureWithoutAChange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		story := rapid.StringMatching(`[PFpf0-3]{0,10}F[pfs0]{0,5}`).Draw(t, "story")
		if !fails(story) {
			t.Fatal("the failure is lost")
		}
	})
}

func TestTheWindowIsOfEachSeries(t *testing.T) {
	for story, want := range map[string]string{"FPP": "PP", "fFPPP": "FPP", "Ff": "FF"} {
		runs, entries := tell(story)
		if got := runs.Window(entries, 2).Letters(9); got != want {
			t.Errorf("%s keeps %s, want %s", story, got, want)
		}
	}
}
