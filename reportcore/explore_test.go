package reportcore

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock/clocktest"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// explorable is a workspace with one root outside it.
type explorable struct {
	*testing.T
	folder, root, config string
}

func newExplorable(t *testing.T, settings string) *explorable {
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	e := &explorable{T: t, folder: disk.Real(t.TempDir()), root: disk.Real(t.TempDir())}
	e.config = filepath.Join(os.Getenv("XDG_CONFIG_HOME"), Name, "config.toml")
	e.configure(settings)
	return e
}

func (e *explorable) configure(settings string) {
	writeFile(e, e.config, fmt.Sprintf("test_roots = [{path = %q}]\n%s", e.root, settings))
}

func (e *explorable) write(name, text string) { writeFile(e, filepath.Join(e.root, name), text) }

func writeFile(t interface{ Fatal(...any) }, path, text string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// load is a new process, which explores the roots of a category. With none in it, the last exploration is shown.
func (e *explorable) load(category string) snapshot.Root {
	e.Helper()
	w := Open(Config{Folders: []string{e.folder}})
	err := w.Explore(e.Context(), Exploring{Category: category}, func(string, int, int) {})
	loaded := mustLoad(e.T, w)
	if err = errors.Join(err, w.Close()); err != nil {
		e.Fatal(err)
	}
	return loaded.Roots[0]
}

func (e *explorable) explore() snapshot.Root { return e.load("") }
func (e *explorable) restart() snapshot.Root { return e.load("none") }

// junitOf takes words such as "a b! c?": a pass, a failure and a skip.
func junitOf(words string) string {
	text := "<testsuite>"
	for word := range strings.FieldsSeq(words) {
		inside := map[byte]string{'!': `<failure message="boom"/>`, '?': "<skipped/>"}[word[len(word)-1]]
		text += fmt.Sprintf(`<testcase name=%q>%s</testcase>`, strings.TrimRight(word, "!?"), inside)
	}
	return text + "</testsuite>"
}

func TestABrokenReportIsNamedAndHidesNoOther(t *testing.T) {
	e := newExplorable(t, "")
	e.write("a.xml", "<testsuite><testcase/>")
	e.write("b.xml", junitOf("a"))
	e.write("web/output.json", `{"name": "no report"}`)
	for _, root := range []snapshot.Root{e.explore(), e.restart()} {
		if s := root.Explored; len(s.Reports) != 2 || !strings.Contains(s.Reports[0].Problem, "cut short") || s.Summary.Passed != 1 {
			t.Errorf("got %+v", s)
		}
	}
}

func TestAClaimedFileOfAnotherKindIsAProblem(t *testing.T) {
	e := newExplorable(t, `test_suites = [{name = ".*"}]`)
	e.write("a.xml", "<project/>")
	if root := e.explore(); !strings.Contains(fmt.Sprint(root.Problems()), "<project>") {
		t.Errorf("got %q", root.Problems())
	}
}

func TestACancelledExplorationLeavesTheLast(t *testing.T) {
	e := newExplorable(t, "")
	e.write("a.xml", junitOf("a"))
	e.explore()
	e.write("b.xml", junitOf("b"))
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var calls []string
	w := Open(Config{Folders: []string{e.folder}})
	err := w.Explore(ctx, Exploring{}, func(_ string, done, total int) {
		if calls = append(calls, fmt.Sprint(done, "/", total)); done == total {
			cancel()
		}
	})
	total := mustLoad(t, w).Roots[0].Explored.Summary.Total
	if !errors.Is(err, context.Canceled) || fmt.Sprint(calls) != "[1/2 2/2]" || total != 1 || w.Close() != nil {
		t.Errorf("%v after %q, with %d tests", err, calls, total)
	}
}

func TestChangesAreAgainstThePreviousDifferentRunAndSurviveARestart(t *testing.T) {
	e := newExplorable(t, "")
	second := junitOf("a! b c! d! e f!")
	marks := []judge.Change{judge.NewError, judge.NoLongerFailing, 0, 0, judge.NewTest, judge.NewTest | judge.NewError}
	for step, run := range []struct {
		text string
		want []judge.Change
	}{
		{junitOf("a b! c! d!"), []judge.Change{0, 0, 0, 0}},
		{second, marks},
		{second, marks},
		{"<testsuite>", nil},
		{junitOf("a! b c d! e f!"), []judge.Change{0, 0, judge.NoLongerFailing, 0, 0, 0}},
	} {
		clocktest.AwaitFileClock()
		e.write("a.xml", run.text)
		for _, root := range []snapshot.Root{e.explore(), e.restart()} {
			var got []judge.Change
			for _, test := range root.Explored.Tests {
				got = append(got, test.Change())
			}
			if !slices.Equal(got, run.want) {
				t.Errorf("step %d: got %v, want %v", step, got, run.want)
			}
		}
	}
}

func TestAnExplorationOutlivesItsFilesButNotItsMapping(t *testing.T) {
	e := newExplorable(t, "")
	long := "head" + strings.Repeat("é", 50_000) + "tail"
	e.write("out/a.xml", `<testsuite timestamp="2026-01-02T03:04:05Z"><testcase name="t" time="1.5"><error>`+long+`</error></testcase></testsuite>`)
	explored := e.explore()
	if err := os.RemoveAll(e.root); err != nil {
		t.Fatal(err)
	}
	root := e.restart()
	test := root.Explored.Tests[0]
	if !root.ExploredAt.Equal(explored.ExploredAt) || root.Files[0].Label != "out/a.xml" || test.Duration != 1500*time.Millisecond ||
		test.When().UTC().Year() != 2026 || len(test.Report.Runs) != 1 {
		t.Errorf("got %+v", test)
	}
	if len(test.Message) > 16<<10 || !strings.HasPrefix(test.Message, "head") || !strings.HasSuffix(test.Message, "tail") {
		t.Errorf("kept %d bytes", len(test.Message))
	}
	if e.configure(`test_suites = [{name = ".*"}]`); e.restart().Explored != nil {
		t.Error("it is shown under another mapping")
	}
}

func TestADamagedCopyIsNoExploration(t *testing.T) {
	e := newExplorable(t, "")
	e.write("a.xml", junitOf("a"))
	e.explore()
	kept := Open(Config{}).storeOf(e.root)
	good := string(kept.Kept(copyName))
	for _, text := range []string{good[:len(good)/2], strings.Replace(good, `"status":1`, `"status":99`, 1), `{"reports": "other"}`} {
		if kept.Keep(copyName, []byte(text)); kept.Flush(time.Minute) != nil || e.restart().Explored != nil {
			t.Errorf("decoded %s", text)
		}
	}
}

func BenchmarkExplore2000(b *testing.B) {
	b.Setenv("XDG_STATE_HOME", b.TempDir())
	folder, root, words := b.TempDir(), b.TempDir(), ""
	for i := range 50 {
		words += fmt.Sprintf("test_case_%d ", i)
	}
	for i := range 2000 {
		writeFile(b, fmt.Sprintf("%s/module%d/unit/result.xml", root, i), junitOf(words+"last!"))
	}
	overrides := settings.Overrides{Editor: fmt.Appendf(nil, `{"test_roots": [{"path": %q}]}`, root)}
	for b.Loop() {
		w := Open(Config{Folders: []string{folder}, Overrides: overrides})
		if err := errors.Join(w.Explore(b.Context(), Exploring{Root: root}, func(string, int, int) {}), w.Close()); err != nil {
			b.Fatal(err)
		}
	}
}
