package history

import (
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pytest-report-lsp/reportcore/result"
)

// In a story, R is a pass on a retry, G a failure after retries, and | an edit.
var letters = map[rune]Outcome{
	'P': Outcome(result.Passed), 'X': Outcome(result.XFailed), 'F': Outcome(result.Failed), 'E': Outcome(result.Error),
	'S': Outcome(result.Skipped), 'R': Outcome(result.Passed) | retried, 'G': Outcome(result.Failed) | retried,
}

func judge(story string, flakyFlips int) Verdict {
	var trail Trail
	var timeline Timeline
	for i, letter := range story {
		if letter != '|' {
			trail = append(trail, Entry{uint16(len(timeline)), letters[letter]})
			timeline = append(timeline, Moment{Edits: strings.Count(story[:i], "|")})
		}
	}
	return Judge(trail, timeline, flakyFlips).Verdict
}

func TestVerdicts(t *testing.T) {
	for want, stories := range map[Verdict]string{
		NoVerdict: "F P G PP SF FS PFS FPP FPS PX",
		Broken:    "FF FE FSF GG F|F",
		Flaky:     "PFP FPF R RP PSFSP P|FP|F P|F|P|F|P",
		Regressed: "PF PFF XE PSF PG P|F|P|F",
		Fixed:     "FP FFP FSP P|F|P PF|P",
	} {
		for story := range strings.FieldsSeq(stories) {
			if got := judge(story, 2); got != want {
				t.Errorf("%s is %q, want %q", story, got, want)
			}
		}
	}
}

func naiveVerdict(story string, flakyFlips int) Verdict {
	plain := strings.NewReplacer("X", "P", "R", "P", "E", "F", "G", "F").Replace(story)
	flips := 0.0
	for i := range plain {
		if flip := regexp.MustCompile(`^(P[S|]*F|F[S|]*P)`).FindString(plain[i:]); strings.Contains(flip, "|") {
			flips += 0.5
		} else if flip != "" {
			flips++
		}
	}
	switch runs := strings.ReplaceAll(plain, "|", ""); {
	case strings.Count(runs, "F") >= 2 && !strings.Contains(runs, "P"):
		return Broken
	case flips >= float64(flakyFlips) || strings.Contains(story, "R"):
		return Flaky
	case regexp.MustCompile(`P.*F$`).MatchString(runs):
		return Regressed
	case regexp.MustCompile(`FS*P$`).MatchString(runs):
		return Fixed
	}
	return NoVerdict
}

func TestVerdictsAgreeWithANaiveModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		story, flips := rapid.StringMatching(`[PPXFFESG|]{0,12}R?[PF|]{0,3}`).Draw(t, "story"), rapid.IntRange(1, 5).Draw(t, "flips")
		if got, want := judge(story, flips), naiveVerdict(story, flips); got != want {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}
