package reportcore

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// The layering of docs/architecture.md. Packages are named from the top of the module.
var importRules = []struct{ rule, packages, forbidden, except string }{
	{"only the server speaks LSP", `^(reportcore|cmd|clients)`, `glsp|jsonrpc2`, ``},
	{"the core knows none of its users", `^reportcore`, `^(server|cmd|clients)`, ``},
	{"the server reads no report and decides no verdict", `^server`, `^reportcore/(format|history|resolve|collate|store|reports|follow|discover|roots|watch)`, ``},
	{"the command line goes through the core's one door", `^cmd/pytest-report-lsp`, `^reportcore/(format|resolve|collate|history|reports|follow|watch)`, ``},
	{"results depend on nothing of ours", `^reportcore/result$`, `^reportcore`, ``},
	{"a reader turns bytes into a run", `^reportcore/format`, `^reportcore|^os$`, `^reportcore/(format|result|disk|settings|fault|parallel)`},
	{"a format is registered in one place", `^(reportcore($|/[^f]|/follow)|server|cmd/pytest-report-lsp)`, `^reportcore/format/(junit|cppunit)$`, ``},
	{"placing knows no language", `^reportcore/locate`, `^reportcore/lang`, ``},
	{"a language is registered in one place", `^(reportcore($|/[^l])|server|cmd/pytest-report-lsp)`, `^reportcore/lang/`, `^reportcore/lang/rerun$`},
	{"data flows towards the view", `^reportcore($|/(format|settings|discover|watch|reports|follow|code|store|history|locate|lang|resolve|judge|collate|snapshot|roots))`, `^reportcore/view`, ``},
	{"the view is a function of a snapshot", `^reportcore/view`, `^reportcore/(watch|follow|reports|discover|resolve|collate|history|format)`, ``},
	{"only history and the door use the store", `^(reportcore/[^h]|server|cmd/pytest-report-lsp)`, `^reportcore/store$`, ``},
	{"the judge is a function of runs", `^reportcore/judge`, `^(reportcore|os|io|syscall|math/rand)`, `^reportcore/(result|code)$`},
	{"where a report is has nothing to do with its tests", `^reportcore/(reports|discover)`, `^reportcore/(resolve|locate|lang|judge|collate)`, ``},
	{"the loop knows nothing of what it loads", `^reportcore/follow`, `^(reportcore|os)`, `^reportcore/(fault|system/clock)$`},
	{"plumbing knows nothing of reports", `^reportcore/(disk|fault|parallel|watch)$`, `^reportcore`, `^reportcore/(disk|fault|system/clock)$`},
	{"nothing is run but the desktop's own tools", `^(reportcore|server$|clients$)`, `^os/exec$|cli/browser|clipboard`, ``},
	{"no socket is opened", `^(reportcore|server|cmd/pytest-report-lsp|clients$)`, `^net($|/(http|rpc))`, ``},
	{"the fake editor shares no mistake with the server", `^server/fakeeditor`, `glsp|^server|^reportcore`, ``},
}

// What imports cannot show: text that the files of some packages must not hold. Exceptions are files.
var textRules = []struct{ rule, packages, forbidden, except string }{
	{"only the rerun command starts a runner", `^cmd/pytest-report-lsp`, `"os/exec"|cli/browser|/clipboard"`, `/rerun.go$`},
	{"the judge reads no clock and no code", `^reportcore/judge`, `\b(time\.(Now|Since|Until|After|Sleep)|code\.(NewReader|ProjectOf))\(`, `^$`},
	{"views read no files", `^reportcore/view`, `\b(os\.(Open|Read|L?[sS]tat)|disk\.(Open|Read|Stat|Is[FM]))\w*\(`, `^$`},
	{
		"only package format branches on a format's name", `^(reportcore($|/[^f]|/follow)|server|cmd/pytest-report-lsp)`,
		`[!=]= (htmlreporter|lastfailed|junit|cppunit|mapped)\.Name\b|\.Format [!=]= "\w`,
		// The plugin's HTML page and pytest's cache have no like in another format.
		`/snapshot/snapshot.go$|/history/session.go$`,
	},
}

func TestImports(t *testing.T) {
	module, applied := os.DirFS(".."), map[string]bool{}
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
		// A program outside cmd is a helper of some test.
		if err != nil || file.Name.Name == "main" && !strings.HasPrefix(name, "cmd/") {
			return err
		}
		for _, r := range textRules {
			if !regexp.MustCompile(r.packages).MatchString(path.Dir(name)) {
				continue
			}
			applied[r.rule] = true
			if found := regexp.MustCompile(r.forbidden).Find(text); found != nil && !regexp.MustCompile(r.except).MatchString(name) {
				t.Errorf("%s has %q, but %s", name, found, r.rule)
			}
		}
		for _, r := range importRules {
			if !regexp.MustCompile(r.packages).MatchString(path.Dir(name)) {
				continue
			}
			applied[r.rule] = true
			forbidden, except := regexp.MustCompile(r.forbidden), regexp.MustCompile(r.except)
			for _, spec := range file.Imports {
				imported := strings.TrimPrefix(strings.Trim(spec.Path.Value, `"`), Name+"/")
				if forbidden.MatchString(imported) && (r.except == "" || !except.MatchString(imported)) {
					t.Errorf("%s imports %s, but %s", name, imported, r.rule)
				}
			}
		}
		return nil
	}
	for _, top := range []string{"cmd", "server", "reportcore", "clients"} {
		if err := fs.WalkDir(module, top, check); err != nil {
			t.Fatal(err)
		}
	}
	if len(applied) != len(importRules)+len(textRules) {
		t.Errorf("only these rules found a package: %v", applied)
	}
}
