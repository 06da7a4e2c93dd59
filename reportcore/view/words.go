package view

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"pytest-report-lsp/reportcore/result"
)

// Dot separates the parts of a badge or a line of facts.
const Dot = " · "

// maxName is the most characters of a test's name that a line shows.
const maxName = 200

// Count is "1 test" or "3 tests".
func Count(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case strings.HasSuffix(noun, "ry"):
		noun = noun[:len(noun)-1] + "ie"
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// Percent rounds a rate, but never to a 0% or 100% that is not true.
func Percent(rate float64) string {
	percent := int(math.Round(rate * 100))
	if rate > 0 && rate < 1 {
		percent = min(max(percent, 1), 99)
	}
	return strconv.Itoa(percent) + "%"
}

// Duration is short and readable, or empty for a time that was not recorded.
func Duration(d time.Duration) string {
	switch {
	case d <= 0:
		return ""
	case d < time.Millisecond:
		return "<1 ms"
	case d < time.Second:
		return fmt.Sprintf("%d ms", d.Milliseconds())
	case d < time.Minute:
		return fmt.Sprintf("%.1f s", d.Seconds())
	case d < time.Hour:
		return fmt.Sprintf("%d min %d s", d/time.Minute, d%time.Minute/time.Second)
	}
	return fmt.Sprintf("%d h %d min", d/time.Hour, d%time.Hour/time.Minute)
}

// Date is local, and the same in every language. It has no seconds, with which a time would read as "file:line:".
func Date(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

// ZonedDate is a Date for a reader elsewhere.
func ZonedDate(t time.Time) string {
	return Date(t) + " UTC" + strings.TrimPrefix(t.Local().Format("Z07:00"), "Z")
}

// When is a date and its age or, in an export, a date and its zone.
func (v *View) When(t time.Time) string {
	if v.Exported {
		return ZonedDate(t)
	}
	return Date(t) + ", " + v.Ago(t)
}

// Ago says how long before the view's time something was. An export gives the date, which stays true.
func (v *View) Ago(t time.Time) string {
	switch age := v.Now.Sub(t); {
	case v.Exported:
		return "on " + ZonedDate(t)
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return Count(int(age/time.Minute), "minute") + " ago"
	case age < 24*time.Hour:
		return Count(int(age/time.Hour), "hour") + " ago"
	default:
		return Count(int(age/(24*time.Hour)), "day") + " ago"
	}
}

// Cut ends text with an ellipsis after limit characters.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	end := 0
	for n := 0; n < limit && end < len(text); n++ {
		_, size := utf8.DecodeRuneInString(text[end:])
		end += size
	}
	if end == len(text) {
		return text
	}
	return text[:end] + "…"
}

// Name is a name or path from a report as one plain line. Its own spaces stay.
func Name(raw string) string {
	if isSimple(raw) {
		return raw
	}
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || r == '\u2028' || r == '\u2029' {
			return ' '
		}
		return r
	}, result.Plain(raw))
}

func isSimple(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// Tally is "2 failed, 1 error, 40 passed". Statuses that did not occur are left out.
func Tally(counts result.Counts, carried int) string {
	var parts []string
	for _, part := range []struct {
		n    int
		word string
	}{
		{counts.Failed, "failed"}, {counts.Errors, "error"}, {carried, "carried"}, {counts.Passed, "passed"},
		{counts.Skipped, "skipped"}, {counts.XFailed, "xfailed"}, {counts.XPassed, "xpassed"}, {counts.Reruns, "rerun"},
	} {
		switch {
		case part.n == 0:
		case strings.HasSuffix(part.word, "ed"):
			parts = append(parts, strconv.Itoa(part.n)+" "+part.word)
		default:
			parts = append(parts, Count(part.n, part.word))
		}
	}
	if len(parts) == 0 {
		return "no tests"
	}
	return strings.Join(parts, ", ")
}

// Join puts a separator between the parts that are not empty.
func Join(separator string, parts ...string) string {
	var line strings.Builder
	for _, part := range parts {
		if part != "" && line.Len() > 0 {
			line.WriteString(separator)
		}
		line.WriteString(part)
	}
	return line.String()
}

// ListFirst is "a, b, c and 4 more": at most limit items, each worded by word.
func ListFirst[T any](items []T, limit int, word func(T) string) string {
	var words []string
	for _, item := range items[:min(len(items), limit)] {
		words = append(words, word(item))
	}
	if len(items) > limit {
		return fmt.Sprintf("%s and %d more", strings.Join(words, ", "), len(items)-limit)
	}
	return strings.Join(words, ", ")
}

// Sentence makes an error's text fit to stand alone. A name at its start keeps its case.
func Sentence(text string) string {
	if word, _, _ := strings.Cut(text, " "); slices.Contains([]string{"the", "this", "that", "there", "no"}, word) {
		text = strings.ToUpper(text[:1]) + text[1:]
	}
	return strings.TrimSuffix(text, ".") + "."
}
