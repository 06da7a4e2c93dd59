//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/fakeeditor"
)

const (
	jsonReport = "report/output.json"
	xmlReport  = "report/junit.xml"
)

// runOracle runs the awkward project once, for both reports.
func runOracle(t *testing.T, args ...string) (workspace string, truths []truth) {
	top := unpack(t, "project.txtar")
	workspace = filepath.Join(top, "services")
	env := []string{"PYTHONPATH=" + fixtures + string(os.PathListSeparator) + filepath.Join(top, "elsewhere")}
	args = append([]string{"--html-report=report", "--junitxml=" + xmlReport}, args...)
	return workspace, pytest(t, filepath.Join(workspace, "shop"), env, args...)
}

// alone hides the other report while it looks at one.
func alone(t *testing.T, rootdir, report string, look func(t *testing.T)) {
	other := filepath.Join(rootdir, jsonReport)
	if report == jsonReport {
		other = filepath.Join(rootdir, xmlReport)
	}
	must(t, os.Rename(other, other+".hidden"))
	t.Run(filepath.Base(report), look)
	must(t, os.Rename(other+".hidden", other))
}

// noLine reports whether nothing says which line is a failure's: a loop at the
// top of its module made the test, or --tb=line left out its traceback.
func noLine(p pair) bool {
	return strings.HasPrefix(p.Name, "test_global_") ||
		(p.Name == "(collection error)" && p.truth.Class == "" || p.Name == "test_conditional") && !strings.Contains(p.Message, ".py")
}

func TestOracle(t *testing.T) {
	t.Parallel()
	for name, args := range map[string]string{
		"plain":            "-p no:randomly",
		"shuffled":         "-p randomly -p no:xdist -p no:cacheprovider --randomly-seed=1 --tb=long",
		"shuffled, cached": "-p randomly --randomly-seed=2 --tb=short",
		"xdist":            "-p no:randomly -n 2 --color=yes",
		"no cache":         "-p no:randomly -p no:cacheprovider --tb=line",
		"xunit1":           "-p no:randomly -o junit_family=xunit1 --tb=native",
		"prefix":           "-p no:randomly --junit-prefix=py3.linux --color=yes --tb=short",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			workspace, truths := runOracle(t, strings.Fields(args)...)
			rootdir := filepath.Join(workspace, "shop")
			alone(t, rootdir, jsonReport, func(t *testing.T) {
				pairs := compare(t, load(t, workspace), truths)
				if len(pairs) < 100 {
					t.Errorf("only %d failures", len(pairs))
				}
				for _, p := range pairs {
					sharesName := slices.ContainsFunc(truths, func(other truth) bool {
						return other.Path == p.Path && other.Class != p.truth.Class && function(other.Name) == function(p.Name)
					})
					// Only pytest's cache can say which class these are in.
					classless := strings.Contains(args, "no:cacheprovider") && slices.Contains([]string{"test_from_library", "test_from_factory", "test_set_up", "test_set_down"}, p.Name)
					if p.Placement != locate.Exact && !noLine(p) && !classless && (!sharesName || p.Placement != locate.Ambiguous) {
						t.Errorf("not exact: %v", p)
					}
				}
				checkSnippets(t, pairs)
			})
			expectExact := func(t *testing.T, rows []view.Row) {
				pairs := compare(t, rows, truths)
				for _, p := range pairs {
					if p.Placement != locate.Exact && !noLine(p) {
						t.Errorf("not exact: %v", p)
					}
				}
				checkSnippets(t, pairs)
			}
			alone(t, rootdir, xmlReport, func(t *testing.T) { expectExact(t, load(t, workspace)) })
			t.Run("both, by the command line", func(t *testing.T) { expectExact(t, status(t, workspace)) })
			t.Run("both, in an editor", func(t *testing.T) { checkEditor(t, workspace, truths, !strings.Contains(args, "--tb=line")) })
		})
	}
}

// checkEditor looks for every failure's diagnostic, and for what tracebacks add.
func checkEditor(t *testing.T, workspace string, truths []truth, traced bool) {
	editor := serve(t, workspace)
	defer shutDown(t, editor)
	must(t, editor.Await(patient(t), func(s fakeeditor.State) bool { return s.Loaded() && len(s.Status.Reports) == 2 }))
	expect := func(path string, line, severity int, text string) {
		if !slices.ContainsFunc(editor.Diagnostics(path), func(d fakeeditor.Diagnostic) bool {
			return d.Range.Start.Line == line-1 && d.Severity == severity && strings.Contains(fmt.Sprint(d.Message, d.Related), text)
		}) {
			t.Errorf("no diagnostic at %s:%d has %q", path, line, text)
		}
	}
	for _, p := range compare(t, load(t, workspace), truths) {
		if !noLine(p) {
			expect(p.Path, p.truth.Line, fakeeditor.Error, function(p.Name))
		}
	}
	if traced {
		const plain = "shop/tests/test_plain.py"
		lineOf := func(path, text string) int {
			data, err := os.ReadFile(editor.Path(path))
			must(t, err)
			before, _, _ := strings.Cut(string(data), text)
			return strings.Count(before, "\n") + 1
		}
		expect("shop/conftest.py", lineOf("shop/conftest.py", "raise ConnectionError"), fakeeditor.Error, "3 tests fail here")
		expect(plain, lineOf(plain, "def test_deep_frame"), fakeeditor.Error, "src/shop/money.py")
		for _, text := range []string{"assert 1 == 2", "money.divide", "raise ExceptionGroup", `assert "größe"`, "assert (\n", `raise ValueError("wrapped")`} {
			expect(plain, lineOf(plain, text), fakeeditor.Hint, "failed here")
		}
	}
}

func function(name string) string {
	name, _, _ = strings.Cut(name, "[")
	return name
}

func checkSnippets(t *testing.T, pairs []pair) {
	for _, p := range pairs {
		right := showsError(p.Row, p.truth)
		switch raised := p.truth.Errors[0]; {
		case p.Message == "":
			right = p.Snippet == view.NoMessage
		case raised == "":
			right = p.Snippet == "[XPASS(strict)]"
		case strings.Contains(raised, "FixtureLookupError"):
			right = strings.HasPrefix(p.Snippet, "fixture '") && strings.HasSuffix(p.Snippet, "' not found")
		case strings.Contains(raised, "DocTestFailure"):
			right = strings.HasPrefix(p.Snippet, ">>> ") && strings.Contains(p.Snippet, "Expected")
		case p.Name == "test_group" && strings.Contains(p.Message, "Exception Group Traceback"):
			right = p.Snippet == "ValueError: 1 (and 1 more in its group)"
		case strings.HasPrefix(raised, "Failed: "):
			right = right || strings.HasPrefix(p.Snippet, strings.TrimPrefix(raised, "Failed: "))
		case p.Name == "test_long_message" && !strings.Contains(p.Message, "test_long_message"):
			// With no traceback, its second line cannot be told from a chained exception.
			right = right || p.Snippet == "TypeError: only quoted"
		}
		if !right {
			t.Errorf("%s raised %q; its snippet is %q, from %q", p.truth.ID, p.truth.Errors, p.Snippet, p.Message)
		}
	}
}
