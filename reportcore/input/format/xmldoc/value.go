package xmldoc

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// LineNumber reads a line number. It is zero when text is none.
func LineNumber(text string) int {
	if text == "" {
		return 0
	}
	line, err := strconv.ParseUint(strings.TrimSpace(text), 10, 30)
	if err != nil {
		return 0
	}
	return int(line)
}

// Seconds reads a duration in any locale's spelling, such as 1,234.56, 1.234,56
// or 0,5. It is zero when text is none.
func Seconds(text string) time.Duration {
	const year = 365 * 24 * 60 * 60
	text = strings.TrimSuffix(strings.TrimSpace(text), "s")
	if comma := strings.LastIndexByte(text, ','); comma > strings.LastIndexByte(text, '.') {
		text = strings.Replace(strings.ReplaceAll(text, ".", ""), ",", ".", 1)
	} else if comma >= 0 {
		text = strings.ReplaceAll(text, ",", "")
	}
	if text == "" {
		return 0
	}
	if seconds, err := strconv.ParseFloat(text, 64); err == nil && seconds > 0 && seconds < year {
		return time.Duration(math.Round(seconds * float64(time.Second)))
	}
	return 0
}

// dateLayouts are tried in turn. Parsing accepts a fraction after the seconds.
var dateLayouts = [...]string{
	time.RFC3339, "2006-01-02T15:04:05", "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05 MST", "2006-01-02T15:04:05MST",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04",
	time.DateTime, "2006-01-02 15:04:05Z07:00", "2006-01-02 15:04:05 Z07:00", "2006-01-02 15:04:05 Z0700",
	"2006-01-02 15:04:05 MST", "2006-01-02 15:04", time.DateOnly,
	"2006/01/02 15:04:05", "2006/01/02", "20060102T150405Z0700", "20060102T150405", "20060102 15:04:05",
	"20060102150405", "20060102",
	"Mon, 2 Jan 2006 15:04:05 MST", "Mon, 2 Jan 2006 15:04:05 -0700", time.ANSIC, time.UnixDate, time.RubyDate,
	"Mon Jan 2 2006 15:04:05 GMT-0700", "Mon Jan 2 2006 15:04:05",
	"Jan 2, 2006 15:04:05", "Jan 2, 2006 3:04:05 PM", "Jan 2, 2006", "Jan 2 2006 15:04:05",
	"January 2, 2006 15:04:05", "January 2, 2006 3:04:05 PM", "January 2, 2006",
	"2 Jan 2006 15:04:05 MST", "2 Jan 2006 15:04:05", "2 Jan 2006", "2 January 2006 15:04:05", "2 January 2006",
	"2.1.2006 15:04:05",
}

// slashLayouts spell one date month first and day first.
var slashLayouts = [...][2]string{
	{"1/2/2006 15:04:05", "2/1/2006 15:04:05"},
	{"1/2/2006 3:04:05 PM", "2/1/2006 3:04:05 PM"},
	{"1/2/2006", "2/1/2006"},
}

// Date reads an ISO or written-out date, or seconds or milliseconds since 1970.
// One with no zone is local. It is the zero time when text is none of these,
// and when it could be two days, as 03/04/2026 could.
func Date(text string) time.Time {
	text, _, _ = strings.Cut(strings.TrimSpace(text), " (") // JavaScript adds the zone's name
	date := parseDate(text)
	// Writers with no clock put the start of 1970 or of year 1.
	if year := date.UTC().Year(); year <= 1970 || year >= 9999 {
		return time.Time{}
	}
	return date
}

func parseDate(text string) time.Time {
	if text == "" {
		return time.Time{}
	}
	// Eight and fourteen digits are dates without their separators.
	if number, err := strconv.ParseFloat(text, 64); err == nil &&
		(len(text) != 8 && len(text) != 14 || strings.Contains(text, ".")) {
		const firstMilliseconds, last = 1e11, 1e14 // as seconds, the year 5138
		if number < firstMilliseconds {
			number *= 1000
		}
		if number > 0 && number < last {
			return time.UnixMilli(int64(math.Round(number)))
		}
		return time.Time{}
	}
	for _, layout := range dateLayouts {
		if date, err := time.ParseInLocation(layout, text, time.Local); err == nil {
			return date
		}
	}
	for _, layouts := range slashLayouts {
		monthFirst, _ := time.ParseInLocation(layouts[0], text, time.Local)
		dayFirst, _ := time.ParseInLocation(layouts[1], text, time.Local)
		switch {
		case monthFirst.IsZero() && !dayFirst.IsZero():
			return dayFirst
		case !monthFirst.IsZero() && (dayFirst.IsZero() || dayFirst.Equal(monthFirst)):
			return monthFirst
		}
	}
	return time.Time{}
}
