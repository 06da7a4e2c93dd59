package roots

import (
	"os"
	"path/filepath"
	"testing"

	"pytest-report-lsp/reportcore/settings"
)

func TestSuitesNameFilesByTheirWholePath(t *testing.T) {
	s := settings.Settings{TestSuites: []settings.TestSuite{
		{Category: "Z", Name: `unit/(.*)/r\.xml`}, {Category: "A", Name: `(.*)\.xml`, BasePath: "system/"}, {Category: "Z", Name: `extra\.xml`},
	}}
	dir := folderWith(t, "unit/m10/r.xml", "unit/m2/r.xml", "unit/m2/r.xml.bak", "old/unit/m3/r.xml", "system/s.xml", "extra.xml")
	same(t, positions(list(t, plan(s, dir, ".")[0])), "||Z|extra.xml", "||Z|m2", "||Z|m10", "||A|system/s")
}

func TestASuitePatternStartsAtThePrePathOrAbove(t *testing.T) {
	dir := folderWith(t, "MR_1234/out/unit/r.xml")
	for _, name := range []string{"unit/(.*).xml", "out/unit/(.*).xml", "MR_.*/out/unit/(.*).xml"} {
		s := shaped(review)
		s.TestSuites = []settings.TestSuite{{Name: name}}
		same(t, positions(list(t, plan(s, dir, ".")[0])), "(MR) 1234|||r")
	}
}

func TestWhereNoSuiteAppliesEveryKnownReportIsListed(t *testing.T) {
	dir := folderWith(t, "a.xml", "node_modules/b.xml", ".git/c.xml", "d.txt")
	write(t, dir, "pom.xml", "<project/>")
	write(t, dir, "report/output.json", `{"content": {"suites": {}}}`)
	for _, suites := range [][]settings.TestSuite{nil, {{Name: "elsewhere/.*"}}} {
		same(t, positions(list(t, plan(settings.Settings{TestSuites: suites}, dir, ".")[0])), "|||a.xml", "|||report/output.json")
	}
}

func TestLinksAreFollowedButNeitherLoopNorRepeat(t *testing.T) {
	dir := folderWith(t, "root/build/a.xml", "shared/b.xml", "above.xml")
	for link, target := range map[string]string{
		"root/alias": "build", "root/build/loop": "..", "root/up": "..", "root/self": "self", "root/out": "../shared", "shared/back": "../root",
	} {
		must(t, os.Symlink(target, filepath.Join(dir, link)))
	}
	same(t, positions(list(t, plan(shaped(), dir, "root")[0])), "|||build/a.xml", "|||out/b.xml")
}

func TestTheWalkIsBounded(t *testing.T) {
	dir := folderWith(t, "a", "b", "c")
	s := search{root: Root{Path: dir}, room: 2, listed: map[string][]entry{}}
	if _, err := s.list(t.Context(), dir); err == nil {
		t.Error("three files fitted in room for two")
	}
}
