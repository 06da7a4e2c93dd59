package python

import (
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
)

// Frames reads pytest's long, short and native tracebacks, outermost frame first.
func Frames(message string) (frames []locate.Frame) {
	if !strings.Contains(message, ".py") {
		return nil
	}
	marked := ""        // the last source line that the long style marks with ">"
	quotesNext := false // the short and native styles quote the line after the place
	for line := range strings.Lines(result.Plain(message)) {
		line = strings.TrimRight(line, "\n")
		frame, quotes, isFrame := pythonFrame(line)
		switch {
		case isFrame:
			if !quotes {
				frame.Text = marked
			}
			frames, marked = append(frames, frame), ""
		case quotesNext && (strings.HasPrefix(line, " ") || strings.HasPrefix(line, "E     ")):
			frames[len(frames)-1].Text = strings.TrimSpace(strings.TrimLeft(line[1:], " |"))
		case strings.HasPrefix(line, "> "):
			marked = strings.TrimSpace(line[1:])
		}
		quotesNext = isFrame && quotes
	}
	return frames[max(0, len(frames)-locate.MaxFrames):]
}

func pythonFrame(line string) (frame locate.Frame, quotesNext, found bool) {
	if !strings.Contains(line, ".py") {
		return frame, false, false
	}
	var rest string
	if native, isNative := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(line, "E "), " |"), `File "`); isNative {
		frame.Path, rest, _ = strings.Cut(native, `", line `)
		frame.Line, _ = locate.LeadingNumber(rest)
		return frame, true, frame.Line > 0
	}
	if fixture, isFixture := strings.CutPrefix(line, "file "); isFixture {
		frame.Path, rest, _ = strings.Cut(fixture, ", line ")
		frame.Line, _ = locate.LeadingNumber(rest)
		return frame, false, frame.Line > 0
	}
	// Quoted source and exception text are indented or marked.
	if line[0] == ' ' || line[0] == '>' || strings.HasPrefix(line, "E ") {
		return frame, false, false
	}
	frame.Path, rest, _ = strings.Cut(line, ".py:")
	frame.Path += ".py"
	frame.Line, rest = locate.LeadingNumber(rest)
	return frame, strings.HasPrefix(rest, ": in "), frame.Line > 0 && strings.HasPrefix(rest, ":")
}
