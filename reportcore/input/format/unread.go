package format

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/system/plain"
)

var (
	tap    = plain.Regexp(`(?m)\A(?:TAP version \d|(?:#.*\n)*(?:1\.\.\d+\r?$|(?:not )?ok \d+\b))`)
	goJSON = plain.Regexp(`(?m)^\{(?:"(?:Time|ImportPath)":"[^"]*",)?"Action":"[a-z-]+"`)
	ctrf   = plain.Regexp(`"reportFormat"\s*:\s*"CTRF"|"results"\s*:\s*\{\s*"tool"\s*:`)
)

// MayBeUnread reports whether a file with this name is worth showing to Unread.
func MayBeUnread(name string) bool {
	extensions := []string{".xml", ".trx", ".tap", ".json", ".jsonl", ".ndjson", ".txt", ".log", ".out"}
	return slices.Contains(extensions, strings.ToLower(path.Ext(name)))
}

// Unread names the format of a test report that no reader takes, from the file's start. It is empty for other files.
func Unread(head []byte) string {
	head = head[:min(len(head), HeadSize)]
	if doc, err := xmldoc.Open(slices.Clone(head)); err == nil {
		switch name := doc.Name(); {
		case name == "TestRun" && choose(xmlReaders, doc) == nil:
			return "Visual Studio TRX"
		case name == "test-run", name == "test-results":
			return "NUnit XML"
		}
		return ""
	}
	// Every report is asked, and these patterns take longer than reading a small one.
	has := func(word string) bool { return bytes.Contains(head, []byte(word)) }
	switch {
	case tap().Match(head):
		return "TAP"
	case has(`"Action"`) && goJSON().Match(head):
		return "go test -json"
	case (has("CTRF") || has(`"tool"`)) && ctrf().Match(head):
		return "CTRF"
	}
	return ""
}
