// Package clock is the one source of the date. Tests move it, to show that no result depends on the day.
package clock

import (
	"os"
	"time"
)

// ShiftVariable names a duration, such as "8760h", by which this machine's clock is taken to be ahead.
const ShiftVariable = "PYTEST_REPORT_LSP_CLOCK_SHIFT"

// Shift is the value of ShiftVariable. It is zero outside tests.
var Shift, _ = time.ParseDuration(os.Getenv(ShiftVariable))

// Now is the current time.
func Now() time.Time { return time.Now().Add(Shift) }

// Since is the time that has passed since t.
func Since(t time.Time) time.Duration { return Now().Sub(t) }

// Until is the time that is left until t.
func Until(t time.Time) time.Duration { return t.Sub(Now()) }

// FromSystem reads a time that the system gave, such as that of a file.
func FromSystem(t time.Time) time.Time { return t.Add(Shift) }

// SetFileTime sets when a file was last written.
func SetFileTime(path string, t time.Time) error { return os.Chtimes(path, time.Time{}, t.Add(-Shift)) }
