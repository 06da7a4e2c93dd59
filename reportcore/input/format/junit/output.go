package junit

import (
	"strings"

	"pytest-report-lsp/reportcore/result"
)

// maxOutput bounds what is kept of one failure's output, in bytes.
const maxOutput = 32 << 10

// captured is a case's system-out and system-err.
// pytest writes its headings even with nothing under them, and those are left out.
func captured(raw []byte) string {
	var out strings.Builder
	heading := ""
	for line := range strings.Lines(restoreEscapes(string(raw))) {
		switch text := strings.TrimSpace(line); {
		case strings.HasPrefix(text, "---") && strings.HasSuffix(text, "---") && strings.Contains(text, " Captured "):
			heading = "--- " + strings.Trim(text, "- ") + " ---\n"
		case heading == "" || text != "":
			out.WriteString(heading + line)
			heading = ""
		}
	}
	return strings.Clone(result.Shorten(trimBlankLines(out.String()), maxOutput, "\n…\n"))
}
