package find

import (
	"os"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/settings"
)

func TestOtherProjectsAreNotSearched(t *testing.T) {
	p := newProject(t, files{
		".git/worktrees/feat/commondir": "../..", "feat/.git": "gitdir: ../.git/worktrees/feat", ".gitignore": "ignored\nbuild",
		".git/HEAD": "ref: refs/heads/main", ".git/objects/": "", ".git/refs/": "",
		"ignored/.git/": "", "module/.git/": "",
	})
	for _, folder := range []string{"feat", "ignored", "module", "build"} {
		p.write(files{folder + "/j.xml": junit})
	}
	p.expect(p.candidates(p.afterWalk()), "build/j.xml", "module/j.xml")
	p.expect(p.short(SourceFiles(t.Context(), p.root)["j.xml"]...), "build/j.xml", "module/j.xml")
	p.expect(p.candidates(Find(p.root, p.listing("*/*.xml"), Listing{})), "build/j.xml", "module/j.xml")
}

func TestTemporaryFilesAreNoReports(t *testing.T) {
	p := newProject(t, files{"tmp_results.xml": junit})
	for name := range strings.FieldsSeq("tmpa1_b2c3d.xml .tmpAb12Cd.xml j.tmp.xml j.xml.tmp j.xml.part .#j.xml j.xml~ tmpa1_b2c3d.json") {
		p.write(files{name: junit})
	}
	for _, s := range []settings.Settings{p.listing(), p.listing("."), p.listing("*")} {
		p.expect(p.candidates(Find(p.root, s, Walk(t.Context(), p.root))), "tmp_results.xml")
	}
}

func TestACloneCannotSearchOrOpenOutside(t *testing.T) {
	p := newProject(t, files{"private/output.json": output, "private/" + htmlReport: "", "w/": ""})
	p.must(os.Symlink("../private", p.path("w/link")))
	for entry, read := range map[string]int{"private": 0, "priv*/*.json": 0, "w/link": 0, "w/*/*.json": 0, "private/output.json": 1, "w/link/output.json": 1} {
		s := p.listing(entry)
		if own := Find(p.path("w"), s, Listing{}).Candidates; len(own) != 1 || own[0].HTML() == "" {
			t.Errorf("the user's %s gave %+v", entry, own)
		}
		s.ProjectPaths = s.Reports
		found := Find(p.path("w"), s, Listing{})
		if len(found.Candidates) != read || len(found.Problems) != 1-read || read == 1 && found.Candidates[0].HTML() != "" {
			t.Errorf("the project's %s gave %+v", entry, found)
		}
	}
}

func TestALinkIsAPageOnlyIfItLeadsToOneBesideIt(t *testing.T) {
	for target, opened := range map[string]bool{"run.sh": false, "../away.html": false, "dated.html": true} {
		p := newProject(t, files{"r/output.json": output, "r/" + target: ""})
		p.must(os.Symlink(target, p.path("r/"+htmlReport)))
		if got := HTML(p.path("r/output.json")); (got != "") != opened {
			t.Errorf("a link to %s gave %q", target, got)
		}
	}
}

func TestAGlobOfTooManyAlternativesIsRefused(t *testing.T) {
	p := newProject(t, nil)
	problems := Find(p.root, p.listing(strings.Repeat("{a,b}", 28)), Listing{}).Problems
	if len(problems) != 1 || !strings.Contains(problems[0], "more than 1024 patterns") {
		t.Error(problems)
	}
}

func TestAddoptsInTheEnvironment(t *testing.T) {
	p := newProject(t, files{"out/run.junit": junit})
	t.Setenv("PYTEST_ADDOPTS", "-q --junitxml out/run.junit")
	p.expect(p.candidates(p.beforeWalk()), "out/run.junit")
}

func TestACacheWithNoFailureYet(t *testing.T) {
	p := newProject(t, files{"a/.pytest_cache/v/cache/nodeids": "[]"})
	found := p.afterWalk()
	p.expect(p.short(caches(found)...), "a/.pytest_cache/v/cache/lastfailed")
	p.expect(p.short(found.CacheRoots[caches(found)[0]]), "a")
}

func TestToxKeepsACacheForEachEnvironment(t *testing.T) {
	p := newProject(t, files{"a/tox.ini": "[pytest]", "a/.tox/py312/.pytest_cache/v/cache/lastfailed": "{}", "a/.tox/lint/pyvenv.cfg": ""})
	found := p.afterWalk()
	p.expect(p.short(caches(found)...), "a/.tox/py312/.pytest_cache/v/cache/lastfailed")
	p.expect(p.short(found.CacheRoots[caches(found)[0]]), "a")
}

func TestAForbiddenReportIsACandidate(t *testing.T) {
	p := newProject(t, files{"a/junit.xml": junit, "a/keys.xml": coverage})
	p.must(os.Chmod(p.path("a/junit.xml"), 0))
	p.must(os.Chmod(p.path("a/keys.xml"), 0))
	p.expect(p.candidates(p.afterWalk()), "a/junit.xml")
}
