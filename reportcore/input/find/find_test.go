package find

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/settings"
)

func TestConventionalPathsNeedNoWalk(t *testing.T) {
	p := newProject(t, files{
		"output.json": output, "report/output.json": output, "reports/output.json": output, ".reports/output.json": output,
		"test-reports/output.json": output, "test-results/output.json": output, "a/output.json": output,
		"junit.xml": junit, "reports/B.XML": junit, "coverage.xml": coverage,
	})
	want := []string{"output.json", "report/output.json", "reports/output.json", "test-reports/output.json",
		".reports/output.json", "test-results/output.json", "junit.xml", "reports/B.XML"}
	p.expect(p.candidates(p.beforeWalk()), want...)

	found := p.afterWalk()
	p.expect(p.candidates(found), append(want, "a/output.json")...)
	first, last := found.Candidates[0], found.Candidates[len(want)]
	p.expect([]string{first.Origin, last.Origin, last.LastingName}, "conventional path", "walk", last.Path)
	if len(found.Passed) != 1 || !strings.Contains(p.reason(found, "coverage.xml"), "coverage") || first.Named {
		t.Errorf("%+v", found)
	}
}

func TestEmptyFolderWatchesTheUsualPlaces(t *testing.T) {
	p := newProject(t, nil)
	found := p.beforeWalk()
	p.expect(p.short(found.Folders...), ".", "report", "reports", "test-reports", ".reports", "test-results", ".pytest_cache/d/report-lsp", ".pytest_cache/v/cache")
	p.expect(slices.Concat(found.Problems, caches(found)))

	p.must(os.Remove(p.root))
	if problems := p.beforeWalk().Problems; len(problems) != 1 {
		t.Errorf("a missing workspace folder gave %q", problems)
	}
}

func TestSubprojects(t *testing.T) {
	p := newProject(t, files{
		"api/pytest.ini":                       "[pytest]\naddopts = --junitxml=out/j.xml",
		"web/.pytest_cache/v/cache/lastfailed": "{}",
		"lib/pyproject.toml":                   "",
		"own/tox.ini":                          "[pytest]\ncache_dir = ../.c",
		".c/v/cache/lastfailed":                "{}",
		"lint/setup.cfg":                       "[flake8]",
	})
	listing := Walk(t.Context(), p.root)
	p.write(files{"api/out/j.xml": junit, "lib/reports/output.json": output, "web/junit.xml": junit})
	found := Find(p.root, settings.Default(), listing)
	p.expect(p.candidates(found), "api/out/j.xml", "lib/reports/output.json", "web/junit.xml")
	p.expect(p.short(listing.PytestRoots...), "api", "lib", "own", "web")
	p.expect(p.short(caches(found)...), ".c/v/cache/lastfailed", "web/.pytest_cache/v/cache/lastfailed")
	p.expect(p.short(found.Folders[8:]...), "api", "api/out", "lib", "lib/reports", "own", ".c/d/report-lsp", ".c/v/cache",
		"web", "web/.pytest_cache/d/report-lsp", "web/.pytest_cache/v/cache")
}

func TestAReportInItsGapKeepsItsWatch(t *testing.T) {
	p := newProject(t, files{"a/b/archive/output_1.json": output, "c/junit.xml": "", "d/junit.xml": junit})
	listing := Walk(t.Context(), p.root)
	p.must(os.Remove(p.path("d/junit.xml")))
	found := Find(p.root, settings.Default(), listing)
	p.expect(p.candidates(found))
	p.expect(p.short(found.Folders[8:]...), "c", "d", "a/b")

	p.write(files{"a/b/output.json": output, "c/junit.xml": junit})
	p.expect(p.candidates(Find(p.root, settings.Default(), listing)), "c/junit.xml", "a/b/output.json")
}

func TestLinksGiveNoDuplicates(t *testing.T) {
	p := newProject(t, files{"build/output.json": output, "build/j.xml": junit, "z/r.xml": junit})
	p.must(os.Symlink("build", p.path("reports")))
	p.must(os.Symlink("z/r.xml", p.path("latest.xml")))
	p.must(os.Symlink("loop.xml", p.path("loop.xml")))
	p.must(os.Symlink("..", p.path("z/up")))
	p.expect(p.candidates(p.afterWalk()), "reports/output.json", "latest.xml", "reports/j.xml")
	if !slices.Contains(p.beforeWalk().Folders, p.path("z")) {
		t.Error("the folder of a link's target is not watched")
	}
}

func TestPytestConfiguration(t *testing.T) {
	t.Setenv("OUT", "o")
	long := strings.Repeat("  --ignore=some/long/path\n", 500)
	for _, c := range []struct{ file, text, want string }{
		{"pytest.ini", "[pytest]\naddopts = -q --html-report=./o", "o/output.json"},
		{"pytest.ini", "[pytest]\naddopts: --html-report o/page.html", "o/output.json"},
		{"pytest.ini", "[pytest]\naddopts = --html-report=page.html", "output.json"},
		{"pytest.ini", "[pytest]\naddopts = --html-report=x --html-report=o\nhtml_report = y", "o/output.json"},
		{"pytest.ini", "[pytest]\nhtml_report = o/r_%H%M.html", "o/output.json"},
		{"pytest.ini", "[pytest]\nhtml_report = 100% o%%d", "100% o%d/output.json"},
		{"pytest.ini", "[pytest]\nreport_junit = $OUT/j.xml", "o/j.xml"},
		{"pytest.ini", "[pytest]\naddopts = --junitxml=o/%Y.xml", "o/%Y.xml"},
		{"pytest.ini", "[pytest]\naddopts =\n" + long + "  --junitxml=o/j.xml", "o/j.xml"},
		{".pytest.ini", "\ufeff[pytest]\r\naddopts =\r\n  -q\r\n\r\n# it's off\r\n  ; --junitxml=x\r\n  --junit-xml 'o p/j'\r\n", "o p/j"},
		{"pytest.ini", "[pytest]\raddopts = --junitxml=o/j.xml\r", "o/j.xml"},
		{"tox.ini", "[testenv]\ncommands =\n  pytest --junitxml=x {posargs}\n[pytest]\naddopts = --report-junit=o/j.xml", "o/j.xml"},
		{"setup.cfg", "[tool:pytest]\naddopts = \"--junitxml=o/j.xml\"", "o/j.xml"},
		{"setup.cfg", "[tool:pytest]\n[tool:pytest-html-reporter.profiles.ci]\njunit = o/j.xml", "o/j.xml"},
		{"pyproject.toml", "[tool.pytest.ini_options]\naddopts = '-q --junitxml=o/j.xml'", "o/j.xml"},
		{"pyproject.toml", "[tool.pytest]\naddopts = ['--junitxml', 'o p/j.xml']", "o p/j.xml"},
		{"pyproject.toml", "[tool.pytest-html-reporter.profiles.ci]\npath = 'o'", "o/output.json"},
		{"pytest.toml", "[pytest]\nhtml_report = '${OUT}'", "o/output.json"},
	} {
		t.Run(c.file, func(t *testing.T) {
			p := newProject(t, files{c.file: c.text})
			found := p.beforeWalk()
			p.expect(found.Problems)
			if len(found.Passed) != 1 || !strings.HasPrefix(p.reason(found, c.want), "not written yet") {
				t.Errorf("%.80q: %v", c.text, found.Passed)
			}
			p.write(files{c.want: junit})
			found = p.afterWalk()
			p.expect(p.candidates(found), c.want)
			for _, got := range found.Candidates {
				if !got.Named || got.LastingName != got.Path || !strings.HasSuffix(got.Origin, " in "+c.file) {
					t.Errorf("%+v", got)
				}
			}
		})
	}
}

func TestConfiguredPathsOutsideTheProject(t *testing.T) {
	p := newProject(t, files{"up/j.xml": junit, "home/output.json": output, "abs/r.xml": junit})
	t.Setenv("HOME", p.path("home"))
	t.Setenv("USERPROFILE", p.path("home"))
	p.write(files{"w/pytest.toml": fmt.Sprintf("[pytest]\naddopts = ['--html-report=~/', '--junitxml=%s', '--report-junit=../up/j.xml']", p.path("abs/r.xml"))})
	p.expect(p.candidates(Find(p.path("w"), settings.Default(), Listing{})), "home/output.json", "up/j.xml", "abs/r.xml")
}

func TestBrokenPytestConfigurationIsOnlyListed(t *testing.T) {
	p := newProject(t, files{"pyproject.toml": "[tool.pytest\naddopts='--junitxml=x'", "pytest.ini": "[pytest]\naddopts='--junitxml=x", "output.json": output})
	found := p.beforeWalk()
	p.expect(p.candidates(found), "output.json")
	p.expect(found.Problems)
	if p.reason(found, "pyproject.toml") == "" || p.reason(found, "pytest.ini") == "" {
		t.Error(found.Passed)
	}
}

func TestDatedReportsAreOneSeries(t *testing.T) {
	p := newProject(t, files{
		"pytest.ini":           "[pytest]\nreport_junit = reports/%d%m%Y.xml",
		"reports/31122025.xml": junit, "reports/01012026.xml": junit, "reports/30122025.xml": junit, "reports/other.xml": junit,
	})
	p.age("reports/30122025.xml", 2*time.Hour)
	p.age("reports/31122025.xml", time.Hour)
	found := p.afterWalk()
	p.expect(p.candidates(found), "reports/01012026.xml", "reports/other.xml")
	p.expect(p.short(found.Candidates[0].LastingName), "reports/%d%m%Y.xml")
	p.expect(p.short(found.Candidates[0].Earlier...), "reports/30122025.xml", "reports/31122025.xml")
}

func TestDatedFoldersAreWatchedModestly(t *testing.T) {
	p := newProject(t, files{"pytest.ini": "[pytest]\nhtml_report = runs/%Y/%j/r.html"})
	if !slices.Contains(p.beforeWalk().Folders, p.path("runs")) {
		t.Error("the first run would be missed")
	}
	for day := 1; day <= 100; day++ {
		name := fmt.Sprintf("runs/2026/%03d", day)
		p.write(files{name + "/output.json": output})
		p.age(name+"/output.json", time.Duration(200-day)*time.Hour)
		p.age(name, time.Duration(200-day)*time.Hour)
	}
	p.write(files{"runs/2026/101/": ""})
	found := p.afterWalk()
	p.expect(p.candidates(found), "runs/2026/100/output.json")
	folders := p.short(found.Folders...)
	if len(folders) > 20 || !slices.Contains(folders, "runs/2026/101") || !slices.Contains(folders, "runs/2026") {
		t.Error(folders)
	}
}

func caches(found Found) []string { return slices.Sorted(maps.Keys(found.CacheRoots)) }
