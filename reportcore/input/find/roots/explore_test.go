package roots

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

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/verdict/judge"
)

func TestWorkedExample(t *testing.T) {
	dir, err := filepath.Abs("../../../../testdata/xml/worked-example")
	must(t, err)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	loaded := settings.Load(dir, settings.Overrides{})
	roots := Plan(loaded.Settings, dir)
	same(t, labels(roots), "Station")
	var lines []string
	for _, r := range explore(t, roots[0], nil).Reports {
		var counts result.Counts
		for _, c := range r.Run.Cases {
			counts.Add(c.Status, 0)
		}
		lines = append(lines, fmt.Sprintf("%s %s %d/%d", r.Suite, r.Label, counts.Passed, counts.Total))
	}
	same(t, lines, "Unit Barometer 16/16", "Unit Radio 16/17", "Unit Storage 0/1", "Scenario frost_0012 0/2", "Scenario storm_0340 0/1")
}

func TestAMissingRootIsNotAnEmptyOne(t *testing.T) {
	roots, before := plan(shaped(), t.TempDir(), ".", "gone"), clock.Now()
	if e := explore(t, roots[0], nil); roots[0].Missing || len(e.Reports) > 0 || e.Date.Before(before) {
		t.Errorf("got %+v", e)
	}
	if _, err := Explore(t.Context(), roots[1], nil, nil); !roots[1].Missing || !errors.Is(err, ErrMissing) {
		t.Errorf("got %v", err)
	}
}

func TestABrokenReportIsNamedAndHidesNoOther(t *testing.T) {
	dir := folderWith(t, "c.xml")
	write(t, dir, "a.xml", "")
	write(t, dir, "b.xml", "<testsuite><testcase/>")
	reports := explore(t, plan(shaped(), dir, ".")[0], nil).Reports
	if len(reports) != 3 || !strings.Contains(reports[0].Problem, "empty") || !strings.Contains(reports[1].Problem, "cut short") || reports[2].Run == nil {
		t.Errorf("got %+v", reports)
	}
}

func TestAClaimedFileOfAnotherKindIsAProblem(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.xml", "<project/>")
	reports := explore(t, plan(settings.Settings{TestSuites: []settings.TestSuite{{Name: ".*"}}}, dir, ".")[0], nil).Reports
	if len(reports) != 1 || !strings.Contains(reports[0].Problem, "<project>") {
		t.Errorf("got %+v", reports)
	}
}

func TestProgressAndCancelling(t *testing.T) {
	root := plan(shaped(), folderWith(t, "a.xml", "b.xml"), ".")[0]
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var calls []string
	e, err := Explore(ctx, root, nil, func(done, total int) {
		if calls = append(calls, fmt.Sprint(done, "/", total)); done == total {
			cancel()
		}
	})
	same(t, calls, "1/2", "2/2")
	if e != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("got %+v, %v", e, err)
	}
}

func TestADateIsTheCasesThenTheReportsThenTheFiles(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, "a.xml", `<run at="1700000002"><ok at="1700000001"/><ok/></run>`)
	write(t, dir, "b.xml", `<run><ok/></run>`)
	must(t, clock.SetFileTime(filepath.Join(dir, "b.xml"), time.Unix(1700000003, 0)))
	s := settings.Settings{TestSuites: []settings.TestSuite{{
		Name: ".*", XMLPathDate: "run.@_at", Cases: []settings.CaseMapping{{Type: "success", XMLPathCase: "run.ok", XMLPathCaseDate: "@_at"}},
	}}}
	var dates []string
	for _, r := range explore(t, plan(s, dir, ".")[0], nil).Reports {
		for i := range r.Run.Cases {
			date, ofFile := r.CaseDate(i)
			dates = append(dates, fmt.Sprint(date.Unix(), ofFile))
		}
	}
	same(t, dates, "1700000001 false", "1700000002 false", "1700000003 true")
}

func TestChangesAreAgainstThePreviousDifferentRunAndSurviveARestart(t *testing.T) {
	dir, store := t.TempDir(), []byte(nil)
	root := plan(shaped(), dir, ".")[0]
	second := junit("a! b c! d? e f!")
	marks := []judge.Change{judge.NewError, judge.NoLongerFailing, 0, 0, judge.NewTest, judge.NewTest | judge.NewError}
	for step, run := range []struct {
		text string
		want []judge.Change
	}{
		{junit("a b! c! d!"), []judge.Change{0, 0, 0, 0}},
		{second, marks},
		{second, marks},
		{"<testsuite>", nil},
		{junit(""), nil},
		{junit("a b c!"), []judge.Change{judge.NoLongerFailing, 0, 0}},
	} {
		write(t, dir, "a.xml", run.text)
		store = explore(t, root, Decode(store, root)).Encode()
		report := Decode(store, root).Reports[0]
		var got []judge.Change
		for i := range report.cases() {
			got = append(got, report.Change(i))
		}
		if !slices.Equal(got, run.want) {
			t.Errorf("step %d: got %v, want %v", step, got, run.want)
		}
	}
}

func TestDecodeGivesBackTheExplorationWithoutTheRoot(t *testing.T) {
	dir, store := folderWith(t, "MR_1234/out/b.xml"), []byte(nil)
	write(t, dir, "MR_1234/out/a.xml", `<testsuite timestamp="2026-01-02T03:04:05"><testcase name="t" time="1.5" file="f" line="2"><error message="m"/><rerunError/></testcase></testsuite>`)
	saved := explore(t, plan(shaped(review), dir, ".")[0], nil)
	store = saved.Encode()
	t.Run("under today's labels", func(t *testing.T) {
		same(t, positions(Decode(store, plan(shaped(shapeOf("Review", "(.*)", "out")), dir, ".")[0])), "(Review) MR_1234|||a.xml", "(Review) MR_1234|||b.xml")
	})
	must(t, os.RemoveAll(dir))
	if diff := cmp.Diff(saved, Decode(store, plan(shaped(review), dir, ".")[0]), cmpopts.IgnoreUnexported(Exploration{}, Report{})); diff != "" {
		t.Error(diff)
	}
	if Decode(store, plan(settings.Settings{TestSuites: []settings.TestSuite{{Name: ".*"}}}, dir, ".")[0]) != nil {
		t.Error("loaded under another mapping")
	}
}

func TestADamagedExplorationIsNone(t *testing.T) {
	root := plan(shaped(), folderWith(t, "a.xml"), ".")[0]
	good := string(explore(t, root, nil).Encode())
	for _, text := range []string{good[:len(good)/2], strings.Replace(good, `"status":1`, `"status":99`, 1), `{"reports": "another layout"}`} {
		if Decode([]byte(text), root) != nil {
			t.Errorf("decoded %s", text)
		}
	}
}

func TestAStoredMessageIsBoundedAndKeepsBothEnds(t *testing.T) {
	dir, store := t.TempDir(), []byte(nil)
	write(t, dir, "a.xml", strings.Replace(junit("a!"), "boom", "head"+strings.Repeat("é", 50_000)+"tail", 1))
	root := plan(shaped(), dir, ".")[0]
	store = explore(t, root, nil).Encode()
	got := Decode(store, root).Reports[0].Run.Cases[0].Message
	if len(got) > maxStoredMessage || !strings.HasPrefix(got, "head") || !strings.HasSuffix(got, "tail") {
		t.Errorf("kept %d bytes", len(got))
	}
}

func BenchmarkExplore2000(b *testing.B) {
	dir := b.TempDir()
	var words strings.Builder
	for i := range 50 {
		fmt.Fprintf(&words, "test_case_%d ", i)
	}
	for i := range 2000 {
		write(b, dir, fmt.Sprintf("module%d/unit/result.xml", i), junit(words.String()+"last!"))
	}
	root := plan(shaped(), dir, ".")[0]
	for b.Loop() {
		if e := explore(b, root, nil); len(e.Reports) != 2000 {
			b.Fatal(len(e.Reports))
		}
	}
}
