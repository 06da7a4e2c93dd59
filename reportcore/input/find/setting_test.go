package find

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
)

func TestReportsSetting(t *testing.T) {
	p := newProject(t, files{
		"output.json": output, "ci/output.json": output, "ci/old.json": output, "ci/a.xml": junit, "ci/cov.xml": coverage,
		"ci/page.html": "<html>", "ci/deep/b.xml": junit, "ci/archive/output_1.json": output, "ci/node_modules/c.xml": junit,
		"testdata/t.xml": junit, "odd[1].txt": "x", "empty/": "", ".pytest_cache/v/cache/lastfailed": "{}",
	})
	for _, c := range []struct {
		reports, want []string
		problem       string
	}{
		{reports: []string{"odd[1].txt", "ci/cov.xml"}, want: []string{"odd[1].txt", "ci/cov.xml"}},
		{reports: []string{"ci", "ci/a.xml"}, want: []string{"ci/output.json", "ci/a.xml", "ci/deep/b.xml", "ci/old.json"}},
		{reports: []string{"testdata"}, want: []string{"testdata/t.xml"}},
		{reports: []string{"**/*.xml"}, want: []string{"ci/a.xml", "ci/deep/b.xml"}},
		{reports: []string{"**/testdata/*.xml"}, want: []string{"testdata/t.xml"}},
		{reports: []string{"c?/**/*.json"}, want: []string{"ci/old.json", "ci/output.json"}},
		{reports: []string{"ci/d*"}, want: []string{"ci/deep/b.xml"}},
		{reports: []string{"ci/archive/output_1.json"}, want: []string{"ci/archive/output_1.json"}},
		{reports: []string{"no/x.xml", "ci/a.xml"}, want: []string{"ci/a.xml"}, problem: "x.xml: "},
		{reports: []string{"empty"}, problem: "empty: no report in this folder"},
		{reports: []string{"no/*.xml"}, problem: "*.xml: no report matches"},
		{reports: []string{"ci/[a"}, problem: "syntax error in pattern"},
	} {
		t.Run(strings.Join(c.reports, ","), func(t *testing.T) {
			p := project{t, p.root}
			found := Find(p.root, p.listing(c.reports...), Walk(t.Context(), p.root))
			p.expect(p.candidates(found), c.want...)
			p.expect(p.short(caches(found)...), ".pytest_cache/v/cache/lastfailed")
			if got := strings.Join(found.Problems, "\n"); (got == "") != (c.problem == "") || !strings.Contains(got, c.problem) {
				t.Errorf("problems: %q", got)
			}
			for _, got := range found.Candidates {
				if got.Named != slices.Contains(c.reports, p.short(got.Path)[0]) || got.Origin != "reports setting" {
					t.Errorf("%+v", got)
				}
			}
			if slices.Contains(found.Folders, p.path("ci/archive")) {
				t.Error("the archive is watched")
			}
		})
	}
}

func TestReportsSettingWatchesWhereReportsWillAppear(t *testing.T) {
	p := newProject(t, files{"builds/1/": "", "ci/sub/": ""})
	found := Find(p.root, p.listing("a/b/r.xml", "later", "builds/*/j.xml", "ci"), Listing{})
	p.expect(p.short(found.Folders...), ".", "a/b", "later", "builds", "builds/1", "ci", "ci/sub", ".pytest_cache/v/cache")
}

func TestDiscoverIfMissing(t *testing.T) {
	p := newProject(t, nil)
	s := p.listing("x/output.json")
	s.DiscoverIfMissing = true
	if found := Find(p.root, s, Listing{}); len(found.Problems) != 1 {
		t.Errorf("with nothing to show: %q", found.Problems)
	}

	p.write(files{"junit.xml": junit})
	found := Find(p.root, s, Listing{})
	p.expect(p.candidates(found), "junit.xml")
	p.expect(found.Problems)
	if p.reason(found, "x/output.json") == "" {
		t.Error("the missing path is not listed")
	}

	p.write(files{"x/output.json": output})
	p.expect(p.candidates(Find(p.root, s, Listing{})), "x/output.json")
}

func TestRotationIsNoProblem(t *testing.T) {
	p := newProject(t, files{"x/archive/output_1.json": output, "x/r.html": "", "junit.xml": junit})
	p.age("x/r.html", time.Minute)
	for _, name := range []string{"x/output.json", "x", "*/output.json"} {
		s := p.listing(name)
		s.DiscoverIfMissing = true
		found := Find(p.root, s, Listing{})
		p.expect(append(p.candidates(found), found.Problems...))
	}

	// Once the run has ended, a missing report was deleted.
	p.must(clock.SetFileTime(p.path("x/r.html"), clock.Now().Add(time.Second)))
	if found := Find(p.root, p.listing("x/output.json"), Listing{}); len(found.Problems) != 1 {
		t.Error(found.Problems)
	}
}
