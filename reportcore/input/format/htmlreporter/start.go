package htmlreporter

import (
	"bytes"
	"math"
	"time"
)

// TailSize is how much of a file's end StartInTail needs.
const TailSize = 1024

// StartInTail finds start_time near the end of a report, where the plugin
// writes it, so that a long archive is ordered without being parsed.
// It returns the zero time when the key is not there.
func StartInTail(tail []byte) time.Time {
	// Inside a string these quotes would be escaped, so this is always a key.
	_, rest, _ := bytes.Cut(tail, []byte(`"start_time":`))
	if !bytes.HasSuffix(bytes.TrimSpace(rest), []byte("}")) {
		return time.Time{}
	}
	seconds, _, _ := (&cursor{text: rest}).number()
	return fromEpoch(seconds)
}

func fromEpoch(seconds float64) time.Time {
	if seconds == 0 {
		return time.Time{}
	}
	return time.UnixMicro(int64(math.Round(seconds * 1e6)))
}
