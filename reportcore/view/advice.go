package view

import (
	"path/filepath"
	"slices"
	"strings"
)

// advice says how to get a report, by the files that show a project's language. The first is the default.
var advice = []struct{ files, text string }{
	{"pyproject.toml setup.py setup.cfg pytest.ini tox.ini conftest.py requirements.txt",
		"Run pytest where the Python package `pytest-report-lsp` is installed: its plugin records every run. " +
			"Or run pytest with `--junitxml=junit.xml`, or with pytest-html-reporter's `--html-report=report`."},
	{"go.mod go.work", "For Go, run `gotestsum --junitfile junit.xml`."},
	{"package.json", "For Vitest, add `--reporter=default --reporter=junit --outputFile.junit=junit.xml`. " +
		"For Jest, install `jest-junit` and add `--reporters=default --reporters=jest-junit`."},
	{"pom.xml", "For Maven, run `mvn test`."},
	{"build.gradle build.gradle.kts settings.gradle settings.gradle.kts", "For Gradle, run `gradle test`."},
	{"Cargo.toml", "For Rust, run `cargo nextest run`, with `path = \"junit.xml\"` under `[profile.default.junit]` " +
		"in `.config/nextest.toml`."},
	{"CMakeLists.txt", "For CMake, run `ctest --test-dir build --output-junit junit.xml`."},
}

// HowToReport tells a new user what to do.
func (v *View) HowToReport() string { return strings.ReplaceAll(v.howToReportMarkdown(), "`", "") }

func (v *View) howToReportMarkdown() string {
	exists := func(name string) bool {
		for _, folder := range v.Folders {
			if v.finder.File(filepath.Join(folder.Path, name)) != nil {
				return true
			}
		}
		return false
	}
	var texts []string
	for _, a := range advice {
		if slices.ContainsFunc(strings.Fields(a.files), exists) {
			texts = append(texts, a.text)
		}
	}
	if texts == nil {
		texts = []string{advice[0].text}
	}
	return "No test report was found. " + strings.Join(texts, " ")
}
