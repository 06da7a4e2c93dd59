package history

import (
	"iter"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/verdict/judge"
)

// tick is the unit of the durations that are kept.
const tick = 10 * time.Millisecond

// noteFacts keeps what verdicts need of a run's messages and durations, while those are at hand.
func (r *Record) noteFacts(run *result.Run) {
	each := func(number func(*result.Case) uint32) result.Sparse {
		return result.NewSparse(func(yield func(int, uint32) bool) {
			for i, c := range run.Tests(r.Attempts) {
				if !yield(i, number(c)) {
					return
				}
			}
		})
	}
	r.Causes = each(causeOf)
	r.Ticks = each(func(c *result.Case) uint32 {
		r.Timed = r.Timed || c.Duration > 0
		if c.Duration < judge.Brief {
			return 0
		}
		return uint32(c.Duration / tick)
	})
}

// Durations yields the tests that took judge.Brief or longer.
func (r *Record) Durations() iter.Seq2[ID, time.Duration] {
	return func(yield func(ID, time.Duration) bool) {
		for i, ticks := range r.Ticks.Below(len(r.Tests)) {
			if !yield(r.Tests[i], time.Duration(ticks)*tick) {
				return
			}
		}
	}
}

// explainSpikes reads the messages of the skimmed archives that have enough more failures than usual to be an outage.
func explainSpikes(records []*Record) {
	var counts []int
	for _, record := range records {
		counts = append(counts, record.Failing)
	}
	slices.Sort(counts)
	for _, record := range records {
		if record.reread != nil && record.Failing >= counts[len(counts)/4]*5/4+judge.OutageSize {
			if run := record.reread(); run != nil && len(run.Cases) == record.Cases {
				record.noteFacts(run)
			}
		}
	}
}

// causeOf is a short digest of a failure's error, or zero.
func causeOf(c *result.Case) uint32 {
	if !c.Status.Failing() {
		return 0
	}
	line := errorLine(c)
	if line == "" {
		return 0
	}
	// An assertion's values are all that tells it from another. Other errors name each test's own address, port or path.
	if !strings.Contains(strings.ToLower(line), "assert") {
		line = strings.Join(slices.DeleteFunc(strings.Fields(line), func(word string) bool {
			return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsDigit(r) || r == '/' || r == '\\' })
		}), " ")
	}
	const threeBytes = 1<<21 - 1
	return uint32(xxhash.Sum64String(line)%threeBytes) + 1
}

// mayHaveMark reports whether text could have "E " once its colours are gone, which takes far longer to find out.
func mayHaveMark(text string) bool {
	for found := true; found; {
		if _, text, found = strings.Cut(text, "E"); text != "" && (text[0] <= ' ' || text[0] > '~') {
			return true
		}
	}
	return false
}

// errorLine is the start of the last error that pytest marks in a traceback, or else of the report's own summary.
func errorLine(c *result.Case) string {
	const tail = 4 << 10
	found, inError, end := "", false, c.Message[max(0, len(c.Message)-tail):]
	if !mayHaveMark(end) {
		end = ""
	}
	for line := range strings.Lines(result.Plain(end)) {
		text, marked := strings.CutPrefix(line, "E  ")
		if marked && !inError {
			found = text
		}
		inError = marked
	}
	for _, text := range []string{found, c.More().Headline, c.Message} {
		if line, _, _ := strings.Cut(strings.TrimSpace(text), "\n"); line != "" {
			return line
		}
	}
	return ""
}
