// Package clocktest lets tests put events in order by the file system's clock, which lags and moves in steps.
package clocktest

import (
	"errors"
	"os"
	"time"
)

// margin is how much the product adds to a file's time, to allow for that lag.
const margin = 10 * time.Millisecond

// AwaitFileClock returns once a file that is written counts as later than all that happened before the call.
func AwaitFileClock() {
	for until := time.Now().Add(margin); !fileClock().After(until); {
		time.Sleep(time.Millisecond)
	}
}

// fileClock is the time that a new file gets.
func fileClock() time.Time {
	file, err := os.CreateTemp("", "clock")
	if err != nil {
		panic(err)
	}
	info, err := file.Stat()
	if err := errors.Join(err, file.Close(), os.Remove(file.Name())); err != nil {
		panic(err)
	}
	return info.ModTime()
}
