package server

import (
	"unicode/utf16"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

// Positions on the wire are in UTF-16, the one encoding that every editor has.

func rangeOf(site locate.Site) protocol.Range {
	line := site.File.Line(site.Line)
	at := func(column int) protocol.Position {
		units := 0
		for _, r := range line[:min(column, len(line))] {
			units += utf16.RuneLen(r)
		}
		return protocol.Position{Line: protocol.UInteger(site.Line), Character: protocol.UInteger(units)}
	}
	return protocol.Range{Start: at(site.Start), End: at(site.End)}
}

// offsetOf takes a position past the end of its line or file to mean that end.
func offsetOf(file *source.File, position protocol.Position) int {
	start, line, units := file.Start(int(position.Line)), file.Line(int(position.Line)), 0
	for i, r := range line {
		if units >= int(position.Character) {
			return start + i
		}
		units += utf16.RuneLen(r)
	}
	return start + len(line)
}

// edited is a file's text with a range, or else all of it, replaced.
func edited(file *source.File, replaced *protocol.Range, text string) string {
	if replaced == nil {
		return text
	}
	start, end := offsetOf(file, replaced.Start), offsetOf(file, replaced.End)
	return file.Text[:start] + text + file.Text[max(start, end):]
}

func (s *server) location(site locate.Site) protocol.Location {
	return protocol.Location{URI: s.uris.uri(site.File.Path), Range: rangeOf(site)}
}
