package locate

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pytest-report-lsp/reportcore/result"
)

const (
	maxFrames       = 64       // the innermost are kept
	maxForeignTrace = 32 << 10 // bytes searched in another runner's message
)

// Frame is a place that a traceback names.
type Frame struct {
	Path string // as written
	Line int    // 1-based
	Text string // the source line, trimmed, where the traceback quotes it
}

// PythonFrames reads pytest's long, short and native tracebacks, outermost frame first.
func PythonFrames(message string) (frames []Frame) {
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
	return frames[max(0, len(frames)-maxFrames):]
}

func pythonFrame(line string) (frame Frame, quotesNext, found bool) {
	if !strings.Contains(line, ".py") {
		return frame, false, false
	}
	var rest string
	if native, isNative := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(line, "E "), " |"), `File "`); isNative {
		frame.Path, rest, _ = strings.Cut(native, `", line `)
		frame.Line, _ = leadingNumber(rest)
		return frame, true, frame.Line > 0
	}
	if fixture, isFixture := strings.CutPrefix(line, "file "); isFixture {
		frame.Path, rest, _ = strings.Cut(fixture, ", line ")
		frame.Line, _ = leadingNumber(rest)
		return frame, false, frame.Line > 0
	}
	// Quoted source and exception text are indented or marked.
	if line[0] == ' ' || line[0] == '>' || strings.HasPrefix(line, "E ") {
		return frame, false, false
	}
	frame.Path, rest, _ = strings.Cut(line, ".py:")
	frame.Path += ".py"
	frame.Line, rest = leadingNumber(rest)
	return frame, strings.HasPrefix(rest, ": in "), frame.Line > 0 && strings.HasPrefix(rest, ":")
}

func leadingNumber(text string) (int, string) {
	rest := strings.TrimLeft(text, "0123456789")
	number, err := strconv.ParseInt(text[:len(text)-len(rest)], 10, 32)
	if err != nil {
		return 0, rest
	}
	return int(number), rest
}

// foreignPlace matches "(Foo.java:12)", "src/a.cpp:12", "a.cpp(12)" and "A.cs:line 12",
// with the qualified method that Java puts first.
var foreignPlace = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:([\w$.]+)\.[\w$<>]+\()?((?:\b[A-Za-z]:)?[\w./\\@+~-]*\w\.[A-Za-z]\w{0,5})(?::line |:|\()(\d{1,7})`)
})

// ForeignFrames reads any other runner's trace. These name the innermost frame
// first, so they are reversed to match PythonFrames.
func ForeignFrames(message string) (frames []Frame) {
	if strings.Contains(message, `.py", line `) {
		return PythonFrames(message)
	}
	plain := result.Plain(message[:min(len(message), maxForeignTrace)])
	for _, match := range foreignPlace().FindAllStringSubmatch(plain, maxFrames) {
		frame := Frame{Path: match[2]}
		frame.Line, _ = leadingNumber(match[3])
		if dot := strings.LastIndexByte(match[1], '.'); dot > 0 && !strings.ContainsAny(frame.Path, `/\`) {
			frame.Path = strings.ReplaceAll(match[1][:dot], ".", "/") + "/" + frame.Path
		}
		if frame.Line > 0 {
			frames = append(frames, frame)
		}
	}
	slices.Reverse(frames)
	return frames
}
