//go:build e2e

package lang_test

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/locate"
)

var packages = flag.Bool("packages", false, "compare placement on real packages, which go, npm and Maven download")

// An oracle gives the places, as "path:line", on which a failure may go: its own declaration first. It gives none for one that was not forced.
type oracle func(test *snapshot.Test) []string

// TestRealPackages makes the figures in docs/dev/placement.md.
func TestRealPackages(t *testing.T) {
	if !*packages {
		t.Skip("takes minutes and needs package registries: pass -packages")
	}
	for name, force := range map[string]func(*testing.T, string) oracle{"cobra": forceCobra, "zod": forceZod, "commons-cli": forceCommonsCLI} {
		t.Run(name, func(t *testing.T) {
			dir := emptyProject(t)
			truth, counts := force(t, dir), map[string]int{}
			shown := load(t, dir)
			for _, test := range shown.Tests {
				if !test.Status.Failing() {
					continue
				}
				placement, places, at := shown.Place(test), truth(test), ""
				if placement.Kind == locate.Exact {
					site := cmp.Or(placement.Real, placement.Sites[0])
					at = fmt.Sprint(site.File.Path, ":", site.Line+1)
				}
				switch i := slices.Index(places, at); {
				case len(places) == 0:
					counts["not forced"]++
				case at == "":
					counts[string(placement.Kind)]++
					t.Logf("%s is %s, and belongs on %s", test.Name, placement.Kind, places)
				case i < 0:
					t.Errorf("%s is wrongly exact at %s, and belongs on %s", test.Name, at, places)
				case i > 0:
					counts["on the enclosing test"]++
					fallthrough
				default:
					counts["exact"]++
				}
			}
			total := counts["exact"] + counts["ambiguous"] + counts["file"] + counts["none"]
			if t.Logf("%d failures: %v", total, counts); total == 0 || 100*counts["exact"] < 95*total {
				t.Error("too few are exact")
			}
		})
	}
}

var forced = regexp.MustCompile(`forced=([^;]+);`)

func forcedID(test *snapshot.Test) string {
	if match := forced.FindStringSubmatch(test.Message); match != nil {
		return match[1]
	}
	return ""
}

// forceCobra makes each test function and each literal given to Run log the number of its own declaration.
func forceCobra(t *testing.T, dir string) oracle {
	var module struct{ Dir string }
	must(t, json.Unmarshal([]byte(run(t, dir, "go", "mod", "download", "-json", "github.com/spf13/cobra@v1.10.2")), &module))
	must(t, os.CopyFS(dir, os.DirFS(module.Dir)))
	places, functions := map[string]string{}, map[string]string{}
	for _, path := range filesIn(t, dir, "_test.go") {
		positions, text, grown := token.NewFileSet(), read(t, "/", path), 0
		file, err := parser.ParseFile(positions, path, text, 0)
		must(t, err)
		force := func(declaration ast.Node, signature *ast.FuncType, body *ast.BlockStmt) (place string) {
			id, at := strconv.Itoa(len(places)), positions.Position(body.Lbrace).Offset+1+grown
			call := fmt.Sprintf(`%s.Error("forced=%s;");`, signature.Params.List[0].Names[0].Name, id)
			text, grown = text[:at]+call+text[at:], grown+len(call)
			places[id] = fmt.Sprint(path, ":", positions.Position(declaration.Pos()).Line)
			return places[id]
		}
		for node := range ast.Preorder(file) {
			switch node := node.(type) {
			case *ast.FuncDecl:
				if strings.HasPrefix(node.Name.Name, "Test") && node.Name.Name != "TestMain" {
					functions[node.Name.Name] = force(node.Name, node.Type, node.Body)
				}
			case *ast.CallExpr:
				if method, is := node.Fun.(*ast.SelectorExpr); is && method.Sel.Name == "Run" && len(node.Args) == 2 {
					if literal, is := node.Args[1].(*ast.FuncLit); is {
						force(node, literal.Type, literal.Body)
					}
				}
			}
		}
		write(t, "/", path, text)
	}
	run(t, dir, "gotestsum", "--format=dots", "--junitfile=junit.xml", "--", "-vet=off", "./...")
	return func(test *snapshot.Test) []string {
		if function, _, _ := strings.Cut(test.Name, "/"); forcedID(test) != "" {
			return []string{places[forcedID(test)], functions[function]}
		}
		return nil
	}
}

// forceZod fails each test from a hook, so that no trace goes through it. Vitest's JSON gives the lines, in the order of its XML.
func forceZod(t *testing.T, dir string) oracle {
	run(t, dir, "npm", "pack", "--silent", "zod@3.25.76")
	run(t, dir, "tar", "-xzf", "zod-3.25.76.tgz", "--strip-components=1")
	withModules(t, dir)
	write(t, dir, "force.mjs", `import { beforeEach } from "vitest"; beforeEach(() => { throw new Error("forced=all;"); });`)
	write(t, dir, "vitest.config.mjs", `export default { test: { setupFiles: ["force.mjs"], includeTaskLocation: true, isolate: false } };`)
	listing := filepath.Join(t.TempDir(), "tests.json")
	run(t, dir, "vitest", "run", "--reporter=junit", "--reporter=json", "--outputFile.junit=junit.xml", "--outputFile.json="+listing)
	var report struct {
		TestResults []struct {
			Name             string
			AssertionResults []struct {
				AncestorTitles []string
				Title          string
				Location       struct{ Line int }
			}
		}
	}
	must(t, json.Unmarshal([]byte(read(t, "/", listing)), &report))
	places := map[[2]string][]string{}
	for _, file := range report.TestResults {
		for _, test := range file.AssertionResults {
			key := [2]string{file.Name, strings.Join(append(test.AncestorTitles, test.Title), " > ")}
			places[key] = append(places[key], fmt.Sprint(file.Name, ":", test.Location.Line))
		}
	}
	return func(test *snapshot.Test) []string {
		if all := places[[2]string{filepath.Join(dir, test.Suite), test.Name}]; len(all) > 0 {
			return all[test.Key.Repeat:][:1]
		}
		return nil
	}
}

// forceCommonsCLI fails each test from an extension, which names its method. javac gives the lines.
func forceCommonsCLI(t *testing.T, dir string) oracle {
	dependencies := ""
	for _, name := range []string{"commons-cli:commons-cli:1.9.0", "commons-io:commons-io:2.16.1", "org.mockito:mockito-core:4.11.0"} {
		parts := strings.Split(name, ":")
		dependencies += fmt.Sprintf("<dependency><groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version></dependency>", parts[0], parts[1], parts[2])
	}
	write(t, dir, "pom.xml", strings.Replace(read(t, saved, "surefire/pom.xml"), "<dependencies>", "<dependencies>"+dependencies, 1))
	run(t, dir, "mvn", "-B", "-q", "dependency:unpack", "-Dartifact=commons-cli:commons-cli:1.9.0:jar:test-sources", "-DoutputDirectory=src/test/java")
	places := map[string]string{}
	lister, err := filepath.Abs(saved + "/../oracle/java/Methods.java")
	must(t, err)
	for line := range strings.Lines(run(t, dir, append([]string{"java", lister}, filesIn(t, dir, ".java")...)...)) {
		method, place, _ := strings.Cut(strings.TrimSpace(line), " ")
		places[method] = place
	}
	write(t, dir, "src/test/java/Forced.java", read(t, saved, "../oracle/java/Forced.java"))
	write(t, dir, "src/test/resources/META-INF/services/org.junit.jupiter.api.extension.Extension", "Forced\n")
	run(t, dir, "mvn", "-B", "-q", "test", "-Djunit.jupiter.extensions.autodetection.enabled=true")
	return func(test *snapshot.Test) []string { return strings.Fields(places[forcedID(test)]) }
}

func filesIn(t *testing.T, dir, ending string) (paths []string) {
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(path, ending) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}
