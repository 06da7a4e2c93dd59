package server_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

type treeNode struct {
	ID          string     `json:"id"`
	Label       string     `json:"label"`
	Description string     `json:"description"`
	Tooltip     string     `json:"tooltip"`
	Test        string     `json:"test"`
	Size        int        `json:"size"`
	Children    []treeNode `json:"children"`
	Location    struct {
		Path string `json:"path"`
		Line int    `json:"line"`
	} `json:"location"`
}

func (s *session) treeNodes(params object) []treeNode {
	s.t.Helper()
	var answer struct {
		Nodes []treeNode `json:"nodes"`
	}
	must(s.t, s.Call(s.ctx(), "pytestReport/tree", params, &answer))
	if answer.Nodes == nil {
		s.t.Fatal("nodes is null")
	}
	return answer.Nodes
}

func treeLines(nodes []treeNode) (lines []string) {
	for _, node := range nodes {
		lines = append(lines, strings.TrimSpace(node.Label+"  "+node.Description))
		for _, line := range treeLines(node.Children) {
			lines = append(lines, "  "+line)
		}
	}
	return lines
}

// awaitTree asks again after each status, as a client does, until the top levels are these.
func (s *session) awaitTree(depth int, want ...string) {
	s.t.Helper()
	for {
		seen := len(s.State().Statuses)
		got := treeLines(s.treeNodes(object{"depth": depth}))
		if slices.Equal(got, want) {
			return
		}
		s.await(fmt.Sprintf("the tree %q, not %q", want, got), func(now state) bool { return len(now.Statuses) > seen })
	}
}

const treeSource = "def test_a():\n    pass\n\ndef test_b():\n    pass\n"

func TestTreeComesALevelAtATimeAndFollowsRunsAndEdits(t *testing.T) {
	t.Parallel()
	p := newProject(t, "test_x.py", treeSource, "test_y.py", treeSource)
	p.run(pass("test_x.py::test_a"), fail("test_x.py::test_b", "boom"), pass("test_y.py::test_a"))
	s := p.start(options{})
	equal(t, "every level", treeLines(s.treeNodes(nil)), []string{
		"report/output.json  2/3 passed", "  test_x.py  1/2 passed", "    test_a", "    test_b", "  test_y.py  1/1 passed", "    test_a",
	})
	top := s.treeNodes(object{"depth": 1})[0]
	equal(t, "children, and those sent", []int{top.Size, len(top.Children)}, []int{2, 0})
	file := s.treeNodes(object{"parent": top.ID, "depth": 1})[0]
	failing := s.treeNodes(object{"parent": file.ID, "failedFirst": true})[0]
	equal(t, "the first case", []any{failing.Label, failing.Location.Path, failing.Location.Line}, []any{"test_b", p.path("test_x.py"), 4})
	equal(t, "an unknown parent", s.treeNodes(object{"parent": "gone"}), nil)

	var copied string
	s.command("copyPlainError", &copied, object{"test": failing.Test, "client": true})
	equal(t, "the error", copied, "boom")

	must(t, s.Notify("textDocument/didOpen", object{"textDocument": object{
		"uri": s.URI("test_x.py"), "languageId": "python", "version": 1, "text": "\n\n" + treeSource,
	}}))
	equal(t, "the line in the buffer", s.treeNodes(object{"parent": file.ID, "failedFirst": true})[0].Location.Line, 6)

	p.run(pass("test_x.py::test_a"), pass("test_x.py::test_b"), pass("test_y.py::test_a"))
	s.awaitTree(1, "report/output.json  3/3 passed")
	fixed := s.treeNodes(object{"parent": file.ID})[1]
	equal(t, "the same case", []string{fixed.ID, fixed.Description}, []string{failing.ID, "fixed"})
}

func TestTreeUsesTheEditorsSpellingAndTheFailedFirstSetting(t *testing.T) {
	t.Parallel()
	p := newProject(t, "test_x.py", treeSource, "pytest-report-lsp.toml", "failed_first = true")
	p.run(pass("test_x.py::test_a"), fail("test_x.py::test_b", "boom"))
	link := filepath.Join(p.home, "link")
	must(t, os.Symlink(p.dir, link))
	s := p.start(options{Folders: []string{link}})
	first := s.treeNodes(nil)[0].Children[0]
	equal(t, "the first case", []string{first.Label, first.Location.Path}, []string{"test_b", filepath.Join(link, "test_x.py")})
	equal(t, "the first case when asked otherwise", s.treeNodes(object{"failedFirst": false})[0].Children[0].Label, "test_a")
}

func rootReport(outcome string) string {
	return `<testsuite name="pytest"><testcase classname="test_x" name="test_b">` + outcome + `</testcase></testsuite>`
}

// projectWithRoots has three roots beside the workspace, two of them in one category. Only the project's own settings name them.
func projectWithRoots(t *testing.T) *project {
	return newProject(t, "test_x.py", treeSource,
		"pytest-report-lsp.toml", `test_roots = [{path = "../MR_1"}, {path = "../MR_2"}, {path = "../nightly"}]
pre_paths = [{category = "MR", name = "MR_(.*)"}, {name = ".*"}]`,
		"../MR_1/r.xml", rootReport(""), "../MR_2/r.xml", rootReport(""), "../nightly/r.xml", rootReport(`<failure message="assert 1 == 2"/>`))
}

// projectWithUsersRoots has the same roots in the user's settings.
func projectWithUsersRoots(t *testing.T) *project {
	p := projectWithRoots(t)
	settings := strings.ReplaceAll(p.read("pytest-report-lsp.toml"), "..", filepath.ToSlash(filepath.Dir(p.dir)))
	p.write(filepath.Join(p.home, "config/pytest-report-lsp/config.toml"), settings)
	p.remove("pytest-report-lsp.toml")
	return p
}

func TestAProjectsOwnRootIsExploredOnlyByName(t *testing.T) {
	t.Parallel()
	p := projectWithRoots(t)
	s := p.start(options{})
	s.command("refresh", nil)
	s.command("refresh", nil, object{"category": "MR"})
	// Roots are explored in turn, so any that those commands had queued would come first.
	s.command("refresh", nil, object{"root": p.path("../nightly")})
	s.awaitTree(1, "MR  not explored yet", "nightly / r.xml  0/1 OK's")
}

func TestRootsOutsideTheWorkspaceAreExploredOnlyOnRequest(t *testing.T) {
	t.Parallel()
	p := projectWithUsersRoots(t)
	s := p.start(options{})
	s.awaitTree(2, "MR  not explored yet", "  1  not explored yet", "  2  not explored yet", "nightly  not explored yet")
	s.command("refresh", nil, object{"root": p.path("../MR_2")})
	s.awaitTree(2, "MR  1/2 OK's (1/1)", "  1  not explored yet", "  2 / r.xml  1/1 OK's", "nightly  not explored yet")
	s.command("refresh", nil, object{"category": "MR"})
	s.awaitTree(1, "MR  2/2 OK's (2/2)", "nightly  not explored yet")
	s.command("refresh", nil)
	s.awaitTree(1, "MR  2/2 OK's (2/2)", "nightly / r.xml  0/1 OK's")
	explored := s.treeNodes(object{"depth": 1})[1]
	contains(t, "the tooltip", explored.Tooltip, p.path("../nightly"), "Explored ")
	_, err := s.Shutdown(s.ctx())
	must(t, err)

	// A new server shows the last exploration, and walks nothing.
	p.write("../nightly/r.xml", rootReport(""))
	equal(t, "after a restart", p.start(options{}).treeNodes(object{"depth": 1})[1], explored)
}

func TestARootGivesDiagnosticsOnlyWhileItIsSelected(t *testing.T) {
	t.Parallel()
	p := projectWithUsersRoots(t)
	p.write("../nightly/r.xml", rootReport(`<failure message="assert 1 == 2"/>`))
	s := p.start(options{})
	s.command("refresh", nil)
	s.awaitTree(1, "MR  2/2 OK's (2/2)", "nightly / r.xml  0/1 OK's")
	equal(t, "diagnostics so far", s.State().Publishes, nil)
	s.command("selectReport", nil, object{"report": p.path("../nightly")})
	s.awaitMarks("test_x.py:4: test_b: assert 1 == 2")
	s.awaitTree(1, "nightly / r.xml  0/1 OK's")
	s.command("selectReport", nil, object{"report": ""})
	s.awaitMarks()
	s.awaitTree(1, "MR  2/2 OK's (2/2)", "nightly / r.xml  0/1 OK's")
}

func TestACancelledExplorationKeepsTheOldTree(t *testing.T) {
	t.Parallel()
	p := projectWithRoots(t)
	s := p.start(options{})
	root := object{"root": p.path("../nightly")}
	s.command("refresh", nil, root)
	s.awaitTree(1, "MR  not explored yet", "nightly / r.xml  0/1 OK's")
	before := s.treeNodes(nil)

	// Tens of gigabytes to read, which take no room on the disk.
	p.write("../large.xml", rootReport("<system-out>"+strings.Repeat("x", 16<<20)+"</system-out>"))
	for i := range 3000 {
		must(t, os.Link(p.path("../large.xml"), p.path(fmt.Sprintf("../nightly/%d.xml", i))))
	}
	progress := func(kind string) (found fakeeditor.Progress) {
		s.await("progress: "+kind, func(now state) bool {
			return slices.ContainsFunc(now.Progress, func(step fakeeditor.Progress) bool {
				found = step
				return step.Value.Kind == kind && slices.ContainsFunc(now.Progress, func(first fakeeditor.Progress) bool {
					return first.Token == step.Token && first.Value.Title == "Exploring nightly"
				})
			})
		})
		return found
	}
	for _, cancel := range []func(token any){
		func(token any) { must(t, s.Notify("window/workDoneProgress/cancel", object{"token": token})) },
		func(any) { s.command("refresh", nil, object{"cancel": true}) },
	} {
		s.ClearHistory()
		s.command("refresh", nil, root)
		s.await("the status", func(now state) bool { return now.Status.Exploring == "nightly" })
		s.awaitTree(1, "MR  not explored yet", "nightly / r.xml  scanning…")
		step := progress("report")
		contains(t, "the progress", step.Value.Message, " of 3001 files")
		cancel(step.Token)
		progress("end")
		s.await("the end", func(now state) bool { return now.Status.Exploring == "" })
		equal(t, "the tree", s.treeNodes(nil), before)
		equal(t, "messages", s.State().Messages, nil)
	}
	equal(t, "the tree after a restart", p.start(options{}).treeNodes(nil), before)
}

func TestTruncatedXMLIsRefusedByName(t *testing.T) {
	t.Parallel()
	cut := strings.TrimSuffix(rootReport(""), "</testsuite>")
	p := projectWithRoots(t)
	p.write("../nightly/cut.xml", cut)
	p.write("junit.xml", cut)
	p.backdate("junit.xml")
	s := p.start(options{})
	s.awaitMessage(p.path("junit.xml"))
	equal(t, "the status", []any{s.State().Status.State, s.State().Status.Summary.Total}, []any{"error", 0})
	s.command("refresh", nil, object{"root": p.path("../nightly")})
	live := treeLines(s.treeNodes(object{"depth": 1}))[0]
	contains(t, "the live report", live, "work/junit.xml  unreadable: ", "cut short")
	s.awaitTree(1, live, "MR  not explored yet", "nightly  0/2 OK's (0/1), 1 file unreadable")
	contains(t, "the explored report", treeLines(s.treeNodes(nil)[2].Children)[0], "cut.xml  unreadable: ", "cut short")
}
