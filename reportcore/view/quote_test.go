//go:build unix

package view

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/reruns"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/source/locate"
)

func TestRerunCommandThroughAShell(t *testing.T) {
	s := &snapshot.Snapshot{Text: source.NewCache().Get}
	s.Reruns = reruns.Of(s)
	v := New(s)
	script, want := "pytest() { printf '%s\\n' \"$#:$1\"; }\n", []string{}
	add := func(suite, name, argument string) {
		test := &snapshot.Test{Case: &result.Case{Suite: suite, Name: name}, Report: &snapshot.Report{}, Target: locate.Target{Class: "TestA", Language: python.Name}}
		script, want = script+v.RerunCommand(test)+"\n", append(want, "1:"+argument)
	}
	for _, id := range []string{"it's", `'; echo x; '`, "$(echo x) `echo x` $HOME", `\`, `\\'`, `\xe9\n`, `"a" * ~ ! # & | > {a,b}`, "é  語"} {
		add("a b.py", "test_x["+id+"]", "a b.py::TestA::test_x["+id+"]")
	}
	add("a.py", `test_x\`, `a.py::TestA::test_x\`)
	add("a.py", "test_x[a\necho x\x1b[201~]", "a.py::TestA::test_x[a echo x]")
	add("-p.py", "test_x", "./-p.py::TestA::test_x")
	add("@a.py", result.CollectionError, "./@a.py::TestA")

	shell := exec.Command("sh", "-c", script)
	shell.Dir = t.TempDir()
	output, err := shell.CombinedOutput()
	if got := strings.Split(strings.TrimSuffix(string(output), "\n"), "\n"); err != nil || !slices.Equal(got, want) {
		t.Errorf("%v\n got %q\nwant %q", err, got, want)
	}
}
