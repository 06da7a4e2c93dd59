package code

import (
	"os"
	"os/exec"
	"slices"
	"testing"

	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

func (s *sample) git(args ...string) {
	s.Helper()
	options := []string{"-C", s.root, "-c", "user.name=test", "-c", "user.email=test@example.com"}
	s.must(exec.Command("git", append(options, args...)...).Run())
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
	want := []string{".gitignore", ".gitmodules", "a.py", "module/a.py", "nested/c.gen"}
	if got := s.listed(); !slices.Equal(got, want) {
		t.Errorf("listed %q, want %q", got, want)
	}
	s.write(".git/info/exclude", "b.py", "trees/feature/b.py", "")
	s.root = s.path("trees/feature")
	if got := s.listed(); !slices.Equal(got, []string{"a.py"}) {
		t.Errorf("a worktree lists %q, though its main checkout excludes b.py", got)
	}
}

func TestGitSaysWhatIsIgnored(t *testing.T) {
	for name, ignore := range map[string]func(*sample){
		"include": func(s *sample) {
			s.write("../.gitconfig", "[include]\npath = more", "../more", "[core]\nexcludesFile = ~/rules")
		},
		"own settings": func(s *sample) { s.git("config", "core.excludesFile", s.path("../rules")) },
		"GIT_CONFIG_GLOBAL": func(s *sample) {
			s.write("../elsewhere", "[core]\nexcludesFile = ~/rules")
			s.Setenv("GIT_CONFIG_GLOBAL", s.path("../elsewhere"))
		},
		"character class": func(s *sample) { s.write(".git/info/exclude", "local[[:digit:]].py") },
		"in a hook of another checkout": func(s *sample) {
			s.write(".git/info/exclude", "local*")
			s.git("init", "../other")
			s.Setenv("GIT_DIR", s.path("../other/.git"))
			s.Setenv("GIT_INDEX_FILE", s.path("../other/.git/index"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSample(t, "../rules", "local*", "a.py", "", "local1.py", "", "local2.py", "")
			s.git("init")
			s.git("add", "local2.py")
			ignore(s)
			if got := s.listed(); !slices.Equal(got, []string{"a.py", "local2.py"}) {
				t.Errorf("listed %q", got)
			}
		})
	}
}

func TestARepositorysFileMonitorIsNotRun(t *testing.T) {
	s := newSample(t, "a.py", "", "nested/b.py", "")
	s.git("init")
	s.git("init", "nested")
	s.git("add", "a.py")
	s.git("config", "core.fsmonitor", "echo >../ran")
	s.listed()
	checkout.IsOtherProject(s.root, s.path("nested"))
	if disk.Exists(s.path("../ran")) {
		t.Error("the program was run")
	}
	if s.git("ls-files", "--others"); !disk.Exists(s.path("../ran")) {
		t.Error("plain git does not run it either, so this test shows nothing")
	}
}

func TestEmptyFoldersAreWatchedUnlessIgnored(t *testing.T) {
	s := newSample(t, ".gitignore", "build/\n*.gen", "build/deep/a.py", "", "new/build/a.py", "", "made/a.gen", "")
	s.git("init")
	s.must(os.MkdirAll(s.path("new/empty"), 0o700))
	want := []string{s.root, s.path("made"), s.path("new"), s.path("new/empty")}
	if got := s.read().Folders(); !slices.Equal(got, want) {
		t.Errorf("the folders are %q, want %q", got, want)
	}
}

func TestWithoutGitIgnoreRulesKeepTextOut(t *testing.T) {
	s, seen := newSample(t, "a.py", "a", "sub/deep/b.py", "b"), map[Version]bool{}
	expect := func(texts ...string) {
		t.Helper()
		if reader, version := s.record(seen); version == 0 || !slices.Equal(s.keptTexts(reader), texts) {
			t.Errorf("version %d has the texts %q, want %q", version, s.keptTexts(reader), texts)
		}
	}
	expect("a", "b")
	s.write("sub/.hgignore", "other.py")
	expect("a")
	s.git("init")
	expect("a", "b")
	t.Setenv("PATH", "")
	expect()
}

func TestIgnoreRulesNeedNoCheckout(t *testing.T) {
	s := newSample(t, "../.config/git/ignore", "b.py", ".gitignore", "c.py\n.gitignore\nlib/")
	s.write("a.py", "", "b.py", "", "c.py", "", "lib/d.py", "")
	s.git("init", "lib")
	if got := s.listed(); !slices.Equal(got, []string{"a.py"}) || !checkout.IsOtherProject(s.root, s.path("lib")) {
		t.Errorf("listed %q", got)
	}
}
