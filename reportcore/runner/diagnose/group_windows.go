package diagnose

import (
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// startGroup starts a command, and gives the way to end it with all that it has started.
// Windows does that too if this process is killed.
func startGroup(command *exec.Cmd) (end func(), err error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, err
	}
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, _ = windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	command.Stdin = nil
	if err = command.Start(); err == nil {
		_ = command.Process.WithHandle(func(child uintptr) {
			_ = windows.AssignProcessToJobObject(job, windows.Handle(child))
		})
	}
	return func() { _ = windows.CloseHandle(job) }, err
}
