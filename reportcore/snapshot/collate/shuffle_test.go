package collate_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var days = flag.Int("days", 25, "how many random days to try")

// Three tests of one name run in any subset, perhaps shuffled, perhaps with no cache, and are looked at only sometimes.
func TestRandomRunsOfASharedName(t *testing.T) {
	for seed := range uint64(*days) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			shuffled, cached, oneMessage := seed&1 == 0, seed&6 != 0, seed&8 == 0
			watched := seed%3 == 0
			p := newProject(t, "t.py", "class Test0:\n def test_x(s): pass\nclass Test1:\n def test_x(s): pass\nclass Test2:\n def test_x(s): pass\n")
			var stories [3]string
			failed := map[string]bool{}
			for range 12 {
				order := []int{0, 1, 2}
				if shuffled {
					order = random.Perm(3)
				}
				var records []string
				subset := min(1+random.IntN(8), 7)
				for _, i := range order {
					if subset>>i&1 == 0 {
						continue
					}
					id, record := fmt.Sprintf("t.py::Test%d::test_x", i), passX
					// The first always fails, once it has begun to.
					if delete(failed, id); random.IntN(3) == 0 || i == 0 && strings.Contains(stories[0], "F") {
						failed[id], record = true, failX+map[bool]string{false: fmt.Sprint(i)}[oneMessage]
					}
					records, stories[i] = append(records, record), stories[i]+record[:1]
				}
				if cached {
					p.lastFailed(slices.Sorted(maps.Keys(failed))...)
				}
				p.plugin(".", records...)
				if t.Log(order, subset, records); random.IntN(3) > 0 || watched {
					// This file has no other test whose place would give a shuffle away.
					checkClasses(t, p, stories, cached && watched || !shuffled)
				}
			}
		})
	}
}

func checkClasses(t *testing.T, p *project, stories [3]string, knowable bool) {
	shown := p.load()
	var marked [3]bool
	for _, test := range shown.Notable {
		row, placement := shown.Row(test), shown.Place(test)
		t.Log("  ", row.Line, row.Placement, row.Status, row.Carried, row.Verdict, test.History.Letters(20))
		for _, line := range append(row.Candidates, row.Line) {
			marked[line/2-1] = marked[line/2-1] || test.Status.Failing()
		}
		story := stories[row.Line/2-1]
		if row.Placement == "exact" && !row.Carried && test.Status.Failing() != strings.HasSuffix(story, "F") {
			t.Fatalf("line %d is wrong: %v", row.Line, stories)
		}
		if knowable && len(placement.Sites) == 1 && row.Verdict == "flaky" && strings.Count(story, "PF")+strings.Count(story, "FP") < 2 {
			t.Fatalf("line %d is not flaky: %v", row.Line, stories)
		}
	}
	for i, story := range stories {
		if strings.HasSuffix(story, "F") && !marked[i] {
			t.Fatalf("Test%d has vanished: %v", i, stories)
		}
	}
}
