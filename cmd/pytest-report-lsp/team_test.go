package main

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/gate"
	"pytest-report-lsp/reportcore/system/disk"
)

var (
	teamSeed   = flag.Uint64("team-seed", 1, "the seed of the model of a team")
	keptBuilds = flag.Int("team-builds", 100, "how many builds the team keeps, which is as the recipes do")
)

var (
	runners    = []string{"pytest", "go", "vitest", "maven"}
	causes     = []string{"refused", "timeout", "file", "gone", "crash", "first", "second"}
	longNumber = regexp.MustCompile(`\b\d{4,5}\b`)
	testLine   = regexp.MustCompile(`(test_cart\.py|cart_test\.go|cart\.test\.js|CartTest\.java):\d+`)
)

// codebase is one version of a team's tests. A test's name starts with a number that gives its runner and its file.
type codebase struct {
	tests  []string
	shards int
	shifts [6]int            // how far edits have moved the lines of each file
	bugs   map[string]string // the cause that breaks a test, also as "py311 test_1"
}

func (c codebase) clone() codebase {
	c.tests, c.bugs = slices.Clone(c.tests), maps.Clone(c.bugs)
	return c
}

// team merges changes and runs builds at random.
type team struct {
	*site
	*rand.Rand
	messages map[string]string
	flaky    map[string]string // the cause of each
	outage   int               // how many more runs it lasts
	seen     map[[2]string]bool
	added    int
}

func (m *team) chance(percent float64) bool { return 100*m.Float64() < percent }

func (m *team) anyOf(list []string) string { return list[m.IntN(len(list))] }

// message is a real runner's, with other ids and with the lines of the test's file where they now are.
func (m *team) message(c codebase, test, cause string) string {
	var n int
	_, _ = fmt.Sscanf(test, "test_%d", &n)
	text := m.messages[fmt.Sprintf("%s-%s-%d", runners[n%len(runners)], cause, 1+m.IntN(2))]
	if text == "" {
		m.Fatalf("there is no message for %s of %s", cause, test)
	}
	text = longNumber.ReplaceAllLiteralString(text, strconv.Itoa(1000+m.IntN(60000)))
	return testLine.ReplaceAllStringFunc(text, func(place string) string {
		file, line, _ := strings.Cut(place, ":")
		at, _ := strconv.Atoi(line)
		return fmt.Sprint(file, ":", at+c.shifts[n%len(c.shifts)])
	})
}

// test runs a codebase into a folder. Only main's failures are noted as seen.
func (m *team) test(folder string, c codebase) {
	if m.outage = max(0, m.outage-1); m.chance(0.5) {
		m.outage = 3 + m.IntN(6)
	}
	f := faults{}
	for _, environment := range m.environments {
		for i, test := range c.tests {
			cause := c.bugs[test] + c.bugs[environment+" "+test]
			if cause == "" && m.outage > 0 && i < 44 && i%len(runners) == 0 {
				cause = "refused"
			} else if cause == "" && m.chance(10) {
				cause = m.flaky[test]
			}
			if cause != "" {
				f[environment+" "+test] = m.message(c, test, cause)
				m.seen[[2]string{test, cause}] = m.seen[[2]string{test, cause}] || folder != "results"
			}
		}
	}
	m.tests, m.shards = c.tests, c.shards
	m.run(folder, f)
}

// innocent is a change that breaks nothing.
func (m *team) innocent(c codebase) codebase {
	c = c.clone()
	at := 44 + m.IntN(len(c.tests)-44)
	m.added++
	switch n := m.IntN(100); {
	case n < 10 && len(c.tests) > 50:
		c.tests = slices.Delete(c.tests, at, at+1)
	case n < 20:
		c.tests[at] = fmt.Sprint("test_", 100+m.added)
	case n < 30:
		c.tests = append(c.tests, fmt.Sprint("test_", 100+m.added))
	case n < 34:
		c.shards = 1 + m.IntN(3)
	default:
		c.shifts[m.IntN(len(c.shifts))] += 1 + m.IntN(5)
	}
	return c
}

// breaking gives a test a cause that it never had on main. It prefers the tests that have an excuse for another.
func (m *team) breaking(c codebase) codebase {
	c = m.innocent(c)
	troubled := slices.Concat(slices.Sorted(maps.Keys(m.flaky)), slices.Sorted(maps.Keys(c.bugs)), c.tests[:1])
	for {
		test, cause := m.anyOf(c.tests), m.anyOf(causes)
		if m.chance(70) {
			test = m.anyOf(troubled)
		}
		if !m.seen[[2]string{test, cause}] && m.flaky[test] != cause && slices.Contains(c.tests, test) {
			delete(c.bugs, test)
			c.bugs[m.anyOf([]string{"", "py311 ", "py312 "})+test] = cause
			return c
		}
	}
}

// build runs main as CI does, with its mishaps.
func (m *team) build(number int, versions map[int]codebase) {
	folder := func(n int) string { return fmt.Sprintf("builds/%d-abc%04d", n, n) }
	m.remove(folder(number - *keptBuilds))
	if old := number - 1 - m.IntN(10); old > 0 && m.chance(5) {
		m.test(folder(old), versions[old])
	}
	m.test(folder(number), versions[number])
	switch job := fmt.Sprintf("%s/junit-%s-shard-1", folder(number), m.anyOf(m.environments)); {
	case m.chance(3):
		m.remove(folder(number))
		m.write(folder(number)+"/log", "cancelled")
	case m.chance(3):
		m.remove(job)
	case m.chance(1):
		m.write(job+"/junit.xml", "<testsuite><testc")
	case m.chance(5):
		m.test(folder(number), versions[number])
	}
}

// passes says whether the gate lets a change in. rules are read once for each build of main.
func (m *team) passes(c codebase, rules *gate.Gate) bool {
	m.test("results", c)
	folder := disk.Real(m.folder)
	in := input{folder: folder, named: []string{folder + "/results"}}
	config := in.config()
	config.Unkept = true
	run, err := reportcore.Open(config).Load(m.Context(), nil)
	m.must(err)
	if !rules.AllowFlaky {
		*rules, err = (&gateFlags{baseline: []string{folder + "/builds"}, allowFlaky: true}).rules(m.Context(), in, run)
		m.must(err)
	}
	outcome := rules.Apply(run).Summary.Outcome
	return outcome == snapshot.Passed || outcome == snapshot.Partial
}

func TestATeamsChanges(t *testing.T) {
	t.Parallel()
	const builds, changes, warmUp = 200, 500, 40
	archive, err := txtar.ParseFile("../../testdata/causes.txtar")
	m := &team{
		site: newSite(t), Rand: rand.New(rand.NewPCG(*teamSeed, 0)),
		messages: map[string]string{}, seen: map[[2]string]bool{},
		flaky: map[string]string{
			"test_1": "timeout", "test_2": "refused", "test_3": "second", "test_4": "first", "test_6": "second",
		},
	}
	m.must(err)
	for _, file := range archive.Files {
		m.messages[file.Name] = string(file.Data)
	}
	main := codebase{shards: 2, bugs: map[string]string{}}
	for i := range 60 {
		main.tests = append(main.tests, fmt.Sprint("test_", i))
	}
	versions, fixAt, tried, passed := map[int]codebase{}, map[string]int{}, map[string]int{}, map[string]int{}
	for number := 1; number <= builds; number++ {
		main = m.innocent(main)
		maps.DeleteFunc(main.bugs, func(test, _ string) bool { return fixAt[test] <= number })
		if test := m.anyOf(main.tests); m.chance(8) {
			main.bugs[test], fixAt[test] = m.anyOf(causes), number+1+m.IntN(5)
		}
		versions[number] = main
		m.build(number, versions)
		var rules gate.Gate
		for range number*changes/builds - (number-1)*changes/builds {
			kind, change := "innocent", m.innocent(main)
			if m.chance(25) {
				kind, change = "new cause", m.breaking(main)
			} else if test := m.anyOf(slices.Sorted(maps.Keys(m.flaky))); m.chance(8) {
				kind, change.bugs[test] = "flaky cause", m.flaky[test]
			}
			if kind != "new cause" && number <= warmUp {
				kind = "early " + kind
			}
			if tried[kind]++; m.passes(change, &rules) {
				passed[kind]++
			}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(tried)) {
		t.Logf("%s: %d of %d changes passed", kind, passed[kind], tried[kind])
	}
	if blocked := tried["innocent"] - passed["innocent"]; passed["new cause"] > 0 || 100*blocked > 2*tried["innocent"] {
		t.Error("a new cause passed, or over 2% of the innocent changes were blocked")
	}
}
