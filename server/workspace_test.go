package server_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

func TestSettingsFromTheEditor(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := failingProject(t)
		short := object{"maxErrorLength": 6}
		ways := []options{{InitializationOptions: short}, {InitializationOptions: object{"pytestReport": short}}, {Configuration: object{"pytestReport": short}}}
		if editor != fakeeditor.VSCode {
			ways = append(ways, options{Configuration: short})
		}
		for _, o := range ways {
			o.Profile = editor
			s := p.start(o)
			s.awaitMarks(cart + ":1: test_total: assert…")
			s.await("registration", func(now state) bool { return editor != fakeeditor.VSCode || len(now.Registrations) > 0 })
			must(t, s.Configure(object{"pytestReport": object{"show-error-snippets": false, "colour": "red"}, "pylsp": object{"plugins": 1}}))
			s.awaitMarks(cart + ":1: test_total: failed")
			s.awaitMessage("colour")
			must(t, s.Configure(object{"pylsp": object{"plugins": 1}}))
			s.await("snippets again", func(now state) bool { return strings.Contains(s.marksOf(now)[0], "assert") })
			equal(t, "messages", len(s.State().Messages), 1)
		}
	})
}

func TestEditorThatCannotBeAsked(t *testing.T) {
	t.Parallel()
	s := failingProject(t).start(options{Unable: []string{"workspace/configuration"}, Configuration: object{"pytestReport": object{"maxErrorLength": 6}}})
	s.awaitMarks(cart + ":1: test_total: assert…")
}

func TestSettingsFilesAreFollowed(t *testing.T) {
	t.Parallel()
	p := failingProject(t)
	user := filepath.Join(p.home, "config/pytest-report-lsp/config.toml")
	p.write(user, "")
	s := p.start(options{})
	p.write(".vscode/settings.json", `{"pytestHtmlReporter.maxErrorLength": 1}`)
	s.awaitMarks(cart + ":1: test_total: a…")
	p.write(user, "maxErrorLength = 2")
	s.awaitMarks(cart + ":1: test_total: as…")
	// A setting also applies to a report that is being rotated.
	p.rotate("report")
	p.write("pyproject.toml", "[tool.pytest-report-lsp]\nmax_error_length = 3")
	s.awaitMarks(cart + ":1: test_total: ass…")
	p.write("other.xml", p.junit(fail(empty, "x")))
	p.write("pytest-report-lsp.toml", `reports = ["other.xml"]`)
	s.awaitMarks(cart + ":5: test_empty: x")
}

func TestDiscoveryYieldsToAPathThatAppears(t *testing.T) {
	t.Parallel()
	p := failingProject(t)
	p.write(".vscode/settings.json", `{"pytestHtmlReporter.reportJsonPaths": ["out/output.json"]}`)
	s := p.start(options{})
	s.awaitMarks(totalMark)
	p.write("out/output.json", p.report(fail(empty, "x")))
	s.awaitMarks(cart + ":5: test_empty: x")
}

func TestAutoRefreshOff(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := failingProject(t)
		p.write("pytest-report-lsp.toml", "autoRefresh = false")
		p.backdate("pytest-report-lsp.toml")
		s := p.start(options{Profile: editor})
		s.settle()
		// A server that does follow is the clock, also for a load that settle has asked for and not waited for.
		other := p.start(options{InitializationOptions: object{"autoRefresh": true}})
		other.settle()
		p.run(pass(total), pass(empty))
		must(t, s.WatchedFile("report/output.json", fakeeditor.Changed))
		must(t, s.Open(cart))
		must(t, s.Save(cart))
		p.run(fail(empty, "x"), pass(total))
		hasTheRun := func(now state) bool { return strings.Contains(strings.Join(s.marksOf(now), ""), "test_empty: x") }
		other.await("the run", hasTheRun)
		equal(t, "marks", s.marks(), []string{totalMark})
		s.command("refresh", nil)
		s.await("the refresh", hasTheRun)
		p.remove("pytest-report-lsp.toml")
		p.run(pass(empty), pass(total))
		s.await("following", func(now state) bool { return now.Status.State == "all-passed" })
	})
}

func TestAutoRefreshIsByFolder(t *testing.T) {
	t.Parallel()
	p := newProject(t, "on/"+cart, cartSource, "off/"+cart, cartSource, "off/pytest-report-lsp.toml", "autoRefresh = false")
	p.write("on/out/output.json", p.report(fail(total, "on 1")))
	p.write("off/out/output.json", p.report(fail(total, "off 1")))
	s := p.start(options{Folders: []string{p.path("on"), p.path("off")}})
	shows := func(text string) func(state) bool {
		return func(now state) bool { return strings.Contains(strings.Join(s.marksOf(now), "\n"), text) }
	}
	s.await("the report that only the walk finds", shows("off 1"))
	p.rotate("off/out")
	p.write("off/out/output.json", p.report(fail(total, "off 2")))
	p.write("off/junit.xml", p.junit(fail(empty, "off new")))
	for _, text := range []string{"on 2", "on 3"} {
		p.rotate("on/out")
		p.write("on/out/output.json", p.report(fail(total, text)))
		s.await("the run in the folder that follows", shows(text))
	}
	equal(t, "the other folder's marks", []bool{shows("off 1")(s.State()), shows("off new")(s.State())}, []bool{true, false})
	s.command("refresh", nil)
	s.await("the refreshed report", shows("off 2"))
	s.await("the new report", shows("off new"))
}

func TestHistorySettings(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		p := newProject(t, cart, cartSource)
		p.run(fail(empty, "x"))
		for range 60 {
			p.run(totalFails)
		}
		s := p.start(options{Profile: editor, Configuration: object{"pytestReport": withoutPast}})
		s.awaitMarks(totalMark)
		_, err := os.Stat(filepath.Join(p.home, "state"))
		equal(t, "nothing is stored", os.IsNotExist(err), true)
		s.await("registration", func(now state) bool { return editor != fakeeditor.VSCode || len(now.Registrations) > 0 })
		for _, builds := range []struct {
			n     int
			badge string
		}{{3, "0/3"}, {55, "0/55"}, {100, "0/60"}} {
			must(t, s.Configure(object{"pytestReport": object{"history": object{"enabled": true, "maxBuilds": builds.n, "carryFailures": false}}}))
			s.awaitMarks(cart + ":1: [broken · " + builds.badge + "] test_total: assert 1 == 7")
		}
	})
}

func TestSeveralFolders(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		a, b := flakyProject(t), failingProject(t)
		b.write("pytest-report-lsp.toml", "maxErrorLength = 6")
		s := a.start(options{Profile: editor})
		s.ClearHistory()
		must(t, s.ChangeFolders([]string{b.dir}, nil))
		s.await("both", func(now state) bool { return now.Status.Summary.Failed == 2 })
		equal(t, "publications", len(s.State().Publishes), 1)
		equal(t, "the new folder's", s.Diagnostics(b.path(cart))[0].Message, "test_total: assert…")
		must(t, s.ChangeFolders(nil, []string{a.dir}))
		s.awaitMarks(s.URI(b.path(cart)) + ":1: test_total: assert…")
		b.run(pass(total))
		s.awaitMarks()
		must(t, s.ChangeFolders(nil, []string{b.dir}))
		s.await("no report", func(now state) bool { return now.Status.State == "no-report" })
		equal(t, "messages", besidesHeadlines(s.State().Messages), nil)
	})
}

func TestEachFolderHasItsOwnEditorSettings(t *testing.T) {
	t.Parallel()
	a, b := failingProject(t), failingProject(t)
	s := a.start(options{Profile: fakeeditor.VSCode, Folders: []string{a.dir, b.dir}, FolderConfiguration: map[string]object{
		a.dir: {"pytestReport": object{"maxErrorLength": 6}},
	}})
	s.awaitMarks(cart+":1: test_total: assert…", s.URI(b.path(cart))+":1: test_total: assert 1 == 7")
}

func TestLinkedWorkspaceWithOddCharacters(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		path := "tests/a b#é%20[1]?/test_cart.py"
		if onWindows {
			path = strings.ReplaceAll(path, "?", "")
		}
		p := newProject(t, path, cartSource)
		p.run(fail(path+"::test_total", "assert 1 == 7"))
		link := filepath.Join(p.home, "my [work] {50%}#")
		must(t, os.Symlink(p.dir, link))
		s := p.start(options{Profile: editor, Folders: []string{link}})
		equal(t, "under the link", len(s.Diagnostics(path)), 1)
		must(t, s.Open(path))
		s.insert(path, 0, "\n")
		equal(t, "line", s.Diagnostics(path)[0].Range.Start.Line, 1)

		// The same file under its own name is another buffer.
		must(t, s.Open(p.path(path)))
		s.insert(p.path(path), 0, "\n\n\n")
		equal(t, "line in the other buffer", s.Diagnostics(p.path(path))[0].Range.Start.Line, 3)
		s.insert(path, 0, "\n")
		must(t, s.Close(p.path(path)))
		s.sync()
		equal(t, "line again", s.Diagnostics(path)[0].Range.Start.Line, 2)
		equal(t, "files", len(s.State().Diagnostics), 1)
		p.run(pass(path + "::test_total"))
		s.awaitMarks()
	})
}

func TestLinkInsideTheWorkspace(t *testing.T) {
	t.Parallel()
	p := failingProject(t)
	must(t, os.Symlink("tests", p.path("alias")))
	s := p.start(options{})
	must(t, s.Open("alias/test_cart.py"))
	s.insert("alias/test_cart.py", 0, "\n")
	equal(t, "marks", s.marks(), []string{"alias/test_cart.py:2: test_total: assert 1 == 7"})
}

func TestLoneFiles(t *testing.T) {
	eachEditor(t, func(t *testing.T, editor fakeeditor.Profile) {
		s := newProject(t).start(options{Profile: editor, Folders: []string{}})
		for range 2 {
			p := failingProject(t)
			p.write("pyproject.toml", "")
			must(t, s.Open(p.path(cart)))
			s.await("the file's project", func(now state) bool { return len(now.Diagnostics[s.URI(p.path(cart))]) == 1 })
		}
		equal(t, "messages", besidesHeadlines(s.State().Messages), nil)
	})
}

func TestReportFlagWins(t *testing.T) {
	t.Parallel()
	p := failingProject(t)
	p.write("other.xml", p.junit(fail(empty, "x")))
	s := p.start(options{Args: []string{"serve", "--report", "other.xml"}, InitializationOptions: object{"reports": "report"}})
	equal(t, "marks", s.marks(), []string{cart + ":5: test_empty: x"})
}
