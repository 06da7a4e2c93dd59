package view

import (
	"fmt"
)

// IsRunning reports whether a run is going on.
func (v *View) IsRunning() bool { return v.Summary.Running.Runs > 0 }

// progress is "running 120/266", with no total where the log gives none.
func (v *View) progress() string {
	p := v.Summary.Running
	if p.Planned+p.Done == 0 {
		return "running"
	} else if p.Planned == 0 {
		return fmt.Sprintf("running %d", p.Done)
	}
	return fmt.Sprintf("running %d/%d", p.Done, p.Planned)
}

// runningText is "running 120/266 · 2 failing". A failure of the last run counts until its test has run again.
func (v *View) runningText() string {
	if v.Summary.Failing() == 0 {
		return v.progress()
	}
	return fmt.Sprintf("%s%s%d failing", v.progress(), Dot, v.Summary.Failing())
}
