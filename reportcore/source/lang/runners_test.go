package lang_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/clock/clocktest"
	"pytest-report-lsp/reportcore/view"
)

const saved = "../../../testdata/runners"

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// emptyProject is a checkout with a store of its own.
func emptyProject(t testing.TB) string {
	for _, name := range []string{"XDG_STATE_HOME", "XDG_CONFIG_HOME"} {
		t.Setenv(name, t.TempDir())
	}
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	write(t, dir, ".git/HEAD", "")
	return dir
}

func copyOf(t testing.TB, project string) string {
	dir := emptyProject(t)
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join(saved, project))))
	return dir
}

func write(t testing.TB, dir, name, text string) {
	path := filepath.Join(dir, name)
	must(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)))
}

func read(t testing.TB, dir, name string) string {
	data, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	return string(data)
}

// load shows a folder as a new process would.
func load(t testing.TB, dir string) *view.View {
	workspace := reportcore.Open(reportcore.Config{Folders: []string{dir}})
	workspace.Survey(t.Context())
	loaded, err := workspace.Load(t.Context(), nil)
	must(t, errors.Join(err, workspace.Close()))
	return view.New(loaded)
}

// truth is a line of truth.tsv. Its places are "file:line".
type truth struct{ name, declared, failedAt, deeper string }

func failingTruths(t *testing.T, dir string) (truths []truth) {
	for line := range strings.Lines(read(t, dir, "truth.tsv")) {
		if f := strings.Split(strings.TrimRight(line, "\r\n")+"\t", "\t"); f[4] == "failed" {
			truths = append(truths, truth{f[0], f[1] + ":" + f[2], f[1] + ":" + f[3], f[5]})
		}
	}
	return truths
}

// fits allows for the names that runners give to a whole file or package, which the truth does not know,
// and for what unittest adds in brackets to a subtest or fixture.
func (truth truth) fits(row view.Row) bool {
	return truth.declared == fmt.Sprint(row.File, ":", row.Line) &&
		(strings.HasSuffix(row.Suite+" "+row.Name, truth.name) || strings.HasPrefix(row.Name, truth.name+" (") ||
			strings.HasPrefix(truth.name, "(") || row.Name == "TestMain")
}

func TestSavedReportsOfRealRunners(t *testing.T) {
	projects, err := filepath.Glob(saved + "/*/truth.tsv")
	must(t, err)
	exact, total := 0, 0
	for _, path := range projects {
		project := filepath.Base(filepath.Dir(path))
		dir := copyOf(t, project)
		shown, truths, found := load(t, dir), failingTruths(t, dir), map[truth]bool{}
		for _, test := range shown.Tests {
			row := shown.Row(test)
			if !test.Status.Failing() {
				if row.Placement != locate.Exact {
					t.Errorf("%s: %s did not fail, and is %s", project, row.Name, row.Placement)
				}
				continue
			}
			if strings.Contains(row.Snippet, "Running main()") || strings.Contains(row.Snippet, "running 1 test") || strings.Contains(row.Snippet, "=== RUN") {
				t.Errorf("%s: the message of %s is a banner: %s", project, row.Name, row.Snippet)
			}
			if row.Placement != locate.Exact {
				continue
			}
			i := slices.IndexFunc(truths, func(truth truth) bool { return truth.fits(row) })
			if i < 0 {
				t.Errorf("%s: %s is wrongly exact at %s:%d", project, row.Name, row.File, row.Line)
				continue
			}
			if found[truths[i]] = true; row.FailedAt != nil {
				if at := fmt.Sprint(row.FailedAt.File, ":", row.FailedAt.Line); !slices.Contains([]string{truths[i].failedAt, truths[i].deeper}, at) && !strings.HasSuffix(truths[i].failedAt, ":") {
					t.Errorf("%s: %s failed at %s, not at %s", project, row.Name, truths[i].failedAt, at)
				}
			}
		}
		for _, truth := range truths {
			if !found[truth] {
				t.Logf("%s: %s is not exact", project, truth.name)
			}
		}
		exact, total = exact+len(found), total+len(truths)
	}
	if t.Logf("%d of %d failures are exact", exact, total); total == 0 || 100*exact < 95*total {
		t.Error("that is under 95%")
	}
}

func TestWhatSavedReportsSay(t *testing.T) {
	for _, c := range []struct{ project, test, want string }{
		{"cppunit", "CartTest::nonAscii", "failed 22 assertion failed - Expression: false - Größe ≠ 20 °C 温度"},
		{"ctest", "missing_tool", "error 0 Unable to find executable"},
		{"ctest", "Cart.Skipped", "skipped 0 SKIP_REGULAR_EXPRESSION_MATCHED"},
		{"ctest", "Cart.Plain", "failed 10 Expected equality of these values: total Which is: 2 3"},
		{"ctest", "Cart.Crashes", "failed 0 " + locate.Unfinished},
		{"catch2-ctest", "a cart", "failed 16 CHECK( 1 == 2 )"},
		{"googletest", "Throws", `failed 0 C++ exception with description "boom" thrown in the test body.`},
		{"gotestsum", "TestLogsFirst", "failed 21 total = 4, want 5"},
		{"go-junit-report", "TestPanics", "failed 42 panic: runtime error: index out of range [0] with length 0"},
		{"gradle", "short()", "failed 15 AssertionFailedError: expected: <1> but was: <2>"},
		{"nextest", "tests::when_empty::nested", "failed 18 has items"},
		{"nextest", "hangs", "failed 0 test timeout"},
		{"node-test", "table 9", "failed 16 Expected values to be strictly equal: 2 !== 9"},
		{"mocha-xunit", "via helper", "failed 21 AssertionError [ERR_ASSERTION]: not positive"},
		{"jest", "cart is skipped", "skipped 0 "},
	} {
		shown, got := load(t, copyOf(t, c.project)), ""
		for _, test := range shown.Tests {
			if row, line := shown.Row(test), 0; row.Name == c.test {
				if row.FailedAt != nil {
					line = row.FailedAt.Line
				}
				got = fmt.Sprint(row.Status, " ", line, " ", row.Snippet)
			}
		}
		if got != c.want {
			t.Errorf("%s, %s: got %q, want %q", c.project, c.test, got, c.want)
		}
	}
}

func TestTheHintIsOnTheFailingLineAfterAnEdit(t *testing.T) {
	for project, c := range map[string]struct {
		file              string
		declared, failing int
	}{
		"gotestsum": {"cart/cart_test.go", 29, 31}, "jest": {"test/cart.test.js", 15, 16}, "nextest": {"src/lib.rs", 17, 18},
		"surefire": {"src/test/java/com/acme/CartTest.java", 21, 22}, "cppunit": {"test/cart_test.cpp", 18, 19},
	} {
		dir := copyOf(t, project)
		shown, path := load(t, dir), filepath.Join(dir, c.file)
		edited, lines := source.New(path, "\n\n\n"+read(t, dir, c.file)), map[int]view.Severity{}
		shown.SetSources(func(other string) *source.File {
			if other == path {
				return edited
			}
			return shown.Sources.Get(other)
		})
		for _, mark := range shown.Marks(path, view.MarkOptions{Limit: 100, Open: true}) {
			lines[mark.Site.Line+1-3] = mark.Severity
		}
		if lines[c.declared] != view.Error || lines[c.failing] != view.Hint {
			t.Errorf("%s: the marks were on %v", project, lines)
		}
	}
}

func TestAFilteredRunCarriesFailures(t *testing.T) {
	const results = "app/build/test-results/test/"
	passed := func(class, name string) string {
		return fmt.Sprintf(`<testsuite timestamp=%q><testcase classname=%q name=%q/></testsuite>`, clock.Now().Add(time.Second).Format(time.RFC3339), class, name)
	}
	for project, c := range map[string]struct {
		rerun   func(dir string)
		carried int
	}{
		"jest": {func(dir string) {
			clocktest.AwaitFileClock() // A skip ends a failure only after an edit.
			write(t, dir, "test/cart.test.js", strings.Replace(read(t, dir, "test/cart.test.js"), "it('hangs'", "it.skip('hangs'", 1))
			report := regexp.MustCompile(`(?s)<failure>.*?</failure>`).ReplaceAllString(read(t, dir, "junit.xml"), "<skipped/>")
			now := fmt.Sprintf("timestamp=%q", clock.Now().Format(time.RFC3339Nano))
			write(t, dir, "junit.xml", regexp.MustCompile(`timestamp=".*?"`).ReplaceAllString(report, now))
		}, 5},
		"gradle": {func(dir string) {
			must(t, os.RemoveAll(filepath.Join(dir, results)))
			write(t, dir, results+"TEST-com.acme.OrderTest.xml", passed("com.acme.OrderTest", "short()"))
		}, 5},
		// The class could be set up this time, although nothing says so.
		"surefire": {func(dir string) {
			write(t, dir, "target/surefire-reports/TEST-com.acme.DbTest.xml", passed("com.acme.DbTest", "reads"))
		}, 0},
		// Of eight failures and two packages that failed, one package now builds.
		"gotestsum": {func(dir string) { write(t, dir, "junit.xml", passed("example.com/shop/broken", "TestBroken")) }, 9},
	} {
		dir := copyOf(t, project)
		load(t, dir)
		c.rerun(dir)
		if summary := load(t, dir).Summary; summary.Carried != c.carried {
			t.Errorf("%s: %+v", project, summary)
		}
	}
}
