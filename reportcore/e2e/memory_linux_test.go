//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
	"testing"

	"pytest-report-lsp/server/fakeeditor"
)

func TestParameterIDsThatNeverRepeatDoNotFillTheMemory(t *testing.T) {
	t.Parallel()
	const runs, mostMiB = 200, 200
	l := newLedger(t, 2000)
	l.freshIDs = true
	l.write(0)
	server := serve(t, l.dir, l.env())
	for run := 1; run < runs; run++ {
		l.write(run)
		must(t, server.Await(patient(t), func(s fakeeditor.State) bool { return s.Loaded() && s.Status.Summary.Failed == run%2 }))
	}
	text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", server.Pid()))
	must(t, err)
	peak, err := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s+(\d+)`).FindSubmatch(text)[1]))
	must(t, err)
	if t.Logf("the server's peak was %d MiB", peak>>10); peak>>10 > mostMiB {
		t.Errorf("that is over %d MiB", mostMiB)
	}
	shutDown(t, server)
	l.expect(runs)
}
