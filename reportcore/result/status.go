package result

// Status is how a test ended. The numbers are part of the store's format.
type Status uint8

// The statuses. Unknown is neither a pass nor a failure.
const (
	Unknown Status = iota
	Passed
	Failed
	Error
	Skipped
	XPassed
	XFailed
)

var statusNames = [...]string{"skipped", "passed", "failed", "error", "skipped", "xpassed", "xfailed"}

// String is the status's name in JSON output. A test of unknown status has no
// verdict either way, which is what a skip means.
func (s Status) String() string { return statusNames[s] }

// Failing reports whether the test failed or raised an error.
func (s Status) Failing() bool { return s == Failed || s == Error }

// Passing reports whether the test did what was expected of it.
func (s Status) Passing() bool { return s == Passed || s == XPassed || s == XFailed }

// Counts tallies test results by status.
type Counts struct {
	Total   int `json:"total"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Errors  int `json:"errors"`
	Skipped int `json:"skipped"`
	XPassed int `json:"xpassed"`
	XFailed int `json:"xfailed"`
	Reruns  int `json:"reruns"`
}

// Add counts one result.
func (c *Counts) Add(status Status, retries int) { c.AddTimes(status, retries, 1) }

// AddTimes counts a result several times, or with a negative number, takes it away.
func (c *Counts) AddTimes(status Status, retries, times int) {
	c.Total += times
	c.Reruns += times * retries
	switch status {
	case Passed:
		c.Passed += times
	case Failed:
		c.Failed += times
	case Error:
		c.Errors += times
	case XPassed:
		c.XPassed += times
	case XFailed:
		c.XFailed += times
	case Skipped, Unknown:
		c.Skipped += times
	}
}

// Merge adds other counts.
func (c *Counts) Merge(o Counts) {
	c.Total, c.Passed, c.Failed, c.Errors = c.Total+o.Total, c.Passed+o.Passed, c.Failed+o.Failed, c.Errors+o.Errors
	c.Skipped, c.Reruns = c.Skipped+o.Skipped, c.Reruns+o.Reruns
	c.XPassed, c.XFailed = c.XPassed+o.XPassed, c.XFailed+o.XFailed
}

// Failing is the number of failures and errors.
func (c Counts) Failing() int { return c.Failed + c.Errors }

// Passing is the number of tests that did what was expected of them.
func (c Counts) Passing() int { return c.Passed + c.XPassed + c.XFailed }

// PassRate leaves skips out of both sides. It is not ok when nothing was decided.
func (c Counts) PassRate() (rate float64, ok bool) {
	decided := c.Passing() + c.Failing()
	if decided == 0 {
		return 0, false
	}
	return float64(c.Passing()) / float64(decided), true
}
