package page_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/page"
)

// numbered repeats a format, with each number below n as its one argument.
func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func sameNamedTests(n int) map[string]string {
	records := numbered(n, `"%d": {"status": "FAIL", "message": "assert %[1]d", "test_name": "test_same"},`)
	return map[string]string{
		"test_a.py":   numbered(n, "class Test%d:\n    def test_same(self): assert 0\n"),
		"output.json": `{"content": {"suites": {"0": {"suite_name": "test_a.py", "tests": {` + strings.TrimSuffix(records, ",") + `}}}}, "start_time": 1700000000}`,
	}
}

func reportsOfTheSameTests(n int) map[string]string {
	files := map[string]string{"test_a.py": numbered(20, "def test_%d(): assert 0\n")}
	for i := range n {
		cases := numbered(20, `<testcase classname="test_a" name="test_%d"><failure message="no `+fmt.Sprint(i)+`"/></testcase>`)
		files[fmt.Sprintf("junit-e%dx.xml", i)] = `<testsuite name="pytest">` + cases + `</testsuite>`
	}
	return files
}

// Ten times the input should cost little more than ten times as much.
func BenchmarkGrowthOfAnExport(b *testing.B) {
	b.Setenv("XDG_CONFIG_HOME", b.TempDir())
	for name, shape := range map[string]func(int) map[string]string{"same-named tests": sameNamedTests, "reports of the same tests": reportsOfTheSameTests} {
		for _, n := range []int{100, 1000} {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				dir := b.TempDir()
				for name, text := range shape(n) {
					if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
						b.Fatal(err)
					}
				}
				for b.Loop() {
					b.Setenv("XDG_STATE_HOME", b.TempDir())
					workspace := reportcore.Open(reportcore.Config{Folders: []string{dir}})
					loaded, err := workspace.Load(b.Context(), nil)
					if err = errors.Join(err, workspace.Close()); err != nil || len(loaded.Tests) == 0 {
						b.Fatal("no tests were loaded: ", err)
					}
					if _, err := page.LinkedHTML(view.New(loaded), ""); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
