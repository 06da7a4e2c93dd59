package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"pytest-report-lsp/cmd/bench/workload"
)

var (
	small       = plan{name: "200x10", label: "200 x 10", shape: workload.Shape{Tests: 200, Builds: 10}}
	standard    = plan{name: "10000x50", label: "10,000 x 50", shape: workload.Shape{Tests: 10_000, Builds: 50}}
	oneBuild    = plan{name: "10000x1", label: "10,000 x 1", shape: workload.Shape{Tests: 10_000, Builds: 1}}
	longArchive = plan{name: "2000x1000", label: "2,000 x 1,000", shape: workload.Shape{Tests: 2000, Builds: 1000}}
	large       = plan{name: "100000x50", label: "100,000 x 50", shape: workload.Shape{Tests: 100_000, Builds: 50}}
	junit       = plan{
		name: "junit", label: "JUnit, 10,000 x 1", shape: workload.Shape{Tests: 10_000, Builds: 1, Format: workload.JUnit},
	}
	ci      = plan{name: "builds", label: "200 builds of 10,000", shape: junit.shape}
	allFail = plan{
		name: "all-fail", label: "10,000 x 10, all failing", shape: workload.Shape{Tests: 10_000, Builds: 10, AllFail: true},
	}
	oneSuite = plan{
		name: "one-suite", label: "100,000 x 5, one suite", shape: workload.Shape{Tests: 100_000, Builds: 5, OneFile: true},
	}
	bigMessages = plan{
		name: "messages", label: "500 x 3, 5 MB messages", shape: workload.Shape{Tests: 500, Builds: 3, MessageBytes: 5e6},
	}
	manyXML = plan{name: "xml-files", label: "2,000 XML files",
		shape: workload.Shape{Tests: 100_000, Builds: 1, Format: workload.JUnitPerFile}}
	monorepo = plan{
		name: "monorepo", label: "200 reports of 200 x 10", shape: small.shape,
		roots: packageRoots(), furnish: writePackageSettings,
	}
	manyFiles = plan{
		name: "many-files", label: "200,000 files", shape: workload.Shape{Tests: 500, Builds: 10},
		roots: []string{".", lastFolder}, furnish: writeFiles(200_000),
	}
)

func packageRoots() (roots []string) {
	for i := range 200 {
		roots = append(roots, fmt.Sprintf("packages/service_%03d", i))
	}
	return roots
}

func writePackageSettings(dir string) error {
	for _, root := range packageRoots() {
		settings := "[tool.pytest.ini_options]\naddopts = \"--html-report=report\"\n"
		if err := os.WriteFile(filepath.Join(dir, root, "pyproject.toml"), []byte(settings), 0o644); err != nil {
			return err
		}
	}
	return nil
}

type scenario struct {
	name, about string
	steps       []step
}

// step takes some measures on a workspace that is as it was first written.
type step struct {
	plan    plan
	measure func(*bench, *workspace) error
}

var scenarios = []scenario{
	{"small", "start and refresh, 200 tests x 10 builds", []step{{small, (*bench).loads}}},
	{"standard", "start, refresh and memory, 10,000 x 50", []step{{standard, (*bench).loads}}},
	{"archive", "the same with a long archive, 2,000 x 1,000", []step{{longArchive, (*bench).loads}}},
	{"large", "the same at ten times the size, 100,000 x 50", []step{{large, (*bench).loads}}},
	{"running", "failures of a run of 100,000 tests as it goes",
		[]step{{logged, (*bench).running}, {logged, (*bench).finishedLog}}},
	{"requests", "lens, hover, action and edit on 100,000 x 50", []step{{large, (*bench).requests}}},
	{"side-by-side", "hover during a tree or page of 100,000 x 50", []step{{large, (*bench).sideBySide}}},
	{"discovery", "a workspace of 200,000 files", []step{{manyFiles, (*bench).discovery}}},
	{"checkout", "CPU time of a start and of a save, in a large checkout", []step{
		{checkoutOf(8000), (*bench).startCPU}, {checkoutOf(80_000), (*bench).startCPU}, {checkoutOf(60_000), (*bench).saves},
	}},
	{"idle", "CPU time and watches at rest", []step{{manyFiles, (*bench).idle}, {monorepo, (*bench).idle}}},
	{"junit", "10,000 tests as JUnit XML", []step{{junit, (*bench).junitLoads}, {junit, timed(statusJSON, exportHTML)}}},
	{"languages", "10,000 tests in Go, JavaScript, Java, Rust and C++", []step{{small, (*bench).languages}}},
	{"cli", "each command on 10,000 x 50", []step{
		{standard, timed(statusText, statusJSON, flaky, tree, exportHTML, exportMarkdown, doctor)},
	}},
	{"explain", "explain on 10,000 x 50", []step{{standard, (*bench).explain}}},
	{"growth", "ten times the input, in each dimension", []step{{small, (*bench).growth}}},
	{"builds", "flaky on a folder of 200 CI builds of 10,000 tests", []step{{ci, (*bench).folderOfBuilds}}},
	{"all-fail", "every test failing", append(unusual(allFail), step{allFail, (*bench).requests})},
	{"one-suite", "one file of 100,000 cases", unusual(oneSuite)},
	{"messages", "failure messages of 5 MB", unusual(bigMessages)},
	{"monorepo", "200 projects, each with its report", unusual(monorepo)},
	{"xml-files", "2,000 XML reports, in the workspace and as an outside root", []step{
		{manyXML, func(b *bench, w *workspace) error { return b.coldStarts(w, baseline{}) }},
		{manyXML, (*bench).outsideRoot},
	}},
}

func timed(commands ...command) func(*bench, *workspace) error {
	return func(b *bench, w *workspace) error { return b.commands(w, commands...) }
}

// unusual is what every unusual shape is put through.
func unusual(p plan) []step {
	return []step{{p, (*bench).loads}, {p, timed(statusJSON, exportHTML)}}
}

func (s scenario) run(b *bench) (failures error) {
	for _, step := range s.steps {
		w, err := b.prepare(step.plan)
		if err == nil {
			err = step.measure(b, w)
		}
		failures = errors.Join(failures, err)
	}
	return failures
}
