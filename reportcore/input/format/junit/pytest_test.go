package junit

import (
	"strings"
	"testing"
)

func TestARepeatedCaseKeepsItsOutput(t *testing.T) {
	const (
		failure  = `<failure message="assert 0">E   assert 0</failure>`
		teardown = `<error message="failed on teardown with &quot;no&quot;">E   no</error>`
		printed  = `<system-out>printed</system-out>`
	)
	for name, c := range map[string]struct{ first, second string }{
		"a failure after a retry":         {"", failure + printed},
		"a teardown error has the output": {failure, teardown + printed},
		"a teardown error has none":       {failure + printed, teardown},
	} {
		const open = `<testcase classname="test_a" name="test_a">`
		run := read(t, []byte(`<testsuite name="pytest" tests="1">`+open+c.first+`</testcase>`+open+c.second+`</testcase></testsuite>`))
		if len(run.Cases) != 1 {
			t.Fatalf("%s: %+v", name, run)
		}
		if got := run.Cases[0].More().Output; strings.TrimSpace(got) != "printed" {
			t.Errorf("%s: the output is %q", name, got)
		}
	}
}
