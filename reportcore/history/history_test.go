package history

import (
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pytest-report-lsp/reportcore/result"
)

// TestMain makes the properties repeatable. Pass -rapid.seed=0 to explore.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

// runOf has one test for each letter, and none for a dash. Its messages name the run.
func runOf(n int, outcomes string) *result.Run {
	run := &result.Run{Naming: result.PytestPath, Start: time.Unix(int64(1000+n), 0)}
	for i, letter := range outcomes {
		if letter != '-' {
			run.Cases = append(run.Cases, result.Case{Suite: "t.py", Name: strconv.Itoa(i), Status: letters[letter].Status(), Message: fmt.Sprint("@", n)})
		}
	}
	return run
}

// stories gives each test's outcomes, and the message of its last if that is a failure.
func stories(h *History, window int) map[string]string {
	table, all := h.Table(window), map[string]string{}
	for id := range ID(h.Len()) {
		if trail := table.Trail(id); len(trail) > 0 {
			all[h.Key(id).Name] = trail.Letters(window) + table.Builds[trail[len(trail)-1].Build].Failures[id].Message
		}
	}
	return all
}

func stored(t interface{ Fatal(...any) }, h *History) *History {
	var document Document
	data, err := json.Marshal(h.Clone().Document())
	if err == nil {
		err = json.Unmarshal(data, &document)
	}
	if err == nil {
		h, err = document.History()
	}
	if err != nil {
		t.Fatal(err)
	}
	return h
}

// Whichever processes see the runs, and whenever they prune and share them,
// each test ends with its own last outcomes.
func TestProcessesTogetherKeepEachTestsLastOutcomes(t *testing.T) {
	shapes := []*rapid.Generator[string]{rapid.StringMatching(`[PF]-----`), rapid.StringMatching(`[PFS][PF-]{5}`)}
	rapid.Check(t, func(t *rapid.T) {
		processes := []*History{New(), New(), New()}
		outcomes, messages := map[string]string{}, map[string]string{}
		for n := range rapid.IntRange(1, 130).Draw(t, "runs") {
			run := runOf(n, shapes[rapid.IntRange(0, 4).Draw(t, "shape")/4].Draw(t, "run"))
			for _, c := range run.Cases {
				outcomes[c.Name] += string(OutcomeOf(&c).Letter())
				messages[c.Name] = map[bool]string{true: c.Message}[c.Status.Failing()]
			}
			who := rapid.IntRange(1, 7).Draw(t, "who")
			for i, h := range processes {
				if who>>i&1 == 0 {
					continue
				}
				if h.SetCurrent(run, File{Size: 1}, false); n%7 == i {
					h.Merge(stored(t, processes[(i+1)%3]))
				}
				h.Prune(minKept)
				for j, id := range h.CurrentTests() {
					if h.Key(id).Name != run.Cases[j].Name {
						t.Fatalf("case %d of run %d is %v", j, n, h.Key(id))
					}
				}
			}
		}
		all := New()
		for _, h := range rapid.Permutation(append(processes, processes[0])).Draw(t, "order") {
			all.Merge(stored(t, h))
			all.Prune(minKept)
		}
		for name, story := range outcomes {
			outcomes[name] = story[max(0, len(story)-minKept):] + messages[name]
		}
		if diff := cmp.Diff(outcomes, stories(all, 1000)); diff != "" {
			t.Fatal(diff)
		}
	})
}

func undated(outcomes string) *result.Run {
	run := runOf(0, outcomes)
	run.Start = time.Time{}
	return run
}

func TestAnUndatedRunThatReturnsSurvivesAMerge(t *testing.T) {
	early, late := New(), New()
	for n, outcome := range []string{"P", "P", "F", "P"} {
		early.SetCurrent(undated(outcome), File{Modified: time.Unix(int64(n+1), 0)}, false)
	}
	late.SetCurrent(undated("P"), File{Modified: time.Unix(4, 0)}, false)
	late.Merge(stored(t, early))
	if got := stories(late, 9)["0"]; got != "PFP" {
		t.Error(got)
	}
}

func TestTheCurrentRunLeadsWhateverItsClock(t *testing.T) {
	h := New()
	h.SetCurrent(runOf(5, "P"), File{}, false)
	h.SetCurrent(runOf(1, "F"), File{}, false)
	if got := stories(h, 9)["0"]; got != "PF@1" {
		t.Error(got)
	}
}

func TestASaveMarksTheBuildAfterIt(t *testing.T) {
	h := New()
	for n := range 4 {
		h.SetCurrent(runOf(10*n, "P"), File{}, false)
	}
	h.NoteEdits([]Instant{At(time.Unix(1, 0)), At(time.Unix(1012, 0)), At(time.Unix(1013, 0)), At(time.Unix(2000, 0))})
	var edits []int
	for _, moment := range h.Table(9).Timeline {
		edits = append(edits, moment.Edits)
	}
	if diff := cmp.Diff([]int{0, 0, 1, 1}, edits); diff != "" {
		t.Error(diff)
	}
}

func TestHistoryIsBounded(t *testing.T) {
	h, long := New(), "head"+strings.Repeat("é", maxMessage)+"tail"
	for n := range minKept + maxExtraBuilds + 100 {
		run := runOf(n, "F")
		c := &run.Cases[0]
		c.Name, c.Message, c.Extra = fmt.Sprintf("test_random[%d]", n), long, &result.Extra{Headline: long}
		h.SetCurrent(run, File{}, false)
	}
	h.Prune(minKept)
	size := 0
	for _, build := range h.Builds {
		for _, failure := range build.Failures {
			if size += len(failure.Message) + len(failure.Extra.Headline); !strings.HasPrefix(failure.Message, "head") || !strings.HasSuffix(failure.Message, "tail") {
				t.Fatalf("%.40q has lost an end", failure.Message)
			}
		}
	}
	if len(h.Builds) != minKept+maxExtraBuilds || size > maxMessages+len(h.Builds)*(maxShortMessage+maxHeadline) {
		t.Errorf("%d builds, %d bytes of messages", len(h.Builds), size)
	}
}
