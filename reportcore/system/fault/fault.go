// Package fault keeps a panic in one piece of work from ending the process.
package fault

import (
	"fmt"
	"runtime/debug"

	"github.com/tliron/commonlog"
)

// Contain runs work, and turns its panic into an error. The stack goes to the log.
func Contain(work func()) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			commonlog.GetLogger("fault").Errorf("%v\n%s", cause, debug.Stack())
			err = fmt.Errorf("internal error: %v", cause)
		}
	}()
	work()
	return nil
}

// Try is Contain for work that has an error of its own.
func Try(work func() error) (err error) {
	if failure := Contain(func() { err = work() }); failure != nil {
		return failure
	}
	return err
}
