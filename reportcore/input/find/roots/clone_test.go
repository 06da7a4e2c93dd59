package roots

import (
	"os"
	"path/filepath"
	"testing"

	"pytest-report-lsp/reportcore/settings"
)

// cloneBesideSecret makes a workspace with links to a folder beside it.
func cloneBesideSecret(t *testing.T) (workspace string) {
	dir := folderWith(t, "private/deep/secret.xml", "clone/own.xml", "clone/tmpa1_b2c3d.xml", "clone/feat/other.xml")
	write(t, dir, "clone/.git/worktrees/feat/commondir", "../..")
	write(t, dir, "clone/feat/.git", "gitdir: ../.git/worktrees/feat")
	must(t, os.Symlink("../private", filepath.Join(dir, "clone/link")))
	must(t, os.Symlink("../private/deep/secret.xml", filepath.Join(dir, "clone/file.xml")))
	return filepath.Join(dir, "clone")
}

func TestALiveRootStaysInItsProject(t *testing.T) {
	workspace, all := cloneBesideSecret(t), []settings.TestSuite{{Name: ".*xml"}}
	for name, s := range map[string]settings.Settings{
		"links":      {TestSuites: all},
		"no suites":  {TestRoots: []settings.TestRoot{{Path: workspace}}},
		"pre path":   {TestSuites: all, PrePaths: []settings.Shape{shapeOf("", "", ".", "../private", "link/deep")}},
		"base path":  {TestSuites: append(all, settings.TestSuite{Name: ".*", BasePath: "../private"}, settings.TestSuite{Name: ".*", BasePath: "link/deep"})},
		"dotted way": {TestSuites: append(all, settings.TestSuite{Name: `\.\./private/.*`}, settings.TestSuite{Name: "link/deep/.*"})},
	} {
		t.Run(name, func(t *testing.T) {
			files, err := Plan(s, workspace)[0].Files(t.Context())
			must(t, err)
			var read []string
			for _, file := range files {
				if file.Err == nil {
					read = append(read, filepath.Base(file.Path))
				}
			}
			same(t, read, "own.xml")
		})
	}
}

func TestWhichRootsMustBeAskedFor(t *testing.T) {
	workspace := cloneBesideSecret(t)
	outside, link := filepath.Join(workspace, "../private"), filepath.Join(workspace, "link/deep")
	for _, c := range []struct {
		path, fromProject string
		want              bool
	}{{outside, outside, true}, {link, "", true}, {outside, "", false}, {workspace, workspace, false}} {
		s := settings.Settings{TestRoots: []settings.TestRoot{{Path: c.path}}, ProjectPaths: []string{c.fromProject}}
		if Plan(s, workspace)[0].Unasked != c.want {
			t.Errorf("%+v", c)
		}
	}
}
