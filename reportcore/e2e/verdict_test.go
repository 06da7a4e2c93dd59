//go:build e2e && unix

package e2e

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/fakeeditor"
)

var (
	verdictSeed = flag.Uint64("verdicts.seed", 101, "the seed of the verdict benchmark's first day")
	verdictDays = flag.Int("verdicts.days", 1, "how many days the verdict benchmark takes")
)

// The ways to follow a day.
const (
	byServer      = "a server watching"
	byCommandLine = "the command line after each run"
	byNothing     = "nothing until the end"
	byPlugin      = "nothing until the end, with the plugin"
)

// score adds up the days of one way. A test counts once a day.
type score struct {
	deterministic, flaky, likelyFlaky int // the last two at any time of the day
	random, found                     int // of those that failed three times or more, at the day's end
	victims, victimsAlone             int // order-dependent tests that are called flaky, and that have "passes alone" too
}

// sightings are the badges that one way has shown for each test, oldest first.
type sightings map[string][]string

func (s sightings) addRows(rows []view.Row) {
	badges := map[string]string{}
	for _, row := range rows {
		badges[row.Name] = row.Badge
	}
	s.add(badges)
}

func (s sightings) add(badges map[string]string) {
	for name, badge := range badges {
		s[name] = append(s[name], badge)
	}
}

// lenses waits until the editor shows the last report, and reads each test's first lens.
func (w *workday) lenses() map[string]string {
	tracked := fmt.Sprintf(" %d builds tracked", w.reported)
	must(w.T, w.editor.Await(patient(w.T), func(s fakeeditor.State) bool {
		return w.reported == 1 && s.Status.Summary.Total > 0 || strings.Count(s.Status.Tooltip, tracked) == 2
	}))
	w.awaitCode()
	titles := map[string]string{}
	for file, names := range w.places {
		lenses, err := w.editor.Lenses(patient(w.T), file)
		must(w.T, err)
		for line, name := range names {
			titles[name] = ""
			for _, lens := range lenses {
				if lens.Range.Start.Line+1 == line {
					titles[name] += lens.Command.Title + "\n"
				}
			}
		}
	}
	return titles
}

// awaitCode gives the server the moment that a person would, however busy the machine is:
// it has stored the last run with its code.
func (w *workday) awaitCode() {
	// No message says that the code has been stored, so this polls.
	for ctx := patient(w.T); ; time.Sleep(sessionGap / 3) {
		must(w.T, ctx.Err())
		w.kept.Rewind()
		contents, _ := w.kept.Read(runsInADay)
		isLast := func(h store.Header) bool { return h.Written.Time().After(w.lastStart) }
		if slices.ContainsFunc(contents.Headers, isLast) &&
			!slices.ContainsFunc(contents.Headers, func(h store.Header) bool { return !h.Code.Read }) {
			return
		}
	}
}

func (s *score) add(w *workday, way string, seen sightings) {
	for _, names := range w.places {
		for _, name := range names {
			all, last := strings.Join(seen[name], "\n"), ""
			if count := len(seen[name]); count > 0 {
				last = seen[name][count-1]
			}
			count := func(counter *int, when bool, fault string) {
				if when {
					if *counter++; fault != "" && way != byNothing {
						w.Logf("With %s, %s %s: %q", way, name, fault, last)
					}
				}
			}
			switch isFlaky := strings.Contains(last, "flaky"); {
			case strings.HasPrefix(name, "test_random"):
				count(&s.random, w.failures[name] >= 3, "")
				count(&s.found, w.failures[name] >= 3 && isFlaky, "")
				count(new(int), w.failures[name] >= 3 && !isFlaky, "was missed")
			case strings.HasPrefix(name, "test_victim"):
				count(&s.victims, isFlaky, "")
				count(&s.victimsAlone, isFlaky && strings.Contains(last, "passes alone"), "")
			default:
				s.deterministic++
				count(&s.likelyFlaky, strings.Contains(all, "likely flaky"), "was once called likely flaky")
				sure := strings.Count(all, "flaky") > strings.Count(all, "likely flaky")
				count(&s.flaky, sure, "was once called flaky")
			}
		}
	}
}

// TestVerdictBenchmark is described in docs/dev/verdicts.md.
func TestVerdictBenchmark(t *testing.T) {
	t.Parallel()
	scores := map[string]*score{byServer: {}, byCommandLine: {}, byNothing: {}, byPlugin: {}}
	var days sync.WaitGroup
	var scoring sync.Mutex
	slots := make(chan struct{}, daysAtOnce)
	for day := range uint64(*verdictDays) {
		slots <- struct{}{}
		days.Go(func() {
			defer func() { <-slots }()
			t.Run(fmt.Sprint("seed ", *verdictSeed+day), func(t *testing.T) {
				w, seen := followDay(t, *verdictSeed+day)
				witnessed, atTheEnd := witnessDay(t, *verdictSeed+day)
				scoring.Lock()
				defer scoring.Unlock()
				for way, badges := range seen {
					scores[way].add(w, way, badges)
				}
				scores[byPlugin].add(witnessed, byPlugin, atTheEnd)
				if *verdictDays == 1 {
					t.Log(strings.Join(w.steps, "\n"))
				}
			})
		})
	}
	days.Wait()
	for _, way := range []string{byServer, byCommandLine, byNothing, byPlugin} {
		s := scores[way]
		t.Logf("%s: %+v", way, *s)
		if s.flaky > 0 || way == byPlugin && s.likelyFlaky > 0 {
			t.Errorf("With %s, %d deterministic tests were called flaky.", way, s.flaky+s.likelyFlaky)
		}
		if way != byNothing && (s.likelyFlaky*100 > s.deterministic || s.found*100 < s.random*95 || s.random == 0) {
			t.Errorf("With %s, over 1%% were likely flaky, or under 95%% were found.", way)
		}
	}
}

func followDay(t *testing.T, seed uint64) (*workday, map[string]sightings) {
	w, seen := newWorkday(t, seed), map[string]sightings{byServer: {}, byCommandLine: {}, byNothing: {}}
	w.openEditor()
	commandLine := fakeeditor.PrivateEnv(t.TempDir())
	for range runsInADay {
		w.work()
		w.run()
		seen[byCommandLine].addRows(status(t, w.dir, commandLine...))
		seen[byServer].add(w.lenses())
	}
	shutDown(t, w.editor)
	seen[byNothing].addRows(status(t, w.dir, fakeeditor.PrivateEnv(t.TempDir())...))
	return w, seen
}

// witnessDay takes the same day with the plugin, and with no editor, report or command until its end.
func witnessDay(t *testing.T, seed uint64) (*workday, sightings) {
	w, seen := newWorkday(t, seed), sightings{}
	w.witnessHome = t.TempDir()
	for range runsInADay {
		w.work()
		before := len(notesIn(t, w.witnessHome))
		w.run()
		awaitNote(t, w.witnessHome, before)
	}
	seen.addRows(status(t, w.dir, fakeeditor.PrivateEnv(w.witnessHome)...))
	return w, seen
}
