package settings

import (
	"path/filepath"
	"testing"
)

func TestWhoNamedARoot(t *testing.T) {
	const toml, json = `test_roots = ["../r"]`, `{"pytestReport": {"test_roots": ["../r"]}}`
	for _, c := range []struct {
		from        sources
		fromProject bool
	}{
		{sources{own: toml}, true},
		{sources{"pyproject.toml": "[tool.pytest-report-lsp]\n" + toml}, true},
		{sources{vscode: json, "editor": json}, true},
		{sources{user: toml}, false},
		{sources{user: toml, own: toml}, false},
		{sources{"editor": json, own: toml}, false},
	} {
		if l, folder := load(t, c.from); l.FromProject(filepath.Join(folder, "../r")) != c.fromProject {
			t.Errorf("%v: want %v", c.from, c.fromProject)
		}
	}
}
