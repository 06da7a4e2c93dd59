package disk

import "time"

// Arrival is when a file came to be where it is, as far as Windows tells.
func Arrival(path string) time.Time {
	stamp, _ := Stat(path)
	return stamp.Modified
}
