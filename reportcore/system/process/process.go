// Package process says whether a process of this machine still runs.
package process

import "time"

// clockError is how far apart the system's start time of a process and a file's time can be read.
const clockError = 2 * time.Second

// Alive reports whether the process that had an id at some time still runs.
// One that started after that time has only been given the same id.
func Alive(id int, at time.Time) bool {
	start, alive := started(id)
	return alive && !start.After(at.Add(clockError))
}
