package lang_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// A rerun's filter must match each name that its runner asks about on the way to the test.
var javaScriptReruns = []struct {
	source, report string
	argument       string
	matches        []string
}{
	{"describe('add', () => { it('adds numbers', f) })", mochaReport("add", "adds numbers"), "--reporter=xunit", []string{"add adds numbers"}},
	{"describe('total', () => { it('has a total', f) })", mochaReport("total", "has a total"), "--reporter=xunit", []string{"total has a total"}},
	{"describe('cart', () => { it('adds', f) })", mochaReport("adds", "cart adds"), "--reporter=mocha-junit-reporter", []string{"cart adds"}},
	{"it('parses >', f)", mochaReport("", "parses &gt;"), "--reporter=xunit", []string{"parses >"}},
	{
		"import 'node:test'\ndescribe('shop', () => { test(`cart ${n}`, async (t) => { await t.test('adds', f) }) })",
		`<testsuites><testsuite name="shop"><testsuite name="cart 1"><testcase name="adds" classname="test"><failure>at f (test/a.js:2:1)</failure></testcase></testsuite></testsuite></testsuites>`,
		"--test", []string{"cart 1", "adds"},
	},
}

func mochaReport(class, name string) string {
	return `<testsuite name="Mocha Tests"><testcase classname="` + class + `" name="` + name + `" file="test/a.js"><failure>no</failure></testcase></testsuite>`
}

func TestAJavaScriptRerunSelectsItsTest(t *testing.T) {
	for _, c := range javaScriptReruns {
		dir := emptyProject(t)
		write(t, dir, "package.json", `{"devDependencies": {"mocha": "*"}}`)
		write(t, dir, "test/a.js", c.source)
		write(t, dir, "junit.xml", c.report)
		shown := load(t, dir)
		args := shown.Reruns(shown.FailuresToRerun()...)[0].Args
		isFilter := regexp.MustCompile(`^--(grep|.*pattern)=`).MatchString
		_, filter, _ := strings.Cut(args[slices.IndexFunc(args, isFilter)], "=")
		pattern := regexp.MustCompile(filter)
		if !slices.Contains(args, c.argument) || pattern.MatchString("another") || slices.ContainsFunc(c.matches, func(name string) bool { return !pattern.MatchString(name) }) {
			t.Errorf("%s: got %q", c.source, args)
		}
	}
}

func TestPackagesThatShareAReportAreRerunTogether(t *testing.T) {
	dir, cases := emptyProject(t), ""
	write(t, dir, "package.json", `{"devDependencies": {"jest": "*"}}`)
	write(t, dir, "jest.config.js", "")
	for _, name := range []string{"api", "web"} {
		write(t, dir, name+"/package.json", "{}")
		write(t, dir, name+"/a.test.js", "it('"+name+"', f)")
		cases += `<testcase classname="` + name + `" name="` + name + `"><failure>no</failure></testcase>`
	}
	write(t, dir, "junit.xml", "<testsuite>"+cases+"</testsuite>")
	shown := load(t, dir)
	commands := shown.Reruns(shown.FailuresToRerun()...)
	if len(commands) != 1 || commands[0].Dir != dir ||
		!strings.Contains(strings.Join(commands[0].Args, " "), " api/a.test.js web/a.test.js ") {
		t.Errorf("got %v", commands)
	}
}
