package format

import (
	"regexp"
	"strconv"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/system/disk"
)

// startPattern fits a JUnit suite's date, and the seconds that pytest's JSON formats start at.
var startPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`<testsuites?\s[^>]*?\btimestamp=["']([^"']+)|` +
		`"(?:session_start|start_time|start)":\s*(\d{9,10}(?:\.\d+)?)`)
})

// StartIn finds when a run began in the first or last HeadSize bytes of its report, so that
// many builds are put in order without being read. It is zero when that part does not say.
func StartIn(part []byte) time.Time {
	match := startPattern().FindSubmatch(disk.Text(part))
	if match == nil {
		return time.Time{}
	}
	if seconds, err := strconv.ParseFloat(string(match[2]), 64); err == nil {
		return time.UnixMicro(int64(seconds * 1e6))
	}
	return xmldoc.Date(string(match[1]))
}
