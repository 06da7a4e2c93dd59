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
	{"the server reads no report and decides no verdict", `^server`, `^reportcore/(format|history|identify|discover|roots|watch)`, ``},
	{"the command line goes through the core's one door", `^cmd/pytest-report-lsp`, `^reportcore/(format|identify|watch)`, ``},
	{"results depend on nothing of ours", `^reportcore/result$`, `^reportcore`, ``},
	{"a reader turns bytes into a run", `^reportcore/format`, `^reportcore|^os$`, `^reportcore/(format|result|disk|settings|fault)`},
	{"a format is registered in one place", `^(reportcore($|/[^f])|server|cmd/pytest-report-lsp)`, `^reportcore/format/(junit|cppunit)$`, ``},
	{"data flows towards the view", `^reportcore($|/(format|settings|discover|watch|history|locate|identify|snapshot|roots))`, `^reportcore/view`, ``},
	{"the view is a function of a snapshot", `^reportcore/view`, `^reportcore/(watch|identify|format)`, ``},
	{"only the workspace and the roots keep anything", `^(reportcore/(format|discover|locate|identify|snapshot|view)|server|cmd/pytest-report-lsp)`, `^reportcore/history/store$`, ``},
	{"plumbing knows nothing of reports", `^reportcore/(disk|fault|parallel|watch)$`, `^reportcore`, `^reportcore/(disk|fault)$`},
	{"nothing is run but the desktop's own tools", `^(reportcore|server$|cmd/pytest-report-lsp|clients$)`, `^os/exec$|cli/browser|clipboard`, ``},
	{"no socket is opened", `^(reportcore|server|cmd/pytest-report-lsp|clients$)`, `^net($|/(http|rpc))`, ``},
	{"the fake editor shares no mistake with the server", `^server/fakeeditor`, `glsp|^server|^reportcore`, ``},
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
		file, err := parser.ParseFile(token.NewFileSet(), "../"+name, nil, parser.ImportsOnly)
		// A program outside cmd is a helper of some test.
		if err != nil || file.Name.Name == "main" && !strings.HasPrefix(name, "cmd/") {
			return err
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
	if len(applied) != len(importRules) {
		t.Errorf("only these rules found a package: %v", applied)
	}
}
