package code

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/system/checkout"
)

func (s *sample) git(args ...string) string {
	s.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		s.Skip("git is not installed")
	}
	output, err := exec.Command("git", append([]string{"-C", s.root, "-c", "user.name=test", "-c", "user.email=test@example.com"}, args...)...).Output()
	s.must(err)
	return string(output)
}

func (s *sample) listed() (paths []string) {
	found := walk(s.Context(), s.root)
	s.must(found.err)
	for _, file := range slices.Concat(found.files...) {
		paths = append(paths, file.path)
	}
	slices.Sort(paths)
	return paths
}

func TestProjectOf(t *testing.T) {
	s := newSample(t, "../.git/HEAD", "", "../../.git/HEAD", "", "a/.hg/x", "", "a/b/.git", "gitdir: x")
	for folder, want := range map[string]string{"a": "a", "a/x/y": "a", "a/b/c": "a/b", "plain/x": "plain/x", "..": ".."} {
		if got := checkout.ProjectOf(s.path(folder)); got != s.path(want) {
			t.Errorf("the project of %s is %s, want %s", folder, got, want)
		}
	}
}

func TestOtherProjects(t *testing.T) {
	s := newSample(t, "a.py", "", ".gitignore", "/vendor\n*.gen", "vendor/lib/b.py", "", "nested/c.gen", "")
	s.git("init")
	s.git("add", "a.py")
	s.git("commit", "-m", "first")
	s.git("worktree", "add", "trees/feature")
	s.git("-c", "protocol.file.allow=always", "submodule", "add", s.root, "module")
	s.git("init", "vendor/lib")
	s.git("init", "nested")
	for folder, want := range map[string]bool{"trees/feature": true, "vendor/lib": true, "module": false, "nested": false, ".": false} {
		if checkout.IsOtherProject(s.root, s.path(folder)) != want {
			t.Errorf("%s is another project: want %v", folder, want)
		}
	}
	if got, want := s.listed(), []string{".gitignore", ".gitmodules", "a.py", "module/a.py", "nested/c.gen"}; !slices.Equal(got, want) {
		t.Errorf("listed %q, want %q", got, want)
	}
	s.write(".git/info/exclude", "a.py")
	s.root = s.path("trees/feature")
	if got := s.listed(); len(got) != 0 {
		t.Errorf("a worktree lists %q, which its main checkout excludes", got)
	}
}

func TestIgnoreRulesAgreeWithGit(t *testing.T) {
	s := newSample(t, "../.gitconfig", "[alias]\n\tst = status\n[core]\n\texcludesFile = ~/excludes\n", "../excludes", "*.global\n")
	s.git("init")
	s.write(".git/info/exclude", "*.local\n!kept.global\n")
	for _, folder := range []string{"", "a/", "a/b/", "a/a/b/", "b/", "b/a/", "c/a/x/b/"} {
		for _, name := range []string{"x.py", "y.c", "z", "{y,z}", "#z", "!z", "x.global", "kept.global", "x.local", "x y"} {
			s.write(folder+name, "")
		}
	}
	for _, rules := range []string{
		"", "a", "/a", "a/", "z/", "a/b", "*.py", "/*.py", "a/*.py", "**/b", "**/a/b", "a/**", "a/**/b", "a/**/", "**/a/**/z", "**", "**/",
		"a/**\n!a/z", "a/\n!a/z", "a/*\n!a/b", "*\n!*/\n!*.py", "*.py\n!a/", "!x.local", "?.[ch]", "[!x].*", "[^x].*", "[a-x].py", "[",
		"{y,z}", `\#z`, "#z", `\!z`, "z  ", `x\ y`, "z\r\ny.c\r\n", "\ufeffz", "x**y", "**.py", "x**", "/", "!", `z\`,
	} {
		for _, files := range [][]string{{".gitignore", rules, "a/.gitignore", ""}, {".gitignore", "y.c", "a/.gitignore", "!y.c\n" + rules}} {
			s.write(files...)
			want := strings.FieldsFunc(s.git("ls-files", "-zco", "--exclude-standard"), func(r rune) bool { return r == 0 })
			if got := s.listed(); !slices.Equal(got, want) {
				t.Errorf("with %q, listed\n%q, want\n%q", files, got, want)
			}
		}
	}
}

func TestIgnoreRulesNeedNoCheckout(t *testing.T) {
	s := newSample(t, "../.config/git/ignore", "b.py", ".gitignore", "c.py\n.gitignore", "a.py", "", "b.py", "", "c.py", "")
	if got := s.listed(); !slices.Equal(got, []string{"a.py"}) {
		t.Errorf("listed %q", got)
	}
}
