package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"html"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore"
)

// faults are the tests that do not pass, each with its JUnit element.
type faults map[string]string

const skipped = `<skipped type="pytest.skip" message="no database"/>`

const uncollected = `<testsuite name="pytest"><testcase classname="" name="test_shop">` +
	`<error message="collection failure">E   ImportError: no shop</error></testcase></testsuite>`

// raised is a failure as pytest writes it.
func raised(line, exception string) string {
	return fmt.Sprintf("<failure message=\"%s\">&gt;       %s\nE       %[1]s\n\nshop.py:7: Error</failure>",
		html.EscapeString(exception), html.EscapeString(line))
}

// goAssertion is a failure that gives only the number of its line.
func goAssertion(line, got, want int) string {
	return fmt.Sprintf("<failure>=== RUN   TestCart\n    cart_test.go:%d: got %d, want %d</failure>", line, got, want)
}

var (
	wrongTotal = raised("assert total() == 3", "assert 2 == 3")
	timedOut   = raised("wait(job)", "TimeoutError: job 7f3a took 31 s")
	removed    = raised("wait(job)", "NameError: name 'wait' is not defined")
	refused    = raised("connect()", "ConnectionError: no answer from port 5432")
)

// site is a checkout with the builds of its main branch.
type site struct {
	*testing.T
	folder       string
	tests        []string // of test_shop.py
	environments []string
	shards       int
	hour         int // when the last run began
}

func newSite(t *testing.T) *site {
	s := &site{T: t, folder: t.TempDir(), environments: []string{"py311", "py312"}, shards: 2}
	for i := range 24 {
		s.tests = append(s.tests, fmt.Sprint("test_", i))
	}
	s.write("pytest.ini", "")
	return s
}

func (s *site) write(path, text string) {
	path = filepath.Join(s.folder, path)
	s.must(os.MkdirAll(filepath.Dir(path), 0o700))
	s.must(os.WriteFile(path, []byte(text), 0o600))
}

func (s *site) must(err error) {
	if s.Helper(); err != nil {
		s.Fatal(err)
	}
}

func (s *site) remove(path string) { s.must(os.RemoveAll(filepath.Join(s.folder, path))) }

// report is pytest's JUnit XML. A fault may be for one environment, as "py311 test_1".
func (s *site) report(environment string, tests []string, f faults) string {
	s.hour++
	text := fmt.Sprintf(`<testsuite name="pytest" timestamp="2024-%02d-%02dT%02d:00:00.000000Z">`,
		1+s.hour/24/28%12, 1+s.hour/24%28, s.hour%24)
	for _, name := range tests {
		text += fmt.Sprintf("<testcase classname=\"test_shop\" name=%q>%s</testcase>\n", name,
			cmp.Or(f[environment+" "+name], f[name]))
	}
	return text + "</testsuite>"
}

func (s *site) source() string {
	var functions []string
	for _, name := range s.tests {
		function, _, _ := strings.Cut(name, "[")
		functions = append(functions, "def "+function+"():\n    pass\n")
	}
	return strings.Join(slices.Compact(functions), "\n")
}

// run writes the source, and a report of it for each environment and shard.
func (s *site) run(folder string, f faults) {
	s.remove(folder)
	s.write("test_shop.py", s.source())
	for _, environment := range s.environments {
		for shard := range s.shards {
			var tests []string
			for i := shard; i < len(s.tests); i += s.shards {
				tests = append(tests, s.tests[i])
			}
			path := fmt.Sprintf("%s/junit-%s-shard-%d/junit.xml", folder, environment, shard+1)
			s.write(path, s.report(environment, tests, f))
		}
	}
}

// builds writes main's from the number 1: a dot is green, and any other letter has the faults.
func (s *site) builds(story string, f faults) {
	for i, letter := range story {
		s.run(fmt.Sprint("builds/", i+1), map[bool]faults{true: f}[letter != '.'])
	}
}

func (s *site) first(count int, fault string) faults {
	f := faults{}
	for _, name := range s.tests[:count] {
		f[name] = fault
	}
	return f
}

// gives runs status, and checks its exit status and a pattern in its output.
func (s *site) gives(exit int, pattern string, args ...string) {
	s.Helper()
	command := exec.CommandContext(s.Context(), reportcore.Name, append([]string{"status", "--exit-code"}, args...)...)
	command.Dir, command.Env = s.folder, privateEnvironment(s.TempDir())
	output, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != exit || !regexp.MustCompile(pattern).Match(output) {
		s.Errorf("%q: want %d and %q, got %d and\n%s", args, exit, pattern, got, output)
	}
}

func privateEnvironment(home string) []string {
	environment := os.Environ()
	for name, folder := range privateFolders {
		environment = append(environment, name+"="+filepath.Join(home, folder))
	}
	return environment
}

// gate judges the reports in results as the recipes do.
func (s *site) gate(exit int, pattern string, args ...string) {
	s.Helper()
	s.gives(exit, pattern, append(args, "--report", "results", "--baseline", "builds", "--allow-flaky")...)
}

func (s *site) change(f faults, exit int, pattern string, args ...string) {
	s.Helper()
	s.run("results", f)
	s.gate(exit, pattern, args...)
}

// java writes Surefire's reports of some classes, and their source.
func (s *site) java(folder string, classes ...string) {
	s.remove("src")
	s.remove(folder)
	s.write("pom.xml", "<project/>")
	for _, class := range classes {
		s.write("src/test/java/com/acme/"+class+".java", "package com.acme;\nclass "+class+" {\n@Test void ok() {}\n}\n")
	}
	for _, class := range classes {
		s.write(folder+"/TEST-com.acme."+class+".xml", fmt.Sprintf(
			`<testsuite name="com.acme.%s"><testcase classname="com.acme.%[1]s" name="ok"/></testsuite>`, class))
	}
}

// goReport is gotestsum's, in which TestShaky has these results.
func goReport(fine int, shaky ...string) string {
	text := `<testsuites><testsuite name="m"><properties><property name="go.version" value="go1.26"/></properties>`
	for _, said := range shaky {
		if said != "" {
			said = `<failure message="Failed">=== RUN   TestShaky&#xA;    a_test.go:11: ` + said + `&#xA;</failure>`
		}
		text += `<testcase classname="m" name="TestShaky">` + said + `</testcase>`
	}
	return text + strings.Repeat(`<testcase classname="m" name="TestFine"/>`, fine) + `</testsuite></testsuites>`
}

func runStories(t *testing.T, stories map[string]func(*site)) {
	for _, name := range slices.Sorted(maps.Keys(stories)) {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			stories[name](newSite(t))
		})
	}
}

func TestTheGateStops(t *testing.T) {
	runStories(t, map[string]func(*site){
		"a bug that main once had": func(s *site) {
			s.builds("..F...............", faults{"test_1": wrongTotal})
			s.change(faults{"test_1": wrongTotal}, 1, "Failed: 1 new failure")
		},
		"a bug that lasted": func(s *site) {
			s.builds(".FF.FF.FF.F.F.", faults{"test_1": wrongTotal})
			s.change(faults{"test_1": wrongTotal}, 1, "Failed: 1 new failure")
		},
		"another cause in a flaky test": func(s *site) {
			s.builds(".F.F.F.", faults{"test_1": timedOut})
			s.change(faults{"test_1": removed}, 1, "Failed: 1 new failure")
			s.change(faults{"py311 test_1": timedOut, "py312 test_1": removed}, 1, "Failed: 1 new failure")
			s.change(faults{"py312 test_1": timedOut, "py311 test_1": removed}, 1, "Failed: 1 new failure")
			s.change(faults{"test_2": timedOut}, 1, "Failed: 1 new failure")
		},
		"the tests of past outages over two shards": func(s *site) {
			s.builds(".F.F.F.", s.first(12, refused))
			s.change(s.first(12, refused), 1, "Failed: 12 new failures")
			s.change(s.first(12, wrongTotal), 1, "Failed: 12 new failures")
		},
		"a break behind today's outage": func(s *site) {
			s.builds("..F", s.first(12, refused))
			s.change(s.first(12, refused), 0, "12 failures as in the baseline")
			s.change(s.first(12, removed), 1, "Failed: 12 new failures")
		},
		"what incomplete builds do not excuse": func(s *site) {
			bug := faults{"test_0": wrongTotal}
			s.builds("F.", bug) // It has been fixed since the last complete build.
			s.remove("builds/2/junit-py311-shard-2")
			s.change(bug, 1, "Failed: 1 new failure")
			s.builds("FF", faults{"py312 test_0": wrongTotal}) // It is known to spare the environment that was lost.
			s.remove("builds/2/junit-py311-shard-1")
			s.change(bug, 1, "Failed: 1 new failure")
			s.builds(".F", faults{"py312 test_0": wrongTotal, "test_2": wrongTotal})
			s.remove("builds/2/junit-py311-shard-2")
			s.change(bug, 1, "Failed: 1 new failure")
			s.change(faults{"test_2": removed}, 1, "Failed: 1 new failure")
		},
		"another assertion than one whose value varies": func(s *site) {
			s.builds("F", faults{"py311 test_1": goAssertion(5, 71, 3), "py312 test_1": goAssertion(5, 18, 3)})
			s.change(faults{"test_1": goAssertion(6, 71, 4)}, 1, "Failed: 1 new failure")
			s.builds("F", faults{"test_1": goAssertion(5, 71, 3)}) // Nothing shows that it varies.
			s.change(faults{"test_1": goAssertion(6, 18, 3)}, 1, "Failed: 1 new failure")
		},
		"a fixture that skips": func(s *site) {
			s.builds(".", nil)
			s.change(s.first(24, skipped), 1, "skipped 24 of the 24 tests")
			s.change(s.first(3, skipped), 1, "::error title=The run failed::it skipped 3 of", "--format", "github")
			s.gate(1, `\A# Failed: the run itself failed(?s:.*)it skipped 3 of`, "--format", "markdown")
			s.change(s.first(2, skipped), 0, "2 skipped")
		},
		"a failure of the run itself": func(s *site) {
			s.write("test_shop.py", s.source())
			log := `{"pytest_version": "8.3.0", "$report_type": "SessionStart"}
{"nodeid": "test_shop.py::test_0", "outcome": "passed", "when": "call", "$report_type": "TestReport"}
{"exitstatus": %d, "$report_type": "SessionFinish"}
`
			s.write("builds/1/log.jsonl", fmt.Sprintf(log, 0))
			s.write("results/log.jsonl", fmt.Sprintf(log, 1))
			s.gate(1, "Failed: the run itself failed")
		},
		"the bug of an old build that was run again": func(s *site) {
			s.builds("...........", nil)
			s.run("builds/9", faults{"test_1": wrongTotal})
			s.change(faults{"test_1": wrongTotal}, 1, "Failed: 1 new failure")
			s.gives(0, "24 passed", "--builds", "builds")
		},
		"reports that are not read": func(s *site) {
			s.builds(".", nil)
			const trx = "\ufeff" + `<?xml version="1.0" encoding="utf-8"?>
<TestRun id="1" xmlns="http://microsoft.com/schemas/VisualStudio/TeamTest/2010"><Results/></TestRun>`
			for name, file := range map[string][2]string{
				"TRX":           {"a.trx", trx},
				"NUnit":         {"deep/TestResult.xml", `<test-run result="Failed"/>`},
				"TAP":           {"a.tap", "TAP version 13\nnot ok 1 - total\n1..1\n"},
				"CTRF":          {"ctrf-report.json", `{"results": {"tool": {"name": "jest"}, "tests": []}}`},
				"go test -json": {"go.json", `{"Time":"2024-01-01T00:00:00Z","Action":"fail","Package":"m"}` + "\n"},
			} {
				s.run("results", nil)
				s.write("results/"+file[0], file[1])
				s.gate(2, "(?s)Incomplete.*"+filepath.Base(file[0])+".*"+name)
				s.gives(2, name, "--report", "results/**/*")
				s.gives(2, name, "results/"+file[0])
				s.run("all/1", nil)
				s.write("all/1/"+file[0], file[1])
				s.gives(2, name, "--builds", "all")
				s.zip("results", "results.zip")
				s.gives(2, name, "results.zip")
			}
			s.run("results", nil)
			s.write("results/coverage.xml", "<coverage/>")
			s.write("results/test.log", "ok  \tm\t0.1s\n")
			s.gate(0, "Passed")
		},
		"a lost shard": func(s *site) {
			s.builds(".", nil)
			s.run("results", nil)
			s.remove("results/junit-py312-shard-2")
			s.gate(2, "lacks 12 of the baseline's results, such as those of .*py312-shard-2")
			s.gate(2, "a report is missing", "--dropped", "py31")
		},
		"a lost report of a class": func(s *site) {
			s.java("builds/1", "CartTest", "OrderTest", "TaxTest")
			s.java("results", "CartTest", "OrderTest", "TaxTest", "NewTest")
			s.remove("results/TEST-com.acme.TaxTest.xml")
			s.gate(2, "TaxTest")
			s.remove("src")
			s.gate(2, "TaxTest")
		},
		"a run that stopped at a known failure": func(s *site) {
			s.shards = 1
			s.builds("F", faults{"test_22": wrongTotal})
			s.run("results", faults{"test_22": wrongTotal})
			s.write("results/junit-py312-shard-1/junit.xml", s.report("py312", s.tests[:23], faults{"test_22": wrongTotal}))
			s.gate(1, "cut short: it lacks 1 of")
		},
		"a run that collected nothing, as main's": func(s *site) {
			s.write("test_shop.py", s.source())
			s.write("builds/1/junit.xml", uncollected)
			s.write("results/junit.xml", uncollected)
			s.gate(1, "Incomplete")
		},
		"a change that nothing can import, which lost no report": func(s *site) {
			s.shards = 1
			s.builds(".", nil)
			for _, environment := range s.environments {
				s.write("results/junit-"+environment+"-shard-1/junit.xml", uncollected)
			}
			s.gate(1, "Failed: 1 new failure\n")
		},
		"a failure among Go's repeats": func(s *site) {
			s.write("junit.xml", goReport(2, "first try", ""))
			s.gives(1, "1 failed", "junit.xml", "--allow-flaky")
		},
	})
}

func TestTheGatePasses(t *testing.T) {
	known := faults{"test_23": wrongTotal}
	runStories(t, map[string]func(*site){
		"a flaky cause": func(s *site) {
			s.builds(".F..F.F.", faults{"py311 test_1": timedOut})
			s.change(faults{"test_1": raised("wait(job)", "TimeoutError: job 90bc took 8 s")}, 0, "1 flaky failure allowed")
			s.gives(0, "1 flaky failure allowed", "--report", "results", "--builds", "builds", "--allow-flaky")
			s.gives(1, "1 new failure", "--report", "results", "--baseline", "builds")
			s.run("builds/9", faults{"test_1": timedOut})
			s.gives(0, "1 flaky failure allowed", "--builds", "builds", "--allow-flaky")
		},
		"a cause with both results on one commit": func(s *site) {
			s.run("builds/1-3f2a9c1", faults{"test_1": timedOut})
			s.run("builds/2-3f2a9c1", nil)
			s.change(faults{"test_1": timedOut}, 0, "1 flaky failure allowed")
		},
		"a deleted Java class": func(s *site) {
			s.java("builds/1", "CartTest", "OrderTest", "TaxTest")
			s.java("results", "CartTest", "OrderTest")
			s.gate(0, "Passed")
			s.java("builds/2", "CartTest", "OrderTest")
			s.java("results", "CartTest", "OrderTest")
			s.gate(0, "Passed")
			s.gives(0, "2 passed", "--builds", "builds")
		},
		"a change after builds that were cancelled or lost a shard": func(s *site) {
			s.builds("FFFFF", known)
			s.remove("builds/3/junit-py311-shard-2")
			s.write("builds/4/junit-py312-shard-2/junit.xml", "<testsuite><testc")
			s.remove("builds/5")
			s.write("builds/5/log", "cancelled")
			s.change(known, 0, "1 failure as in the baseline")
		},
		"a break of main that only incomplete builds show": func(s *site) {
			bug := faults{"test_0": wrongTotal, "test_1": wrongTotal, "test_new": removed}
			s.builds("...", nil)
			s.tests = append(s.tests, "test_new")
			s.run("builds/2", bug)
			s.remove("builds/2/junit-py311-shard-2")
			s.remove("builds/3")
			s.write("builds/3/log", "cancelled")
			s.change(bug, 0, "3 failures as in the baseline")
		},
		"a known assertion that has moved, and whose value varies": func(s *site) {
			s.builds("F", faults{"py311 test_1": goAssertion(5, 71, 3), "py312 test_1": goAssertion(5, 18, 3)})
			s.change(faults{"test_1": goAssertion(9, 40, 3)}, 0, "1 failure as in the baseline")
		},
		"a flaky cause that an outage followed": func(s *site) {
			s.builds(".F.F.F..", faults{"test_1": timedOut})
			s.run("builds/7", s.first(12, refused))
			s.change(faults{"test_1": timedOut}, 0, "1 flaky failure allowed")
		},
		"a flaky cause that has been quiet for fifty builds": func(s *site) {
			s.shards, s.environments = 1, s.environments[:1]
			s.builds(".F.F.F"+strings.Repeat(".", 94), faults{"test_1": timedOut})
			s.change(faults{"test_1": timedOut}, 0, "1 flaky failure allowed")
			s.run("builds/101", nil)
			s.change(faults{"test_1": timedOut}, 1, "1 new failure")
		},
		"the first build": func(s *site) {
			s.change(nil, 0, "has no complete build, so every failure counts")
			s.change(known, 1, "1 failed")
			s.write("builds/.keep", "")
			s.change(nil, 0, "has no complete build")
			s.run("builds/1", known)
			s.gives(1, "has no complete build", "--report", "builds/1", "--baseline", "builds")
		},
		"a dropped environment": func(s *site) {
			s.builds("..", nil)
			s.environments = s.environments[1:]
			s.change(nil, 2, "py311.*--dropped NAME")
			s.gate(0, "Passed", "--dropped", "py311")
			s.run("builds/3", known)
			s.change(known, 0, "1 failure as in the baseline", "--dropped", "py311")
			s.gives(2, "--dropped NAME", "--builds", "builds")
			s.gives(1, "1 failed", "--builds", "builds", "--dropped", "py311")
		},
		"fewer parameters, before a known failure": func(s *site) {
			s.tests = []string{"test_p[a]", "test_p[b]", "test_p[c]", "test_p[d]", "test_p[e]", "test_23"}
			s.builds("F", known)
			s.tests = s.tests[3:]
			s.change(known, 0, "1 failure as in the baseline")
		},
		"fewer shards, and then fewer parameters": func(s *site) {
			s.tests = []string{"test_p[a]", "test_p[b]", "test_p[c]", "test_23"}
			s.builds(".", nil)
			s.shards = 1
			s.change(nil, 0, "Passed")
			s.run("builds/2", nil)
			s.tests = s.tests[2:]
			s.run("builds/3", nil)
			s.gives(0, "2 passed", "--builds", "builds")
		},
		"a known failure, against one build's folder": func(s *site) {
			s.builds("F", faults{"py311 test_1": wrongTotal})
			s.run("results", faults{"py311 test_1": wrongTotal})
			s.gives(0, "1 failure as in the baseline", "--report", "results", "--baseline", "builds/1")
			for _, folder := range []string{"old", "new"} {
				s.write(folder+"/3.11/junit.xml", s.report("", s.tests, known))
				s.write(folder+"/3.12/junit.xml", s.report("", s.tests, nil))
			}
			s.gives(0, "1 failure as in the baseline", "--report", "new", "--baseline", "old")
		},
		"the attempts of gotestsum": func(s *site) {
			s.write("builds/1/junit.xml", goReport(1, "first try", ""))
			s.gives(0, "2 passed.* 2 tests", "builds/1/junit.xml", "--allow-flaky")
			s.write("results/junit.xml", goReport(1, "first try", "first try", "first try"))
			s.gate(0, "(?s)1 failed, 1 passed.*1 flaky failure allowed")
			s.write("results/junit.xml", goReport(1, "no such table"))
			s.gate(1, "1 new failure")
		},
		"a cause that Surefire retried": func(s *site) {
			const trace = "java.net.ConnectException: refused\n\tat com.acme.Db.open(Db.java:5)"
			const report = `<testsuite><testcase classname="com.acme.DbTest" name="ok">` +
				`<%s message="refused" type="java.net.ConnectException">%s</%[1]s></testcase></testsuite>`
			s.write("builds/1/TEST-DbTest.xml", fmt.Sprintf(report, "flakyError", "<stackTrace>"+trace+"</stackTrace>"))
			s.write("results/TEST-DbTest.xml", fmt.Sprintf(report, "error", trace))
			s.gate(0, "1 flaky failure allowed")
		},
	})
}

func (s *site) zip(folder, to string) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	s.must(archive.AddFS(os.DirFS(filepath.Join(s.folder, folder))))
	s.must(archive.Close())
	s.write(to, data.String())
}
