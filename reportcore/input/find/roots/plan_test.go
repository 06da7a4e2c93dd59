package roots

import (
	"path/filepath"
	"testing"

	"pytest-report-lsp/reportcore/settings"
)

var (
	review   = shapeOf("MR", `MR_(\d{4})`, "out")
	catchAll = shapeOf("Dev", "(.*)", ".")
)

func TestWithNoPrePathsARootIsTakenAsItIs(t *testing.T) {
	roots := plan(shaped(), folderWith(t, "ci/deep/a.xml"), "ci")
	same(t, labels(roots), "ci")
	same(t, positions(list(t, roots[0])), "|||deep/a.xml")
}

func TestTheFirstEntryThatMatchesAndHasAPrePathWins(t *testing.T) {
	s := shaped(shapeOf("A", "other", "out"), shapeOf("B", "(.*)", "absent"), review, shapeOf("C", "(.*)", "out"))
	same(t, labels(plan(s, folderWith(t, "MR_1234/out/a.xml"), "MR_1234")), "(MR) 1234")
}

func TestNameMatchesTheWholeNameAndNeverThePath(t *testing.T) {
	dir := folderWith(t, "MR_12345/out/a.xml", "MR_1234/x/out/a.xml")
	for _, r := range plan(shaped(review), dir, "MR_12345", "MR_1234/x") {
		if !r.Unrecognised || r.Missing || len(list(t, r)) > 0 {
			t.Errorf("%s was recognised", r.Path)
		}
	}
}

func TestShowCategoryCountsOnlyWithoutGrouping(t *testing.T) {
	dir, s := folderWith(t, "MR_1234/out/a.xml"), shaped(review)
	s.PrePaths[0].ShowCategory = false
	same(t, labels(plan(s, dir, "MR_1234")), "1234")
	s.GroupRootFoldersByCategory = true
	same(t, labels(plan(s, dir, "MR_1234")), "(MR) 1234")
}

func TestPathMatchesTheWholeAbsolutePath(t *testing.T) {
	partial, east, west := shapeOf("Partial", "(.*)", "out"), shapeOf("East", "(.*)", "out"), shapeOf("West", "(.*)", "out")
	partial.Path, east.Path, west.Path = "/east/", ".*/east/.*", ".*/west/.*"
	dir := folderWith(t, "east/a/out/a.xml", "west/b/out/a.xml")
	same(t, labels(plan(shaped(partial, east, west), dir, "west/b", "east/a")), "(West) b", "(East) a")
}

func TestPrePathsAreNamedPlainPaths(t *testing.T) {
	s := shaped(settings.Shape{Name: "(.*)", PrePaths: []settings.PrePath{
		{Name: "first", Path: "base/z"}, {Path: `base\y`}, {Path: "base/x", Plain: true}, {Path: "base/.*"},
	}})
	dir := folderWith(t, "base/x/x.xml", "base/y/y.xml", "base/z/z.xml", "base/w/w.xml", "outside.xml")
	same(t, positions(list(t, plan(s, dir, ".")[0])), "|first||z.xml", "|y||y.xml", "|||x.xml")
}

func TestAFileUnderTwoPrePathsBelongsToTheDeeper(t *testing.T) {
	s := shaped(settings.Shape{Name: "(.*)", PrePaths: []settings.PrePath{{Path: "."}, {Path: "in"}}})
	same(t, positions(list(t, plan(s, folderWith(t, "a.xml", "in/b.xml"), ".")[0])), "|||a.xml", "|in||b.xml")
}

func TestRecognitionOrder(t *testing.T) {
	dir := folderWith(t, "MR_0001/out/own.xml", "MR_0001/MR_0002/out/a.xml",
		"all/MR_0010/out/a.xml", "all/MR_0003/out/a.xml", "all/MR_0004/out/notes.txt", "all/stray.xml", "deep/x/MR_0005/out/a.xml")
	roots := plan(shaped(catchAll, review), dir, "MR_0001", "all", "deep")
	same(t, labels(roots), "(MR) 0001", "all", "(Dev) deep")
	t.Run("a described shape takes the root itself", func(t *testing.T) {
		same(t, positions(list(t, roots[0])), "|||own.xml")
	})
	t.Run("then its sub folders that hold tests, before a catch-all", func(t *testing.T) {
		same(t, positions(list(t, roots[1])), "(MR) 0003|||a.xml", "(MR) 0010|||a.xml")
	})
	t.Run("and no deeper", func(t *testing.T) {
		same(t, positions(list(t, roots[2])), "|||x/MR_0005/out/a.xml")
	})
	t.Run("afresh at each exploration", func(t *testing.T) {
		write(t, dir, "deep/MR_0006/out/a.xml", junit("a"))
		same(t, positions(list(t, roots[2])), "(MR) 0006|||a.xml")
	})
}

func TestGrouping(t *testing.T) {
	dir := folderWith(t, "MR_1234/out/a.xml", "MR_5678/out/a.xml", "JK_one/out/a.xml", "plain/a.xml")
	s, paths := shaped(review, shapeOf("JK", "JK_(.*)", "out")), []string{"plain", "MR_5678", "JK_one", "MR_1234"}
	same(t, labels(plan(s, dir, paths...)), "plain", "(MR) 5678", "(JK) one", "(MR) 1234")
	s.GroupRootFoldersByCategory = true
	same(t, labels(plan(s, dir, paths...)), "plain", "MR: 5678", "MR: 1234", "(JK) one")
}

func TestSameNamedRootsTakeAsMuchPathAsNeeded(t *testing.T) {
	same(t, labels(plan(shaped(), t.TempDir(), "nightly/tests", "a/release/tests", "b/release/tests", "tests=c/tests", "nightly/tests")),
		"nightly/tests", "a/release/tests", "b/release/tests", "tests")
}

func TestAWrittenNameIsNeverTouched(t *testing.T) {
	same(t, labels(plan(shaped(review), folderWith(t, "MR_1234/out/a.xml"), "Mine=MR_1234")), "Mine")
}

func TestOnlyRootsInTheWorkspaceAreLive(t *testing.T) {
	s := settings.Settings{}
	roots := plan(s, filepath.Join(t.TempDir(), "work"), ".", "out", "../work2")
	if !roots[0].Live || !roots[1].Live || roots[2].Live {
		t.Errorf("got %+v", roots)
	}
}

func TestSuitesAloneMakeTheWorkspaceTheRoot(t *testing.T) {
	dir := folderWith(t, "a.xml")
	if roots := Plan(settings.Default(), dir); roots != nil {
		t.Errorf("no settings gave %+v", roots)
	}
	roots := Plan(settings.Settings{TestSuites: []settings.TestSuite{{Name: "out/.*"}}}, dir)
	if len(roots) != 1 || roots[0].Path != dir || !roots[0].Live || !roots[0].Implied || len(list(t, roots[0])) > 0 {
		t.Errorf("got %+v", roots)
	}
}
