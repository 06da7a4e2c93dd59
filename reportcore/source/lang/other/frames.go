package other

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// foreignPlace matches "(Foo.java:12)", "src/a.cpp:12", "a.cpp(12)" and "A.cs:line 12",
// with the qualified method that Java puts first.
var foreignPlace = plain.Regexp(`(?:([\w$.]+)\.[\w$<>]+\()?` +
	`((?:\b[A-Za-z]:)?[\w./\\@+~-]*\w\.[A-Za-z]\w{0,5})(?::line |:|\()(\d{1,7})`)

// Frames reads any runner's trace. These name the innermost frame
// first, so they are reversed to put the outermost first.
func (Language) Frames(message string) (frames []locate.Frame) {
	for line := range strings.Lines(result.Plain(message[:min(len(message), locate.MaxTrace)])) {
		if !mayNameLine(line) {
			continue
		}
		for _, match := range foreignPlace().FindAllStringSubmatch(line, locate.MaxFrames-len(frames)) {
			frame := locate.Frame{Path: match[2]}
			frame.Line, _ = locate.LeadingNumber(match[3])
			if dot := strings.LastIndexByte(match[1], '.'); dot > 0 && !strings.ContainsAny(frame.Path, `/\`) {
				frame.Path = strings.ReplaceAll(match[1][:dot], ".", "/") + "/" + frame.Path
			}
			if frame.Line > 0 {
				frames = append(frames, frame)
			}
		}
	}
	slices.Reverse(frames)
	return frames
}

// mayNameLine spares most text the patterns, which are slow. A place has a number right after a colon or a bracket.
func mayNameLine(text string) bool {
	for i := 1; i < len(text); i++ {
		if '0' <= text[i] && text[i] <= '9' && (text[i-1] == ':' || text[i-1] == '(') {
			return true
		}
	}
	return strings.Contains(text, ":line ")
}
