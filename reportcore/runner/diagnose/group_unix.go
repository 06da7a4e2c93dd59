//go:build unix

package diagnose

import (
	"os/exec"
	"syscall"
)

// startGroup starts a command, and gives the way to end it with all that it has started.
func startGroup(command *exec.Cmd) (end func(), err error) {
	// With no terminal, a test cannot wait for a person.
	command.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return func() { _ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }, command.Start()
}
