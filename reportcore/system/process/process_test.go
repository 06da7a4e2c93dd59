package process

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
)

func TestAlive(t *testing.T) {
	if !Alive(os.Getpid(), clock.Now()) {
		t.Error("this process is taken for dead")
	}
	if Alive(os.Getpid(), clock.Now().Add(-time.Hour)) {
		t.Error("this process is taken for one that had its id an hour ago")
	}
	child := exec.Command(os.Args[0], "-test.run=^$")
	if err := child.Run(); err != nil || Alive(child.Process.Pid, clock.Now()) {
		t.Errorf("a process that ended with %v is taken for alive", err)
	}
}
