package find

import (
	"context"
	"fmt"
	"os"
	"testing"

	"pytest-report-lsp/reportcore/settings"
)

func TestWalkSkips(t *testing.T) {
	content := files{".gitignore": "build", "e1/pyvenv.cfg": "", "e2/conda-meta/": "", "r/output.json": output}
	for _, folder := range []string{".git", "a/node_modules", "a/site-packages", ".tox", "e1", "e2/lib", "a/testdata", "fixtures",
		"r/archive", "build", "docs/archive", ".hidden"} {
		content[folder+"/j.xml"] = junit
	}
	p := newProject(t, content)
	p.must(os.Symlink("fixtures", p.path("link")))
	p.expect(p.short(Walk(t.Context(), p.root).Reports...), ".hidden/j.xml", "build/j.xml", "r/output.json", "docs/archive/j.xml")
	for _, top := range []string{"a/testdata", "e1", "link"} {
		p.expect(p.short(Walk(t.Context(), p.path(top)).Reports...), top+"/j.xml")
	}
}

func TestBoundKeepsTheShallowReportsAndSaysSo(t *testing.T) {
	p := newProject(t, files{"z/j.xml": junit, "a/b/c/j.xml": junit})
	s := listTree(t.Context(), p.root, 4, func(string) {})
	p.expect(p.short(s.Reports...), "z/j.xml")
	if problems := Find(p.root, settings.Default(), s).Problems; !s.Bounded || len(problems) != 1 {
		t.Error(s.Bounded, problems)
	}
}

func TestCancelledWalkClaimsNoBound(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if s := Walk(ctx, newProject(t, files{"j.xml": junit}).root); !s.Equal(Listing{}) {
		t.Errorf("%+v", s)
	}
}

func TestFolderOfXMLData(t *testing.T) {
	p := newProject(t, files{"d/z-junit.xml": junit})
	for i := range 300 {
		p.write(files{fmt.Sprintf("d/%d.xml", i): "<annotation/>", fmt.Sprintf("r/%d.xml", i): junit})
	}
	s := Walk(t.Context(), p.root)
	if len(s.Reports) != 301 || s.opened > 300+maxOthers+2 {
		t.Errorf("%d reports, %d opened", len(s.Reports), s.opened)
	}
	passed := Find(p.root, settings.Default(), s).Passed
	p.expect([]string{passed[len(passed)-1].Reason}, "100 more files below it are no reports")
}

func TestSurveyEqual(t *testing.T) {
	p := newProject(t, files{"a/j.xml": junit})
	for name, matters := range map[string]bool{"a/b.py": false, "b/output.json": true, "c/pytest.ini": true} {
		before := Walk(t.Context(), p.root)
		p.write(files{name: ""})
		if before.Equal(Walk(t.Context(), p.root)) == matters {
			t.Errorf("after %s", name)
		}
	}
}

func TestSourceFiles(t *testing.T) {
	p := newProject(t, files{"a/testdata/x.py": "", "fixtures/x.py": "", "env/pyvenv.cfg": "", "env/x.py": "", "node_modules/x.py": "", "m.cpp": ""})
	p.must(os.Symlink("m.cpp", p.path("x.py")))
	p.must(os.Symlink("a", p.path("link")))
	found := SourceFiles(t.Context(), p.root)
	p.expect(p.short(found["x.py"]...), "x.py", "fixtures/x.py", "a/testdata/x.py")
	if len(found) != 2 {
		t.Error(found)
	}
}

func BenchmarkWalk200000Files(b *testing.B) {
	p := newProject(b, nil)
	for i := range 10_000 {
		folder := fmt.Sprintf("p%d/m%d/", i/100, i%100)
		p.write(files{folder + "0.py": ""})
		for j := 1; j < 20; j++ {
			p.must(os.Link(p.path(folder+"0.py"), p.path(fmt.Sprintf("%stest_module_%d.py", folder, j))))
		}
	}
	p.write(files{"p99/m99/j.xml": junit})
	for b.Loop() {
		p.expect(p.short(Walk(b.Context(), p.root).Reports...), "p99/m99/j.xml")
	}
}
