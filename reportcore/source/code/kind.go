package code

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/system/checkout"
)

// kind is what a file's name says about it.
type kind uint8

const (
	dataFile   kind = iota // code, unless a run wrote it
	sourceFile             // code, whoever wrote it
	proseFile              // data if it holds an example that could be run
	byproduct              // data in a folder of test input
	scratch                // never code
)

// kinds goes by a whole name in lower case, else by an extension.
var kinds = tableOf(map[kind]string{
	sourceFile: `.py .pyi .pyx .pxd .go .js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte .java .kt .kts .scala
		.groovy .gradle .rs .c .h .cc .cpp .cxx .hh .hpp .hxx .inl .ipp .cu .m .mm .cs .swift .rb .php .lua
		.sh .bash .ps1 .bat .proto .feature .toml .ini .cfg .conf .properties .yaml .yml .cmake .mk .bzl
		.bazel .env .gitignore .coveragerc .babelrc makefile dockerfile cmakelists.txt meson.build pom.xml
		go.mod go.sum go.work package.json tsconfig.json jsconfig.json package-lock.json yarn.lock
		cargo.lock poetry.lock uv.lock pipfile pipfile.lock`,
	proseFile: `.md .markdown .rst .txt .adoc readme license licence copying notice authors changelog`,
	byproduct: `.log output.json`,
	scratch: `.swp .swo .swn .swx .bak .bck .orig .rej .kate-swp 4913 .ds_store thumbs.db .pyc .pyo .git
		.coverage coverage.xml coverage.json coverage.lcov lcov.info pytest_html_report.html`,
})

// toolMarks are entries that show a folder of any name to be an environment or a cache.
var toolMarks = append([]string{"CACHEDIR.TAG"}, checkout.EnvironmentMarks...)

// inputFolders hold what tests or programs read, so text there is not prose.
var inputFolders = tableOf(map[bool]string{true: `test tests testing __tests__ spec e2e testdata test_data data fixtures
	golden snapshots __snapshots__ resources templates requirements`})

func tableOf[Value comparable](lists map[Value]string) map[string]Value {
	table := map[string]Value{}
	for value, list := range lists {
		for word := range strings.FieldsSeq(list) {
			table[word] = value
		}
	}
	return table
}

// kindOf takes a path within the project.
func kindOf(file string) kind {
	folder, name := path.Split(strings.ToLower(file))
	extension := path.Ext(name)
	found, isNamed := kinds[name]
	switch {
	case isNamed:
	case strings.HasSuffix(name, "~"), strings.HasPrefix(name, ".#"), name[0] == '#' && strings.HasSuffix(name, "#"),
		strings.HasPrefix(name, ".coverage."),
		path.Base(folder) == "archive" && strings.HasPrefix(name, "output_") && extension == ".json":
		return scratch
	case extension == ".txt" && (strings.Contains(name, "requirements") || strings.HasPrefix(name, "constraints")):
		return sourceFile
	default:
		found = kinds[extension]
	}
	if (found == proseFile || found == byproduct) &&
		slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool { return inputFolders[name] }) {
		return dataFile
	}
	return found
}

// holdsExample reports whether prose has anything that doctest or a like tool could run.
func holdsExample(text []byte) bool {
	return slices.ContainsFunc([]string{">>>", "```", "\n~~~py", ".. code", ".. testcode"}, func(sign string) bool {
		return bytes.Contains(text, []byte(sign))
	})
}

// reportName matches the paths of what tools write as a runner exits.
var reportName = regexp.MustCompile(`(?i)(^|[^a-z])(cov|cover|coverage|junit|log|prof|reports?|results?)([^a-z]|$)`)
