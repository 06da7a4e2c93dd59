package reportcore

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/clock/clocktest"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/page"
)

// witnessed is a project whose runs are seen to start, as the plugin has them.
type witnessed struct {
	*testing.T
	folder, site string
	runs         int
}

func newWitnessed(t *testing.T) *witnessed {
	w, _ := openIn(t)
	p := &witnessed{T: t, folder: w.config.Folders[0], site: t.TempDir()}
	p.edit("test_a.py", "def test_a(): pass\ndef test_b(): pass\n")
	p.install("1.0")
	return p
}

func (p *witnessed) edit(name, text string) {
	clocktest.AwaitFileClock()
	writeFile(p, filepath.Join(p.folder, name), text)
	clocktest.AwaitFileClock()
}

func (p *witnessed) install(version string) {
	_ = os.RemoveAll(p.site)
	writeFile(p, filepath.Join(p.site, "markupsafe-"+version+".dist-info", "METADATA"), "")
}

func (p *witnessed) with(work func(*Workspace) error) {
	p.Helper()
	w := Open(Config{Folders: []string{p.folder}})
	if err := errors.Join(work(w), w.Close()); err != nil {
		p.Fatal(err)
	}
}

// run takes words such as "a:failed b:passed". "-k" makes it a subset, NAME=value sets a variable,
// and any other option names its series.
func (p *witnessed) run(words string) {
	p.Helper()
	p.runs++
	start := clock.Now()
	note := &witness.Note{
		ID: fmt.Sprintf("%d-%08x", result.At(start), p.runs), Start: result.At(start), SiteFolders: []string{p.site},
		Interpreter: "venv", Command: witness.Command{Program: "pytest", Args: []string{"--password=hunter2"}},
	}
	results, environment := "", []string{fmt.Sprint("WINDOWID=", p.runs)}
	for word := range strings.FieldsSeq(words) {
		if strings.Contains(word, "=") {
			environment = append(environment, word)
		} else if name, outcome, isResult := strings.Cut(word, ":"); isResult {
			const line = `{"$report_type":"TestReport","nodeid":"test_a.py::test_%s","when":"call","outcome":%q,"longrepr":"E   no %[1]s"}`
			results += fmt.Sprintf(line+"\n", name, outcome)
		} else if word != "-k" {
			note.Options = witness.Options{Key: word, Label: word}
		}
	}
	p.with(func(w *Workspace) error { return w.Witness(p.Context(), note, environment) })
	const first = `{"$report_type":"SessionStart","start":%f,"environment":"py312","id":%q,"subset":%t}`
	log := fmt.Sprintf(first+"\n%s", float64(note.Start)/1e6, note.ID, strings.Contains(words, "-k"), results)
	name := fmt.Sprintf(".pytest_cache/d/report-lsp/20240301-100000-%06d-py312.jsonl", p.runs)
	p.edit(name, log+fmt.Sprintf(`{"$report_type":"SessionFinish","exitstatus":%d}`+"\n", min(strings.Count(words, "failed"), 1)))
}

func (p *witnessed) load() (loaded *snapshot.Snapshot) {
	p.Helper()
	p.with(func(w *Workspace) (err error) {
		loaded, err = w.Load(p.Context(), nil)
		return err
	})
	return loaded
}

// expect compares the outcome with its caveats, and then each test that has a badge or a note.
func (p *witnessed) expect(want ...string) *snapshot.Snapshot {
	p.Helper()
	loaded := p.load()
	v := view.New(loaded)
	got := []string{view.Join(" · ", append([]string{string(v.Summary.Outcome)}, v.Caveats()...)...)}
	for _, test := range v.Notable {
		line := view.Join(" ", test.Name, view.Badge(test))
		if test.Status.Failing() {
			line += " " + v.Snippet(test)
		}
		got = append(got, line)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		p.Errorf("-want +got:\n%s", diff)
	}
	return loaded
}

func TestGreenNeedsEveryKnownTestOnTodaysCode(t *testing.T) {
	p := newWitnessed(t)
	p.run("-k a:passed")
	p.expect("partial · not every test has run")
	p.run("a:passed b:passed")
	p.expect("passed")
	p.edit("cart.py", "x = 1\n")
	p.expect("partial · code changed since")
	p.run("-k a:passed")
	if s := p.expect("partial · 1 not run since your edits"); len(s.Tests) != 2 || s.Summary.Total != 1 || !s.Tests[1].Outdated {
		t.Errorf("got %+v", s.Summary)
	}
	p.run("-k b:passed")
	p.expect("passed")
	p.edit("test_a.py", "def test_a(): pass\n")
	p.run("-k a:passed")
	p.expect("passed")
	p.install("2.0")
	p.expect("partial · code changed since")
}

func TestBreakingAndFixingWithNothingWatchingIsNoFlake(t *testing.T) {
	p := newWitnessed(t)
	for i, outcome := range []string{"passed", "failed", "passed", "failed"} {
		p.edit("cart.py", fmt.Sprintf("x = %d\n", i))
		p.run("b:passed a:" + outcome)
	}
	if test := p.expect("failed", "test_a new failure no a").Notable[0]; test.Breakage == nil || len(test.Breakage.Hunks) != 1 {
		t.Errorf("what broke it: %+v", test.Breakage)
	}
}

func TestAFlipAcrossAnUpgradeIsNoFlake(t *testing.T) {
	p := newWitnessed(t)
	for _, step := range [][2]string{{"1.0", "passed"}, {"2.0", "failed"}, {"1.0", "passed"}, {"2.0", "failed"}} {
		p.install(step[0])
		p.run("b:passed a:" + step[1])
	}
	want := []witness.PackageChange{{Name: "markupsafe", From: "1.0", To: "2.0"}}
	if got := p.expect("failed", "test_a new failure no a").Notable[0].PackageChanges; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestOtherOptionsAreAnotherSeries(t *testing.T) {
	p := newWitnessed(t)
	p.run("--runslow a:failed b:passed")
	p.run("a:passed b:passed")
	test := p.expect("failed", "test_a fails only with --runslow no a").Notable[0]
	if test.Run().Witness.Options.Key != "--runslow" || !test.Leftover() {
		t.Errorf("got %+v", test.Run())
	}
	p.run("--runslow a:passed b:passed")
	p.expect("passed", "test_a passed on a rerun")
}

func TestASkipEndsAFailureOnlyAfterAnEdit(t *testing.T) {
	p := newWitnessed(t)
	p.run("a:failed b:passed")
	p.run("a:skipped b:passed")
	p.expect("failed", "test_a no a")
	p.edit("cart.py", "x = 1\n")
	p.run("a:skipped b:passed")
	p.expect("passed")
}

func TestForgetErasesTheCommand(t *testing.T) {
	p := newWitnessed(t)
	p.run("a:failed b:passed")
	p.with(func(w *Workspace) error {
		if mustLoad(t, w).Tests[0].Run().Witness == nil {
			t.Error("the run was not witnessed")
		}
		w.Forget(Forgetting{})
		if mustLoad(t, w).Tests[0].Run().Witness != nil || disk.Exists(w.projects[0].History.Notes.Folder()) {
			t.Error("the command is still there")
		}
		return nil
	})
}

func TestAWrappedRunCanFailWithNoFailingTest(t *testing.T) {
	p := newWitnessed(t)
	wrap := func(status int, report string) {
		clocktest.AwaitFileClock()
		note := witness.NewWrapped(witness.Command{Program: "npm", Args: []string{"test"}})
		p.with(func(w *Workspace) error {
			err := w.Witness(p.Context(), note, nil)
			p.expect("unfinished · running")
			if report != "" {
				p.edit("junit.xml", junitOf(report))
			}
			note.Wrapped.ExitStatus = status
			_, endErr := w.WitnessEnd(p.Context(), note)
			return errors.Join(err, endErr)
		})
	}
	wrap(1, "")
	p.expect("failed · the run failed")
	wrap(1, "a b")
	p.expect("failed · the run failed")
	wrap(0, "a b c")
	p.expect("passed")
}

func TestAnExportHasTheOutcomeAndNoCommand(t *testing.T) {
	p := newWitnessed(t)
	expect := func(loaded *snapshot.Snapshot, parts ...string) {
		t.Helper()
		markdown, err := page.Markdown(view.New(loaded), "")
		html, htmlErr := page.LinkedHTML(view.New(loaded), "")
		if err := errors.Join(err, htmlErr); err != nil {
			t.Fatal(err)
		}
		if strings.Contains(string(markdown)+string(html), "hunter2") {
			t.Errorf("the command is in the export:\n%s", markdown)
		}
		if green := strings.Contains(string(markdown), "All tests passed"); green != (loaded.Summary.Outcome == snapshot.Passed) {
			t.Errorf("the outcome is %s:\n%s", loaded.Summary.Outcome, markdown)
		}
		for _, part := range parts {
			if !strings.Contains(string(markdown), part) {
				t.Errorf("no %q in:\n%s", part, markdown)
			}
		}
	}
	p.run("a:failed b:passed")
	expect(p.expect("failed", "test_a no a"), "Outcome: **failed**", "Rerun: ")
	p.edit("code.py", "x = 1\n")
	p.run("-k a:passed")
	expect(p.expect("partial · 1 not run since your edits", "test_a fixed"), "Outcome: **partial** · 1 not run since",
		"## Not in the last run (1)", "| `test_b` | passed, outdated |")
	p.run("a:passed b:passed")
	expect(p.expect("passed"), "Outcome: **passed**")
	p.run("a:passed b:passed run-failed")
	expect(p.expect("failed · the run failed", "test_a fixed"),
		"The run failed, though no test did", "`The run failed: ")
}
