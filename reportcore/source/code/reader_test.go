package code

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/clock/clocktest"
	"pytest-report-lsp/reportcore/system/disk"
)

// memory is a Keeper that counts its writes.
type memory struct {
	blobs         map[string][]byte
	writes, wiped int
}

func (m *memory) Kept(name string) []byte { return m.blobs[name] }

func (m *memory) KeepAll(blobs map[string][]byte) {
	if m.writes++; m.blobs == nil {
		m.blobs = map[string][]byte{}
	}
	maps.Copy(m.blobs, blobs)
	maps.DeleteFunc(m.blobs, func(_ string, data []byte) bool { return data == nil })
}

func (m *memory) Wipe(names []string) {
	for _, name := range names {
		delete(m.blobs, name)
		m.wiped++
	}
}

func (m *memory) KeptNames(prefix string) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(m.blobs)), func(name string) bool { return !strings.HasPrefix(name, prefix) })
}

// sample is a project on disk, with the runs that are known of it.
type sample struct {
	testing.TB
	root string
	kept memory
	runs []Session
}

// newSample takes names and contents in turn.
func newSample(t testing.TB, files ...string) *sample {
	home := t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	s := &sample{TB: t, root: filepath.Join(home, "project")}
	s.must(os.Mkdir(s.root, 0o700))
	s.write(files...)
	return s
}

func (s *sample) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(err)
	}
}

func (s *sample) path(name string) string { return filepath.Join(s.root, name) }

func (s *sample) write(files ...string) {
	for i := 0; i < len(files); i += 2 {
		s.must(os.MkdirAll(filepath.Dir(s.path(files[i])), 0o700))
		s.must(os.WriteFile(s.path(files[i]), []byte(files[i+1]), 0o600))
	}
}

// instant is later than every write before it, and earlier than every write after it.
func instant() result.Instant {
	time.Sleep(time.Millisecond) // An Instant is rounded, and must not equal the time of the last write.
	defer clocktest.AwaitFileClock()
	return result.At(clock.Now())
}

// run is a run that writes these files.
func (s *sample) run(files ...string) Session {
	return s.runDoing(func() { s.write(files...) })
}

func (s *sample) runDoing(work func()) Session {
	start := instant()
	work()
	s.runs = append(s.runs, Session{Earliest: start, Start: start, End: instant()})
	return s.runs[len(s.runs)-1]
}

// read is what a new process sees.
func (s *sample) read() *Tree {
	return NewReader(s.root, &s.kept).Read(s.Context(), Known{Runs: s.runs, IsReport: func(path string) bool { return path == s.path("unit.xml") }})
}

func (s *sample) wantSame(before Version, after string) {
	s.Helper()
	if now := s.read().Version(); now != before || now == 0 {
		s.Errorf("after %s, the version is %x, want %x", after, now, before)
	}
}

func (s *sample) wantChanged(before Version, after string) {
	s.Helper()
	if now := s.read().Version(); now == before || now == 0 {
		s.Errorf("after %s, the version is %x, want a new one", after, now)
	}
}

func TestContentDecides(t *testing.T) {
	s := newSample(t, "a.py", "1", "b.py", "2")
	first := s.read().Version()
	s.write("a.py", "3")
	s.wantChanged(first, "an edit")
	s.write("a.py", "2", "b.py", "1")
	s.wantChanged(first, "a swap")
	s.write("a.py", "1", "b.py", "2")
	s.wantSame(first, "a revert")
	s.must(os.Remove(s.path("b.py")))
	s.wantChanged(first, "a deletion")
	s.write("b.py", "2")
	s.wantSame(first, "putting a file back")
	newSample(t, "b.py", "2", "a.py", "1").wantSame(first, "a copy")
}

func TestOutputsAreNotCode(t *testing.T) {
	s := newSample(t, "a.py", "1", "state.db", "old")
	first := s.read().Version()
	run := s.run("shots/1.png", "x", "state.db", "new")
	s.write("cov/index.json", "x", "page.html", "x")
	if mark := s.read().At(run); mark.Version != first || mark.LastEdit > run.Start {
		t.Errorf("the mark is %+v, want version %d and no edit in the run", mark, first)
	}
	s.runs = nil
	s.wantSame(first, "the run is no longer recent")
	s.write("shots/1.png", "x")
	s.wantSame(first, "touching an output")
	s.must(os.RemoveAll(s.path("shots")))
	s.must(os.Remove(s.path("state.db")))
	s.wantSame(first, "deleting outputs")
}

func TestWhatCounts(t *testing.T) {
	for counts, files := range map[bool][]string{
		true: {
			"b.go", "data.json", "requirements-dev.txt", "CMakeLists.txt", "tests/words.txt", "tests/in.log", "archive/output_x.py",
			"guide.md=>>> 1", "README.md=```python", "a.rst=.. code-block:: python", "lib/venv/x.py", ".env",
		},
		false: {
			"README.md", "docs/a.rst", "notes.txt", "LICENSE", ".a.py.swp", "a.py~", "#a.py#", ".#a.py", "4913", "run.log",
			"node_modules/x/a.js", "__pycache__/a.pyc", ".hg/store", "env/b.py", "x.egg-info/PKG-INFO", ".coverage.host.1",
			"unit.xml", "report/output.json", "report/archive/output_1.json", "report/pytest_html_report.html", "build/a.py",
		},
	} {
		for _, file := range files {
			s := newSample(t, "a.py", "1", ".gitignore", "build/", "env/pyvenv.cfg", "")
			s.git("init")
			before := s.read().Version()
			name, text, _ := strings.Cut(file, "=")
			s.write(name, text)
			if now := s.read().Version(); (now != before) != counts {
				t.Errorf("%s counts: %v, want %v", file, now != before, counts)
			}
		}
	}
}

func TestOutputsSeenBeforeTheirRunAreUndone(t *testing.T) {
	s := newSample(t, "a.py", "1", "state.db", "old")
	first := s.read().Version()
	run := s.runDoing(func() {
		for i := range 3 * maxEdits {
			s.write("state.db", fmt.Sprint(i), "trace.out", fmt.Sprint(i), "lock", fmt.Sprint(i))
			s.read()
		}
		s.must(os.Remove(s.path("lock")))
		s.read()
	})
	if mark := s.read().At(run); mark.Version != first || mark.LastEdit > run.Start {
		t.Errorf("the mark is %+v, want version %d and no edit in the run", mark, first)
	}
}

func TestEditsBesideARunAreCode(t *testing.T) {
	s := newSample(t, "a.py", "1", "data.json", "1", "page.html", "1")
	before := s.read().Version()
	earliest := instant()
	s.write("data.json", "2")
	s.run()
	s.runs[0].Earliest = earliest
	s.wantChanged(before, "an edit just before a run with no date")
	for _, name := range []string{"data.json", "page.html", "new.csv"} {
		before = s.read().Version()
		s.write(name, "3")
		s.wantChanged(before, "an edit of "+name+" just after a run")
	}
}

func TestGoldenFileEditedByHand(t *testing.T) {
	s := newSample(t, "a.py", "1")
	s.run("a.snap", "recorded")
	first := s.read().Version()
	s.write("a.snap", "by hand")
	s.wantChanged(first, "an edit of an output")
	s.write("a.snap", "recorded")
	s.wantSame(first, "reverting that edit")
	s.write("a.snap", "by hand")
	edited := s.read().Version()
	if run := s.run("a.snap", "recorded"); s.read().At(run).Version != edited {
		t.Error("a run that wrote the file again changed the version")
	}
	s.wantSame(edited, "reading again")
}

func TestALaterWriteLeavesARunsCodeUnknown(t *testing.T) {
	for name, change := range map[string]func(*sample){
		"edit":            func(s *sample) { s.write("pkg/a.py", "2") },
		"edit and revert": func(s *sample) { s.write("pkg/a.py", "2", "pkg/a.py", "1") },
		"new file":        func(s *sample) { s.write("b.py", "") },
		"deleted file":    func(s *sample) { s.must(os.Remove(s.path("pkg/a.py"))) },
		"deleted folder":  func(s *sample) { s.must(os.RemoveAll(s.path("pkg"))) },
		"renamed folder":  func(s *sample) { s.must(os.Rename(s.path("pkg"), s.path("lib"))) },
	} {
		s := newSample(t, "pkg/a.py", "1")
		first := s.run()
		before := s.read().At(first)
		change(s)
		second := s.run()
		tree := s.read()
		if mark := tree.At(first); mark != (Mark{Read: true, LastEdit: before.LastEdit}) || before.Version == 0 {
			t.Errorf("%s: the earlier run has %+v, and had %+v", name, mark, before)
		}
		if mark := tree.At(second); mark.Version != tree.Version() || (mark.LastEdit > first.End) != (name != "edit and revert") {
			t.Errorf("%s: the later run has %+v, and the earlier ended at %d", name, mark, first.End)
		}
	}
}

func TestSourceWrittenDuringARun(t *testing.T) {
	s := newSample(t, "a.py", "1")
	before := s.read().Version()
	run := s.run("a.py", "2")
	if mark := s.read().At(run); mark.Version != 0 || mark.LastEdit <= run.Start {
		t.Errorf("the mark is %+v, want no version and an edit in the run", mark)
	}
	s.wantChanged(before, "a source edit during a run")
}

func TestAFileDatedAheadIsNotNewerThanLaterRuns(t *testing.T) {
	s := newSample(t, "a.py", "1")
	s.must(clock.SetFileTime(s.path("a.py"), clock.Now().Add(time.Hour)))
	version := s.read().Version()
	if run := s.run(); s.read().At(run).Version != version {
		t.Error("the run's code is not known")
	}
}

func TestOnlyARacyStampIsReadAgain(t *testing.T) {
	for _, racy := range []bool{true, false} {
		s := newSample(t, "a.py", "1")
		reader := NewReader(s.root, nil)
		before := reader.Read(t.Context(), Known{}).Version()
		s.write("a.py", "2")
		// As if both writes had fallen in one tick.
		same, err := stampOf(s.path("a.py"))
		s.must(err)
		reader.index["a.py"].Stamp, reader.index["a.py"].Racy = same, racy
		if noticed := reader.Read(t.Context(), Known{}).Version() != before; noticed != racy {
			t.Errorf("racy %v: noticed %v", racy, noticed)
		}
	}
	began := time.Unix(1_700_000_000, 1234)
	for age, want := range map[time.Duration]bool{0: true, -time.Second: true, time.Second: false, time.Second + 1234: true, time.Minute + 1234: false} {
		if got := disk.IsRacy(began.Add(-age), began, began.Add(time.Minute)); got != want {
			t.Errorf("a stamp %v old is racy: %v", age, got)
		}
	}
}

func TestTheIndexIsShared(t *testing.T) {
	s := newSample(t, "a.py", "1")
	server := NewReader(s.root, &s.kept)
	first := server.Read(t.Context(), Known{}).Version()
	s.run("shot.png", "x")
	s.read()
	if server.Read(t.Context(), Known{}).Version() != first {
		t.Error("an output that another process found counts as code")
	}
	writes := s.kept.writes
	for range 10 {
		s.read()
	}
	// Each file's stamp stops being racy once.
	if s.kept.writes > writes+2 {
		t.Errorf("%d writes with nothing changed", s.kept.writes-writes)
	}
	s.kept.blobs[indexName] = slices.Clone(s.kept.blobs[indexName][:len(s.kept.blobs[indexName])/2])
	s.wantSame(first, "damage to the index")
}

func TestTreesThatKnowNothing(t *testing.T) {
	s := newSample(t, "a.py", "1")
	run := s.run()
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	trees := map[string]*Tree{
		"cancelled": NewReader(s.root, nil).Read(cancelled, Known{}),
		"home":      NewReader(s.path(".."), nil).Read(t.Context(), Known{}),
		"above":     NewReader(s.path("../.."), nil).Read(t.Context(), Known{}),
		"missing":   NewReader(s.path("none"), nil).Read(t.Context(), Known{}),
	}
	for i := range MaxBytes/MaxFileBytes + 1 {
		s.write(fmt.Sprint(i), "")
		s.must(os.Truncate(s.path(fmt.Sprint(i)), MaxFileBytes))
	}
	trees["too large"] = s.read()
	for name, tree := range trees {
		if tree.Version() != 0 || tree.At(run) != (Mark{Read: true}) {
			t.Errorf("%s: version %d, mark %+v", name, tree.Version(), tree.At(run))
		}
	}
}

func TestAVeryLargeFileGoesByItsSize(t *testing.T) {
	s := newSample(t, "big.bin", "")
	s.must(os.Truncate(s.path("big.bin"), MaxFileBytes+1))
	before := s.read().Version()
	s.must(os.Truncate(s.path("big.bin"), MaxFileBytes+2))
	s.wantChanged(before, "a large file grew")
}

func BenchmarkRead(b *testing.B) {
	for _, count := range []int{20, 15_000} {
		rules := ""
		for i := range 40 {
			rules += fmt.Sprintf("*.x%d\nbuild%[1]d/\n/docs/gen%[1]d\n", i)
		}
		s := newSample(b, ".gitignore", rules)
		s.git("init")
		for i := range count {
			name := fmt.Sprintf("pkg%d/part%d/file%d%s", i/200, i/10, i, []string{".py", ".py", ".json"}[i%3])
			s.write(name, strings.Repeat(name, 250))
		}
		s.git("add", ".")
		for range 50 {
			s.runs = append(s.runs, Session{Earliest: 1, Start: 1, End: 2})
		}
		time.Sleep(100 * time.Millisecond) // Files that were written just now would be read again in every round.
		known := NewReader(s.root, &s.kept)
		known.Read(b.Context(), Known{Runs: s.runs})
		measure := func(name string, work func()) {
			b.Run(fmt.Sprint(count, "/", name), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					work()
				}
				b.ReportMetric(float64(len(s.kept.blobs[indexName])), "index-bytes")
			})
		}
		measure("first", func() { NewReader(s.root, &memory{}).Read(b.Context(), Known{Runs: s.runs}) })
		measure("known", func() { known.Read(b.Context(), Known{Runs: s.runs}) })
		measure("new-process", func() { NewReader(s.root, &s.kept).Read(b.Context(), Known{Runs: s.runs}) })
	}
}
