package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// sampleLanguage is how to write a project in one language. In each template, {f} is a file's number and {t} a test's.
type sampleLanguage struct {
	name, manifest, manifestText string
	path, head, test, foot       string
	attributes, trace            string // of a testcase, and of its failure
}

var sampleLanguages = []sampleLanguage{
	{
		"Go", "go.mod", "module shop\n",
		"p{f}/cart_test.go", "package cart\n", "\nfunc TestCart{t}(t *testing.T) {\n\tcheck(t, {t})\n}\n", "",
		`classname="shop/p{f}" name="TestCart{t}"`, "    cart_test.go:{line}: wrong",
	},
	{
		"JavaScript", "package.json", "{}",
		"test/cart{f}.test.js", "describe('cart {f}', () => {\n", "\nit('adds {t}', () => {\n  check({t});\n});\n", "});\n",
		`classname="cart {f} adds {t}" name="cart {f} adds {t}"`,
		"Error: wrong\n    at check (/ci/test/cart{f}.test.js:{line}:3)",
	},
	{
		"Java", "pom.xml", "<project/>",
		"src/test/java/shop/Cart{f}Test.java", "package shop; class Cart{f}Test {\n",
		"@Test\nvoid adds{t}() {\n  check({t});\n}\n", "}\n",
		`classname="shop.Cart{f}Test" name="adds{t}"`, "wrong\n\tat shop.Cart{f}Test.adds{t}(Cart{f}Test.java:{line})",
	},
	{
		"Rust", "Cargo.toml", "[package]\nname = 'shop'\n",
		"tests/cart{f}.rs", "use shop::check;\n", "#[test]\nfn adds_{t}() {\n    check({t});\n}\n", "",
		`classname="shop::cart{f}" name="adds_{t}"`, "thread 'adds_{t}' panicked at tests/cart{f}.rs:{line}:5:\nwrong",
	},
	{
		"C++", "CMakeLists.txt", "project(shop)\n",
		"test/cart{f}.cc", "#include <gtest/gtest.h>\n", "\nTEST(Cart{f}, Adds{t}) {\n  Check({t});\n}\n", "",
		`classname="Cart{f}.Adds{t}" name="Cart{f}.Adds{t}"`, "/ci/test/cart{f}.cc:{line}: Failure\nwrong",
	},
}

const (
	languageFiles, testsInFile = 200, 50
	failingTest                = 7 // of every other file
	// Each template has one line before its tests, and four in each, of which the second declares it.
	failingDeclaration = 1 + 4*failingTest + 2
)

func (l sampleLanguage) write(dir string) error {
	files, report := map[string]string{l.manifest: l.manifestText}, []string{"<testsuites>"}
	for f := range languageFiles {
		fill := func(template string, t int) string {
			line := strconv.Itoa(failingDeclaration + 1)
			return strings.NewReplacer("{f}", strconv.Itoa(f), "{t}", strconv.Itoa(t), "{line}", line).Replace(template)
		}
		source := fill(l.head, 0)
		report = append(report, "<testsuite>")
		for t := range testsInFile {
			failure := ""
			if t == failingTest && f%2 == 0 {
				failure = "<failure>" + l.trace + "</failure>"
			}
			source, report = source+fill(l.test, t), append(report, fill("<testcase "+l.attributes+">"+failure+"</testcase>", t))
		}
		files[fill(l.path, 0)], report = source+l.foot, append(report, "</testsuite>")
	}
	files["junit.xml"] = strings.Join(append(report, "</testsuites>"), "\n")
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// languages times the placing of 100 failures among 10,000 tests, in each language but Python.
func (b *bench) languages(*workspace) error {
	placed := command{statusJSON.line, func(_ *workspace, output []byte) error {
		type row struct {
			Line      int
			Placement string
		}
		var status struct{ Tests []row }
		if err := json.Unmarshal(output, &status); err != nil {
			return err
		}
		if !slices.Equal(status.Tests, slices.Repeat([]row{{failingDeclaration, "exact"}}, languageFiles/2)) {
			return errors.New("the failures are not all on their declarations")
		}
		return nil
	}}
	for _, l := range sampleLanguages {
		w := &workspace{dir: filepath.Join(b.workloads, "language-"+l.name), label: l.name + ", 10,000 x 1"}
		if err := l.write(w.dir); err != nil {
			return err
		}
		took, err := sample(b.runs, func() (time.Duration, error) { return b.timeCommand(w, placed) })
		if err != nil {
			return fmt.Errorf("%s: %w", l.name, err)
		}
		w.printTime("`"+placed.line+"`", took, baseline{})
	}
	return nil
}
