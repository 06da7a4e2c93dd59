package server

import (
	"os"
	"path/filepath"
	"testing"

	"pytest-report-lsp/reportcore/system/disk"
)

func TestURIToPath(t *testing.T) {
	for _, c := range [][3]string{
		{"linux", "file:///a%20b/%C3%A9%23.py", "/a b/é#.py"},
		{"linux", "file:///a b/é#1?.py", "/a b/é#1?.py"},
		{"linux", "file:///50%/a+b.py", "/50%/a+b.py"},
		{"linux", "file:///%2520", "/%20"},
		{"linux", "FILE://localhost/a", "/a"},
		{"linux", "file:/a", "/a"},
		{"linux", "file:///c%3A/a", "/c:/a"},
		{"linux", "file://elsewhere/a", ""},
		{"linux", "untitled:Untitled-1", ""},
		{"linux", "git:/a.py?%7B%7D", ""},
		{"linux", "", ""},
		{"windows", "file:///c%3A/Work/a.py", `C:\Work\a.py`},
		{"windows", "file:///c%3a/Work/a.py", `C:\Work\a.py`},
		{"windows", "file:///C:/Work/a.py", `C:\Work\a.py`},
		{"windows", "file://server/share/a%20b.py", `\\server\share\a b.py`},
		{"windows", "file:////server/share/a.py", `\\server\share\a.py`},
		{"windows", "file://wsl%24/Debian/a.py", `\\wsl$\Debian\a.py`},
	} {
		if got := pathOn(c[0], c[1]); got != c[2] {
			t.Errorf("on %s, %s is %q, want %q", c[0], c[1], got, c[2])
		}
		if got := pathOn(c[0], disk.URIOn(c[0], c[2])); c[2] != "" && got != c[2] {
			t.Errorf("on %s, %q came back as %q", c[0], c[2], got)
		}
	}
}

func TestPathToURI(t *testing.T) {
	for _, c := range [][3]string{
		{"linux", `/a b/é#?\.py`, "file:///a%20b/%C3%A9%23%3F%5C.py"},
		{"windows", `C:\Work\a.py`, "file:///C:/Work/a.py"},
		{"windows", `\\server\share\a.py`, "file://server/share/a.py"},
	} {
		if got := disk.URIOn(c[0], c[1]); got != c[2] {
			t.Errorf("on %s, %q is %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestURIsKeepTheEditorsSpelling(t *testing.T) {
	u, work := newURIs(), filepath.FromSlash("/real/work")
	u.folders = []folder{{uri: "file:///c%3A/Work/", real: work}}
	if got := u.uri(filepath.Join(work, "a b.py")); got != "file:///c%3A/Work/a%20b.py" {
		t.Error(got)
	}
	if got := u.uri(work + "shop"); got != disk.URI(work+"shop") {
		t.Error(got)
	}
}

// A hard link stands in for a file system that ignores letter case.
func TestSameFileInOtherLetterCase(t *testing.T) {
	dir := t.TempDir()
	known, other, namesake := filepath.Join(dir, "test_a.py"), filepath.Join(dir, "Test_A.py"), filepath.Join(t.TempDir(), "test_a.py")
	for _, err := range []error{os.WriteFile(known, nil, 0o600), os.WriteFile(namesake, nil, 0o600), os.Link(known, other)} {
		if err != nil && !os.IsExist(err) {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{known: known, other: known, namesake: namesake} {
		if got := sameFile(path, []string{known}); got != want {
			t.Errorf("%s is taken for %s", path, got)
		}
	}
}
