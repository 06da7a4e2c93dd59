package result

import (
	"github.com/cespare/xxhash/v2"
)

// Cause is a digest of why a test failed: the kind of error and its place. Zero means that it is not known.
// Its low half tells apart the assertions of one file, where a report gives only their lines and values.
type Cause uint64

const (
	lineBits       Cause = 0xff000000
	firstValueBits Cause = 0x00fff000
	lastValueBits  Cause = 0x00000fff
)

// NewCause takes an error and its place in words. The line and the values are empty where the words say enough.
func NewCause(words string, line int, firstValue, lastValue string) Cause {
	digest := func(text string) Cause { return Cause(xxhash.Sum64String(text)) }
	return (digest(words)|1)<<32 | Cause(line)<<24&lineBits |
		digest(firstValue)&firstValueBits | digest(lastValue)&lastValueBits
}

// Same reports whether two failures have one cause. An edit above an assertion moves its line, and the value that it
// got can vary from run to run. So one of the three may differ. When more do, it may be another assertion.
func (c Cause) Same(other Cause) bool {
	differs := c ^ other
	return c != 0 && (differs&^lineBits == 0 || differs&^firstValueBits == 0 || differs&^lastValueBits == 0)
}

// SameAmong is Same for a test whose earlier failures are known. Where those show that one of an assertion's values
// varies, that value says nothing, and the line may still move. Two values on one line show it, as do three on any.
func (c Cause) SameAmong(earlier []Cause) func(Cause) bool {
	const enough = 3
	for _, valueBits := range []Cause{firstValueBits, lastValueBits} {
		alike := func(other Cause) bool { return c != 0 && (c^other)&^(lineBits|valueBits) == 0 }
		values, onLine, varies := map[Cause]bool{}, map[Cause]Cause{}, false
		for _, other := range earlier {
			if alike(other) {
				before, seen := onLine[other&lineBits]
				varies = varies || seen && before != other
				values[other&valueBits], onLine[other&lineBits] = true, other
			}
		}
		if varies || len(values) >= enough {
			return alike
		}
	}
	return c.Same
}

// OnAnyLine is what the failures of different tests can share.
func (c Cause) OnAnyLine() Cause { return c &^ lineBits }

// Failed is the case itself if it failed or, for a pass on a retry, the attempt that did. It is nil for any other.
func (c *Case) Failed() *Case {
	if c.Status.Failing() {
		return c
	}
	if c.Extra == nil {
		return nil
	}
	return c.Extra.Attempt
}
