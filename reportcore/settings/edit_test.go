package settings

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditsFitEveryWrittenForm(t *testing.T) {
	const (
		roots = "pytestReport.testRoots "
		suite = "test_suites = [{ name = 'x' }]"
	)
	for name, c := range map[string]struct{ folder, user, toml, action, old, path, want string }{
		"first root":       {path: "b", want: "folder " + roots + `[{"path":"b"}]`},
		"empty user list":  {user: `{"pytestReport":{"testRoots":[]}}`, path: "b", want: "folder " + roots + `[{"path":"b"}]`},
		"plain string":     {folder: `{"pytestReport":{"testRoots":"a"}}`, path: "b", want: "folder " + roots + `["a",{"path":"b"}]`},
		"already there":    {folder: `{"pytestReport":{"testRoots":["a"]}}`, path: "a", want: "folder " + roots + `["a"]`},
		"variable":         {folder: `{"pytestReport":{"testRoots":[{"name":"N","path":"${workspaceFolder}/a"}]}}`, old: "a", path: "b", want: "folder " + roots + `[{"name":"N","path":"b"}]`},
		"last of the user": {user: `{"pytestReport":{"testRoots":["a"]}}`, old: "a", want: "user " + roots + "null"},
		"old key":          {user: `{"xml-tests-explorer":{"test_roots":["a"]}}`, old: "a", want: "folder " + roots + "[]"},
		"implied root":     {toml: suite, path: "b", want: "folder " + roots + `[".",{"path":"b"}]`},
		"implied removed":  {toml: suite, old: ".", want: "because test_suites is set"},
		"from a file":      {toml: "test_roots = 'a'", path: "b", want: "set in pytest-report-lsp.toml"},
		"other spelling":   {folder: `{"pytestReport":{"test_roots":["a"]}}`, old: "a", want: "rename pytestReport.test_roots"},
		"clear":            {folder: `{"pytestReport":{"reports":"a.xml"}}`, action: "clear", want: "folder pytestReport.reports null"},
		"clear an old key": {user: `{"pytestHtmlReporter":{"reportJsonPaths":"a"}}`, action: "clear", want: "folder pytestReport.reports []"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("XDG_CONFIG_HOME", t.TempDir())
			e := Editing{Folder: t.TempDir(), Scopes: []Scope{{Scope: "folder"}, {Scope: "user"}}}
			for i, text := range []string{c.folder, c.user} {
				if err := json.Unmarshal([]byte(text), &e.Scopes[i].Settings); text != "" && err != nil {
					t.Fatal(err)
				}
			}
			if err := os.WriteFile(filepath.Join(e.Folder, "pytest-report-lsp.toml"), []byte(c.toml), 0o600); err != nil {
				t.Fatal(err)
			}
			e.InForce = Load(e.Folder, Overrides{})
			whole := func(name string) string {
				if name == "" {
					return ""
				}
				return filepath.Join(e.Folder, name)
			}
			edit, err := e.ReplaceRoot(whole(c.old), whole(c.path))
			if c.action == "clear" {
				edit, err = e.ClearReports()
			}
			written, _ := json.Marshal(edit.Value)
			got := edit.Scope + " " + edit.Key + " " + string(written)
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, c.want) {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}
