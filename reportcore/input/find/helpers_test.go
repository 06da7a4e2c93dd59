package find

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/clock"
)

const (
	output   = `{"content": {"suites": {}}}`
	junit    = `<testsuite name="pytest"><testcase classname="a" name="b"/></testsuite>`
	coverage = `<coverage line-rate="1"><packages/></coverage>`
)

type files map[string]string

// project is a folder on disk. Its name has characters that are special in patterns.
type project struct {
	testing.TB
	root string
}

func newProject(t testing.TB, content files) project {
	p := project{t, filepath.Join(t.TempDir(), "w[1] %d")}
	p.must(os.Mkdir(p.root, 0o755))
	p.write(content)
	return p
}

func (p project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p project) path(name string) string { return filepath.Join(p.root, name) }

// write makes files, and a folder for a name that ends in a slash.
func (p project) write(content files) {
	for name, text := range content {
		if strings.HasSuffix(name, "/") {
			p.must(os.MkdirAll(p.path(name), 0o755))
			continue
		}
		p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
		p.must(os.WriteFile(p.path(name), []byte(text), 0o644))
	}
}

func (p project) age(name string, by time.Duration) {
	p.must(clock.SetFileTime(p.path(name), clock.Now().Add(-by)))
}

func (p project) short(paths ...string) (names []string) {
	for _, path := range paths {
		if path == p.root {
			path = "."
		}
		names = append(names, filepath.ToSlash(strings.TrimPrefix(path, p.root+string(filepath.Separator))))
	}
	return names
}

func (p project) candidates(found Found) (names []string) {
	for _, c := range found.Candidates {
		names = append(names, p.short(c.Path)...)
	}
	return names
}

func (p project) reason(found Found, name string) string {
	for _, passed := range found.Passed {
		if passed.Path == p.path(name) {
			return passed.Reason
		}
	}
	return ""
}

func (p project) beforeWalk() Found { return Find(p.root, settings.Default(), Listing{}) }
func (p project) afterWalk() Found {
	return Find(p.root, settings.Default(), Walk(p.Context(), p.root))
}

func (p project) listing(reports ...string) (s settings.Settings) {
	for _, name := range reports {
		s.Reports = append(s.Reports, p.path(name))
	}
	return s
}

func (p project) expect(got []string, want ...string) {
	p.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		p.Errorf("-want +got:\n%s", diff)
	}
}
