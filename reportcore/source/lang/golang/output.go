package golang

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

var (
	// logged starts a line of t.Log, t.Error or the compiler.
	logged = plain.Regexp(`(?m)^[ \t]*(\S+\.go):(\d+):(?:\d+:)?(?: |$)`)
	// called is a frame of a goroutine's stack: its package, its file and its line.
	called   = plain.Regexp(`(?m)^(?:created by )?((?:[^\s(]*/)?[^\s(./]+).*\n\t(.+\.go):(\d+)`)
	progress = plain.Regexp(`(?m)^(?:\s*(?:=== [A-Z]+ |--- [A-Z]+: ).*|Failed)$`)
	// fails is a line of source that fails its test.
	fails = plain.Regexp(`^\s*(?:\w+\.(?:Error|Fatal)f?|(?:assert|require)\.\w+)\(`)
)

// Frames lists the lines that logged, in order, and then those of a panic, without the
// standard library's and other modules'.
func (Language) Frames(message string) (frames []locate.Frame) {
	message = result.Plain(message[max(0, len(message)-locate.MaxTrace):])
	for _, match := range logged().FindAllStringSubmatch(message, -1) {
		line, _ := locate.LeadingNumber(match[2])
		frames = append(frames, locate.Frame{Path: match[1], Line: line})
	}
	for _, match := range slices.Backward(called().FindAllStringSubmatch(message, -1)) {
		top, _, _ := strings.Cut(match[1], "/")
		standard := !strings.Contains(top, ".") && strings.Contains(match[2], "/src/"+match[1]+"/") &&
			!strings.HasSuffix(match[2], "_test.go")
		if line, _ := locate.LeadingNumber(match[3]); !standard && !strings.Contains(match[2], "/src/runtime/") &&
			!strings.Contains(match[2], "/pkg/mod/") {
			frames = append(frames, locate.Frame{Path: match[2], Line: line})
		}
	}
	return frames[max(0, len(frames)-locate.MaxFrames):]
}

// firstError is the first thing logged by a line that fails its test. It is empty if the source shows none, and after
// a panic. frames are the message's, with their paths found.
func (l Language) firstError(test locate.Test, frames []locate.Frame) (frame int, text string) {
	message := result.Plain(test.Message[max(0, len(test.Message)-locate.MaxTrace):])
	entries := logged().FindAllStringIndex(message, -1)
	if len(entries) != len(frames) || strings.Contains(message, "\npanic: ") {
		return 0, ""
	}
	for i := 0; i+1 < len(entries); i++ {
		if at := test.Anchors(frames[i : i+1]); len(at) > 0 && fails().MatchString(at[0].Origin.Line(at[0].Line)) {
			return i, result.Line(l.Gist(test.Case, message[:entries[i+1][0]]))
		}
	}
	return 0, ""
}

// Gist is the panic, or else the last thing logged: the output does not tell t.Error from t.Log, and logs come first.
func (Language) Gist(_ *result.Case, message string) string {
	if _, rest, found := strings.Cut("\n"+message, "\npanic: "); found {
		line, _, _ := strings.Cut(rest, "\n")
		line, _, _ = strings.Cut(line, " [recovered")
		return "panic: " + line
	}
	text := progress().ReplaceAllString(message[max(0, len(message)-locate.MaxTrace):], "")
	if entries := logged().FindAllStringIndex(text, -1); len(entries) > 0 {
		text = text[entries[len(entries)-1][1]:]
	}
	// testify wraps its error in a table.
	if _, rest, found := strings.Cut(text, "\tError:  "); found {
		text, _, _ = strings.Cut(rest, "\tTest:  ")
		text, _, _ = strings.Cut(text, "\tDiff:")
	}
	switch {
	case strings.TrimSpace(text) != "":
		return text
	case strings.Contains(message, "=== RUN") && !strings.Contains(message, "--- FAIL"):
		return locate.Unfinished
	}
	return "it has no message of its own, as when a subtest fails"
}
