package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/verdict/judge"
)

const window = 5

// process is one program's view of a project that has one file of tests, t.py.
type process struct {
	*testing.T
	*History
	root, state string
	now         *time.Time // the start of the next run
}

func newProcess(t *testing.T) *process {
	now := clock.Now().Add(-time.Hour).Truncate(time.Second).Add(time.Millisecond)
	p := &process{T: t, root: t.TempDir(), state: t.TempDir(), now: &now}
	p.touch("t.py")
	return p.another()
}

// another starts a process on the same store, once this one has written all that it has.
func (p *process) another() *process {
	p.flush()
	other := *p
	other.History = New(store.Open(p.state, p.root))
	p.Cleanup(other.flush)
	other.Sync(window)
	return &other
}

func (p *process) flush() {
	if p.History == nil {
		return
	}
	p.Save()
	if err := p.store.Flush(time.Minute); err != nil {
		p.Fatal(err)
	}
}

func (p *process) touch(name string) (path string) {
	path = filepath.Join(p.root, name)
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		p.Fatal(err)
	}
	return path
}

// run imports a report of results such as "Fa", a failure of the test a, on one version of the code.
func (p *process) run(report string, version code.Version, results ...string) {
	p.take(p.write(report, results...), version)
}

// write puts the next run in a report's place, and returns it as it would be read.
func (p *process) write(report string, results ...string) *track.File {
	run := &result.Run{Format: "junit", Naming: result.PytestDotted, Start: *p.now}
	for _, text := range results {
		status := map[byte]result.Status{'P': result.Passed, 'F': result.Failed}[text[0]]
		run.Cases = append(run.Cases, result.Case{Suite: "t", Name: text[1:], Status: status, Message: "message of " + text})
	}
	path := p.touch(report)
	if err := clock.SetFileTime(path, *p.now); err != nil {
		p.Fatal(err)
	}
	stamp, err := disk.Stat(path)
	if err != nil {
		p.Fatal(err)
	}
	*p.now = p.now.Add(time.Second)
	return track.NewFile(path, path, stamp, run)
}

func (p *process) take(file *track.File, version code.Version) {
	path, run := file.Path, file.Run
	if p.Find(file) == nil {
		project := &locate.Project{Folders: []string{p.root}, Index: func(string) []string { return nil }}
		sources := resolve.Sources{Root: p.root, Project: project, Finder: lang.NewFinder(source.NewCache().Get)}
		results := resolve.New(sources, sources.Files(p.root, run), path, resolve.Plans{}).Run(run, file.Names, nil)
		record := p.AddRun(p.DraftCurrent(file), run, results)
		p.SetCode(map[uint64]code.Mark{record.ID: {Read: true, Version: version}})
		p.Settle(path)
	}
	p.Hold(path, p.Find(file))
	p.Fit()
}

func (p *process) entries(name string) (*Timeline, timeline.History) {
	present := map[string]bool{}
	for report := range p.onDisk {
		present[report] = true
	}
	p.Fit()
	laid := p.Timeline(Scope{Root: p.root, Present: present}, nil)
	id, found := laid.Find(result.TestKey{File: "t.py", Name: name})
	if !found {
		p.Fatalf("%s is not among the %d tests", name, len(laid.Keys))
	}
	return laid, laid.HistoryOf(id)
}

func (p *process) expect(name, want string) {
	p.Helper()
	if _, entries := p.entries(name); entries.Letters(99) != want {
		p.Errorf("%s has %s, want %s", name, entries.Letters(99), want)
	}
}

// expectFailure looks for a standing failure and its message, in this process and in a new one.
func (p *process) expectFailure(name string) {
	p.Helper()
	for i, viewer := range []*process{p, p.another()} {
		laid, entries := viewer.entries(name)
		if !slices.ContainsFunc(judge.Standing(laid.Runs, entries), func(e timeline.Entry) bool {
			return e.Outcome().Failing() && laid.Failure(laid.Sessions[e.Run()].Records[0], 0).Message == "message of F"+name
		}) {
			p.Errorf("process %d has lost the failure: %s", i, entries.Letters(99))
		}
	}
}

func TestRunsAreInTheOrderOfTheirArrival(t *testing.T) {
	p := newProcess(t)
	p.run("a.xml", 1, "Pa")
	*p.now = p.now.Add(-24 * time.Hour)
	p.run("b.xml", 1, "Fa")
	p.expect("a", "PF")
	p.another().expect("a", "PF")
}

func TestAReportThatIsPutBackIsTheLatestAndCountsOnce(t *testing.T) {
	p := newProcess(t)
	first := *p.now
	p.run("a.xml", 1, "Fa")
	p.run("a.xml", 1, "Pa")
	*p.now = first
	p.run("a.xml", 1, "Fa")
	p.expect("a", "PF")
	p.another().expect("a", "PF")
}

func TestAFileThatIsReplacedWhileItIsReadKeepsItsPlace(t *testing.T) {
	for name, known := range map[string]bool{"stored by another process": true, "new": false} {
		t.Run(name, func(t *testing.T) {
			p := newProcess(t)
			first := p.write("a.xml", "Fa")
			if known {
				p.take(first, 1)
			}
			p.run("a.xml", 1, "Pa")
			p.write("a.xml", "Pa")
			slow := p.another()
			slow.take(first, 1)
			slow.another().expect("a", "FP")
		})
	}
}

func TestAGrowingFileIsOneRun(t *testing.T) {
	p := newProcess(t)
	start, results := *p.now, []string{"Fa", "Pb", "Pc"}
	for i := range results {
		*p.now = start
		p.run("a.xml", 1, results[:i+1]...)
	}
	p.expect("a", "F")
	p.another().expect("a", "F")
	p.expectFailure("a")
}

func TestAFailureOutlastsTheWindow(t *testing.T) {
	p := newProcess(t)
	p.run("a.xml", 1, "Fa", "Pb")
	for range window + maxExtra + 10 {
		p.run("a.xml", 1, "Pb", "Pc")
	}
	p.expectFailure("a")
	p.expect("c", strings.Repeat("P", window))
}

func TestADisagreementOutlastsTheWindow(t *testing.T) {
	for name, c := range map[string]struct {
		runs  code.Version
		later func(*process, code.Version)
	}{
		"of the passing series": {window + maxExtra + 10, func(p *process, version code.Version) { p.run("311.xml", version, "Pa") }},
		"of the failing series": {window + maxExtra + 10, func(p *process, version code.Version) { p.run("312.xml", version, "Fa") }},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProcess(t)
			p.run("312.xml", 1, "Fa")
			p.run("311.xml", 1, "Pa")
			for i := range c.runs {
				c.later(p, 3+i)
			}
			p.run("311.xml", 2, "Pa")
			p.expectFailure("a")
		})
	}
}

func TestIDsThatNeverRepeatAreNotAllHeld(t *testing.T) {
	const runs, cases = 200, 2000
	p := newProcess(t)
	for run := range runs {
		results := make([]string, cases)
		for i := range results {
			results[i] = fmt.Sprintf("Pa[%d-%d]", run, i)
		}
		results[0] = "F" + results[0][1:] // which no later run can end
		p.run("a.xml", 1, results...)
		if held := len(p.tests.keys); held > 2*spareResults {
			t.Fatalf("%d tests are held after %d runs", held, run+1)
		}
	}
	p.expectFailure(fmt.Sprintf("a[%d-0]", runs-1))
}

func TestTwoProcessesSeeEachOthersRuns(t *testing.T) {
	one := newProcess(t)
	two := one.another()
	exchange := func() {
		one.flush()
		two.flush()
		one.Sync(window)
		two.Sync(window)
	}
	start := *one.now
	one.run("a.xml", 1, "Fa")
	*one.now = start
	two.run("a.xml", 1, "Fa") // the same run, which both have read
	two.run("b.xml", 1, "Pa")
	exchange()
	one.expect("a", "FP")
	two.expect("a", "FP")
	one.expectFailure("a")

	key := result.TestKey{File: "t.py", Name: "a"}
	two.ForgetTest(key, store.Forgotten{Failure: 7})
	exchange()
	if got := one.forgotten[key.Hash()].Failure; got != 7 {
		t.Errorf("forgotten up to %d", got)
	}
}
