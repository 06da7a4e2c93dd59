package locate

import (
	"strconv"
	"strings"
)

// MaxFrames bounds a traceback. The innermost frames are kept.
const MaxFrames = 64

// MaxGist is how much of a message is condensed when no line stands out.
const MaxGist = 8 << 10

// Frame is a place that a traceback names.
type Frame struct {
	Path string // as written
	Line int    // 1-based
	Text string // the source line, trimmed, where the traceback quotes it
}

// LeadingNumber splits the digits off the start of a text. The number is zero when there are none.
func LeadingNumber(text string) (int, string) {
	rest := strings.TrimLeft(text, "0123456789")
	number, err := strconv.ParseInt(text[:len(text)-len(rest)], 10, 32)
	if err != nil {
		return 0, rest
	}
	return int(number), rest
}

// NoMessage stands in for an empty message.
const NoMessage = "no message was recorded"

// Unfinished is the gist of a test that left nothing but the sign that it began.
const Unfinished = "the test did not finish: it crashed or timed out"

// MaxTrace is how many bytes of a message are searched for frames.
const MaxTrace = 32 << 10

// Difference is the first thing that a runner's explanation of a failed comparison names.
// Label is its words, and Left and Right are the two values, where it gives two.
type Difference struct{ Label, Left, Right string }
