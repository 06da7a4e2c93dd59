package collate_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// manyFiles has 1,000 failures in 500 files of 20 tests, under a rootdir.
func manyFiles(t testing.TB, rootdir string, xml bool) (p *project, report string) {
	p = newProject(t, filepath.Join(rootdir, "pytest.ini"), "")
	var text strings.Builder
	for i := range 20 {
		fmt.Fprintf(&text, "def test_%d():\n    total = add(1, 2)\n    assert total == %d\n\n\n", i, i)
	}
	var records []string
	for i := range 500 {
		path := fmt.Sprintf("tests/part%d/test_%d.py", i%25, i)
		p.write(filepath.Join(rootdir, path), text.String())
		suite := path
		if xml {
			suite = strings.ReplaceAll(strings.TrimSuffix(path, ".py"), "/", ".")
		}
		for _, n := range []int{4, 17} {
			records = append(records, fmt.Sprintf("ERROR %s test_%d >   assert total == %[2]d\nE   assert 3 == %[2]d\n\n/ci/%s:%d: AssertionError", suite, n, path, 5*n+3))
		}
	}
	if xml {
		p.junit("junit.xml", records...)
		return p, "junit.xml"
	}
	p.plugin(".", records...)
	return p, "output.json"
}

// place does all that lies between a report's bytes and its failures' lines,
// with nothing remembered. It counts them, and all must be exact.
func (p *project) place(paths ...string) (exact int) {
	for i := range paths {
		paths[i] = filepath.Join(p.dir, paths[i])
	}
	overrides := settings.Overrides{Reports: paths, Editor: []byte(`{"history": {"enabled": false}}`)}
	loaded, err := reportcore.Open(reportcore.Config{Folders: []string{p.dir}, Overrides: overrides}).Load(p.Context(), nil)
	p.must(err)
	finder := lang.NewFinder(loaded.Sources.Get)
	for _, test := range loaded.Tests {
		if kind := finder.Place(test.Target, test.Name).Kind; kind != locate.Exact {
			p.Fatalf("%s is %s", test.Name, kind)
		}
		exact++
	}
	return exact
}

func BenchmarkPlace1000FailuresIn500Files(b *testing.B) {
	for name, rootdir := range map[string]string{"at the top": ".", "inferred": "services/shop"} {
		for _, xml := range []bool{false, true} {
			p, report := manyFiles(b, rootdir, xml)
			b.Run(name+"/"+report, func(b *testing.B) {
				for b.Loop() {
					if exact := p.place(report); exact != 1000 {
						b.Fatal(exact)
					}
				}
			})
		}
	}
}

// BenchmarkOneFile has thousands of failing classes in one file, in both formats.
func BenchmarkOneFile(b *testing.B) {
	for _, sameName := range []bool{false, true} {
		for _, classes := range []int{1000, 4000} {
			var text strings.Builder
			var plugin, junit []string
			for i := range classes {
				name := map[bool]string{false: fmt.Sprint("test_", i), true: "test_x"}[sameName]
				fmt.Fprintf(&text, "class Test%d:\n    def %s(self):\n        assert 0\n", i, name)
				plugin = append(plugin, fmt.Sprintf("FAIL t.py %s assert %d is None", name, i))
				junit = append(junit, fmt.Sprintf("FAIL t.Test%d %s E   assert %[1]d is None\n\nt.py:%[3]d: AssertionError", i, name, 3*i+3))
			}
			p := newProject(b, "t.py", text.String())
			p.plugin(".", plugin...)
			p.sameRun()
			p.junit("junit.xml", junit...)
			b.Run(fmt.Sprintf("sameName=%v/%d", sameName, classes), func(b *testing.B) {
				for b.Loop() {
					if exact := p.place("output.json", "junit.xml"); exact != classes {
						b.Fatal(exact)
					}
				}
			})
		}
	}
}
