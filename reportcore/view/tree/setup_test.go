package tree_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/reportcore/view/tree"
)

// project is the workspace folder "work" and what lies beside it.
type project struct {
	t         testing.TB
	base      string
	workspace *reportcore.Workspace
}

// newProject takes the settings, then pairs of a path and its text.
func newProject(t testing.TB, settings string, files ...string) *project {
	p := &project{t: t, base: disk.Real(t.TempDir())}
	p.write(append(files, "work/pytest-report-lsp.toml", settings)...)
	p.open(p.path("work"))
	return p
}

func (p *project) open(folder string) {
	p.t.Setenv("XDG_STATE_HOME", p.path("state"))
	p.t.Setenv("XDG_CONFIG_HOME", p.path("config"))
	workspace := reportcore.Open(reportcore.Config{Folders: []string{folder}})
	p.t.Cleanup(func() { must(p.t, workspace.Close()) })
	p.workspace = workspace
}

func (p *project) path(name string) string { return filepath.Join(p.base, name) }

func (p *project) write(files ...string) {
	for i := 0; i < len(files); i += 2 {
		must(p.t, os.MkdirAll(filepath.Dir(p.path(files[i])), 0o700))
		must(p.t, os.WriteFile(p.path(files[i]), []byte(files[i+1]), 0o600))
	}
}

func (p *project) view() *view.View {
	loaded, err := p.workspace.Load(p.t.Context(), nil)
	must(p.t, err)
	return view.New(loaded)
}

func (p *project) tree() *tree.Tree { return tree.Build(p.view(), tree.Options{}) }

func (p *project) explored() *tree.Tree {
	var asked []string
	for _, root := range p.view().Roots {
		asked = append(asked, root.Path)
	}
	must(p.t, p.workspace.Explore(p.t.Context(), reportcore.Exploring{Asked: asked}, func(string, int, int) {}))
	return p.tree()
}

// junit has a case for each word, which may start with "suite:". One that ends in ! fails, and in ? is skipped.
func junit(words string) string {
	var text strings.Builder
	for word := range strings.FieldsSeq(words) {
		outcome := map[byte]string{'!': "<failure>boom</failure>", '?': "<skipped/>"}[word[len(word)-1]]
		suite, name, inSuite := strings.Cut(strings.TrimRight(word, "!?"), ":")
		if !inSuite {
			suite, name = "", suite
		}
		text.WriteString(`<testcase classname="` + suite + `" name="` + name + `">` + outcome + `</testcase>`)
	}
	return "<testsuite>" + text.String() + "</testsuite>"
}

func pytest(words string) string {
	return strings.Replace(junit(words), "<testsuite>", `<testsuite name="pytest">`, 1)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

func draw(nodes []*tree.Node, indent string) (lines []string) {
	for _, node := range nodes {
		lines = append(lines, indent+view.Join(" | ", node.Label, node.Status, node.Description))
		lines = append(lines, draw(node.Children, indent+"  ")...)
	}
	return lines
}

// shows compares the top levels, or all for a depth of 0.
func shows(t *testing.T, built *tree.Tree, depth int, want ...string) {
	t.Helper()
	equal(t, draw(built.Nodes(nil, depth), ""), want)
}

// at follows the indexes of children down from the top.
func at(built *tree.Tree, path ...int) (node *tree.Node) {
	for _, i := range path {
		node = built.Nodes(node, 1)[i]
	}
	return node
}

func tooltipHas(t *testing.T, node *tree.Node, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains("\n"+node.Tooltip+"\n", "\n"+line+"\n") {
			t.Errorf("the tooltip of %s lacks the line %q:\n%s", node.Label, line, node.Tooltip)
		}
	}
}

func casesOf(built *tree.Tree, node *tree.Node) (cases []tree.Case) {
	built.Cases(node, func(c tree.Case) { cases = append(cases, c) })
	return cases
}
