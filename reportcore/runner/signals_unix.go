//go:build unix

package runner

import (
	"os"
	"syscall"
)

func hasTerminal() bool {
	terminal, err := os.Open("/dev/tty")
	return err == nil && terminal.Close() == nil
}

// leadGroup lets a signal reach the child's own children, as a terminal's does. go test only waits for them.
func (c *child) leadGroup() {
	if !hasTerminal() {
		c.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	}
}

// pass sends a signal on, unless the terminal has sent it to the child too. A second Ctrl-C would cut its clean-up.
func (c *child) pass(kind os.Signal) {
	if number, is := kind.(syscall.Signal); is && c.SysProcAttr != nil {
		_ = syscall.Kill(-c.Process.Pid, number)
	} else if kind != os.Interrupt && kind != syscall.SIGQUIT || !hasTerminal() {
		_ = c.Process.Signal(kind)
	}
}
