package reportcore

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// layers are those of docs/dev/architecture.md, in order. A package imports only from its own layer and earlier ones.
// Each name stands for the folders below it too, unless they are named themselves.
var layers = []string{
	"reportcore/system",
	"reportcore/result",
	"reportcore/settings",
	"reportcore/input/pytestconfig",
	"reportcore/input/format",
	"reportcore/input/layout",
	"reportcore/input/find",
	"reportcore/input/track",
	"reportcore/source",
	"reportcore/past/witness",
	"reportcore/past/ran",
	"reportcore/past/timeline",
	"reportcore/past/resolve",
	"reportcore/past/store",
	"reportcore/past/history",
	"reportcore/past/pytestcache",
	"reportcore/past/intake",
	"reportcore/verdict",
	"reportcore/snapshot",
	"reportcore/view",
	"reportcore",
	"reportcore/follow",
	"reportcore/runner",
	"server",
	"clients",
	"cmd",
}

// layerOf is negative for a package that is not ours.
func layerOf(pkg string) int {
	for folder := pkg; folder != "."; folder = path.Dir(folder) {
		// A folder that is added to reportcore has to be given its place.
		if i := slices.Index(layers, folder); i >= 0 && (folder != "reportcore" || pkg == folder) {
			return i
		}
	}
	return -1
}

// A rule applies to the packages that fit one pattern, and forbids what fits another, with exceptions.
type rule struct{ says, packages, forbidden, except string }

// importRules are what the order of the layers does not say. Packages are named from the top of the module.
var importRules = []rule{
	{"only the server speaks LSP", `^(reportcore|cmd|clients)`, `glsp|jsonrpc2`, ``},
	{"the server reads no report and runs no test", `^server`, `^reportcore/(input|past|runner|snapshot/collate)`,
		`^reportcore/past/(timeline|witness)$`},
	{"the command line goes through the door", `^cmd/pytest-report-lsp`, `^reportcore/(input|past|snapshot/collate)`,
		`^reportcore/(input/find/roots|past/timeline|past/witness)$`},
	{"results depend on nothing of ours", `^reportcore/result$`, `^reportcore`, ``},
	{"a reader turns bytes into a run", `^reportcore/input/format`, `^os$`, ``},
	{"a format is registered in one place", `^(reportcore($|/[^i]|/input/(find|layout|track))|server|cmd/pytest)`,
		`^reportcore/input/format/(junit|cppunit)$`, ``},
	{"placing knows no language", `^reportcore/source/locate`, `^reportcore/source/lang`, ``},
	{"a language is registered in one place", `^(reportcore($|/[^rs]|/snapshot)|server|cmd/pytest)`,
		`^reportcore/source/lang/`, `^reportcore/source/lang/rerun$`},
	{"a view is a function of a snapshot", `^reportcore/view`, `^reportcore/(input|past|snapshot/|system/watch)`,
		`^reportcore/(input/find/roots|past/timeline|past/witness)$`},
	{"only the past and the door use the store", `^(reportcore/([^p]|$)|server|cmd/pytest)`,
		`^reportcore/past/store$`, ``},
	{"the judge is a function of runs", `^reportcore/verdict/judge`, `^(reportcore|os|io|syscall|math/rand)`,
		`^reportcore/(result|source/code|past/timeline|past/witness)$`},
	{"only the runner and the question to git start a program",
		`^(reportcore($|/[^rs]|/result|/s[^y]|/system/([^c]|clock))|server$|clients$)`,
		`^os/exec$|cli/browser|clipboard`, ``},
	{"the search is a function of its experiments", `^reportcore/runner/diagnose/search`,
		`^(reportcore|os|io|syscall|math/rand)`, `^reportcore/past/witness$`},
	{"no socket is opened", `^(reportcore|server|cmd/pytest|clients$)`, `^net($|/(http|rpc))`, ``},
	{"the fake editor shares no mistake with the server", `^server/fakeeditor`, `glsp|^server|^reportcore`, ``},
}

// textRules are what imports cannot show: text that files must not hold. Their exceptions are files.
var textRules = []rule{
	{"the clock is an input", `^(reportcore|server$|server/pagecache|cmd/pytest)`, `\btime\.(Now|Since|Until)\(`,
		`/system/(clock|watch)/|/repeater.go$`},
	{"the judge reads no clock and no code", `^reportcore/verdict/judge`, `\b(time\.(After|Sleep)|code\.NewReader)\(`,
		`^$`},
	{"disk.ReadDir lets others delete the folder on Windows", `^(reportcore|server$|cmd/pytest)`, `\bos\.ReadDir\(`,
		`/system/disk/`},
	{"views read no files", `^reportcore/view`,
		`\b(os\.(Open|Read|L?[sS]tat)|disk\.(Open|Read|Stat|Is[FM])|Sources\.Get)\w*\b`,
		`^$`},
	{"a format says what it can do, so nothing asks for its name",
		`^(reportcore($|/[^i]|/input/(find|layout|track))|server|cmd/pytest)`,
		`[!=]= (htmlreporter|lastfailed|junit|cppunit|mapped|reportlog)\.Name\b|\.Format [!=]= "\w`,
		`^$`},
}

func fits(pattern, text string) bool {
	return pattern != "" && regexp.MustCompile(pattern).MatchString(text)
}

// eachSource visits the product's Go files. Tests and their helper programs are left out.
func eachSource(t *testing.T, visit func(name string, text []byte, imports []string)) {
	module := os.DirFS("..")
	check := func(name string, entry fs.DirEntry, err error) error {
		if err == nil && (entry.Name() == "node_modules" || entry.Name() == "testdata") && entry.IsDir() {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
			return err
		}
		text, err := fs.ReadFile(module, name)
		if err != nil {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.ImportsOnly)
		if err != nil || file.Name.Name == "e2e" || file.Name.Name == "main" && !strings.HasPrefix(name, "cmd/") {
			return err
		}
		var imports []string
		for _, spec := range file.Imports {
			imports = append(imports, strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), Name+"/"))
		}
		visit(name, text, imports)
		return nil
	}
	for _, top := range []string{"cmd", "server", "reportcore", "clients"} {
		if err := fs.WalkDir(module, top, check); err != nil {
			t.Fatal(err)
		}
	}
}

func TestImportsFollowTheLayers(t *testing.T) {
	eachSource(t, func(name string, _ []byte, imports []string) {
		own := layerOf(path.Dir(name))
		if own < 0 {
			t.Errorf("%s is in no layer", name)
		}
		for _, imported := range imports {
			if layerOf(imported) > own {
				t.Errorf("%s imports %s, which is in a later layer", name, imported)
			}
		}
	})
}

func TestEachPartKeepsToItsJob(t *testing.T) {
	applied := map[string]bool{}
	eachSource(t, func(name string, text []byte, imports []string) {
		for _, r := range textRules {
			if fits(r.packages, path.Dir(name)) && !fits(r.except, name) {
				applied[r.says] = true
				if found := regexp.MustCompile(r.forbidden).Find(text); found != nil {
					t.Errorf("%s has %q, but %s", name, found, r.says)
				}
			}
		}
		for _, r := range importRules {
			if !fits(r.packages, path.Dir(name)) {
				continue
			}
			applied[r.says] = true
			for _, imported := range imports {
				if fits(r.forbidden, imported) && !fits(r.except, imported) {
					t.Errorf("%s imports %s, but %s", name, imported, r.says)
				}
			}
		}
	})
	if len(applied) != len(importRules)+len(textRules) {
		t.Errorf("only these rules found a package: %v", applied)
	}
}
