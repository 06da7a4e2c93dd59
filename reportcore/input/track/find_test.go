package track

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
)

func TestPanicInOneReader(t *testing.T) {
	var files []wanted
	for i := range 8 {
		path := filepath.Join(t.TempDir(), fmt.Sprint(i, ".xml"))
		if err := os.WriteFile(path, []byte(`<testsuite><testcase name="a"/></testsuite>`), 0o600); err != nil {
			t.Fatal(err)
		}
		files = append(files, fileAt(find.Candidate{Path: path, LastingName: path}, settings.Folder{}, format.Read))
		if i%2 == 1 {
			files[i].read = func([]byte) (*result.Run, error) { panic("in a reader") }
		}
	}
	s := &search{Tracker: &Tracker{byName: map[string]*Report{}}}
	s.track(files, nil)
	for i, report := range s.Reports {
		if named := strings.Contains(strings.Join(s.Problems, "\n"), report.Path+": internal error: in a reader"); named != (i%2 == 1) || named != (report.File == nil) {
			t.Errorf("report %d: run %v, problems %q", i, report.File, s.Problems)
		}
	}
	if len(s.Reports) != len(files) {
		t.Errorf("%d reports", len(s.Reports))
	}
}
