// Package format reads a report of any built-in format, chosen by its content.
package format

import (
	"bytes"
	"errors"
	"fmt"

	"pytest-report-lsp/reportcore/input/format/cppunit"
	"pytest-report-lsp/reportcore/input/format/htmlreporter"
	"pytest-report-lsp/reportcore/input/format/junit"
	"pytest-report-lsp/reportcore/input/format/lastfailed"
	"pytest-report-lsp/reportcore/input/format/mapped"
	"pytest-report-lsp/reportcore/input/format/reportlog"
	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/fault"
)

// HeadSize is how much of a file Recognise needs.
const HeadSize = 4096

// reader is one format, read from a source of type S.
type reader[S any] struct {
	files     string // a lower-case pattern for the names of its files
	recognise func(S) bool
	read      func(S) (*result.Run, error)
}

// The built-in formats. The XML ones get a document that stands on its root.
var (
	byteReaders = []reader[[]byte]{
		{reportlog.Files, reportlog.Recognise, reportlog.Read},
		{reportlog.GzipFiles, reportlog.RecogniseGzip, reportlog.ReadGzip},
		{htmlreporter.ShardFiles, htmlreporter.RecogniseShard, htmlreporter.ReadShard},
		{htmlreporter.Files, htmlreporter.Recognise, htmlreporter.Read},
	}
	xmlReaders = []reader[*xmldoc.Reader]{
		{junit.Files, junit.Recognise, junit.Read},
		{cppunit.Files, cppunit.Recognise, cppunit.Read},
	}
)

// Abilities are those of the format with a name. One that is not listed has none.
func Abilities(name string) result.Abilities {
	switch name {
	case reportlog.Name:
		return result.Abilities{Detail: 3, Grows: true}
	case junit.Name:
		return result.Abilities{Detail: 2}
	case htmlreporter.Name:
		return result.Abilities{Detail: 1, LosesResults: true, HasPage: true}
	case lastfailed.Name:
		return result.Abilities{OnlyFailures: true}
	}
	return result.Abilities{}
}

func choose[S any](readers []reader[S], source S) func(S) (*result.Run, error) {
	for _, r := range readers {
		if r.recognise(source) {
			return r.read
		}
	}
	return nil
}

// Read reads a whole file. It may change data, and the Run does not refer to it.
// The error wraps result.ErrNotReport for another kind of file, and does not
// for one that is empty, cut short or damaged.
func Read(data []byte) (*result.Run, error) {
	return contained(func() (*result.Run, error) { return readBuiltIn(data) })
}

func readBuiltIn(data []byte) (*result.Run, error) {
	// The other kinds of XML are named below. JSON would be taken for a damaged report.
	if kind := Unread(data); kind != "" && !bytes.Contains(data[:min(len(data), 8)], []byte("<")) {
		return nil, fmt.Errorf("%w in a format that is read, but %s", result.ErrNotReport, kind)
	}
	if read := choose(byteReaders, data[:min(len(data), HeadSize)]); read != nil {
		return read(data)
	}
	doc, err := xmldoc.Open(data)
	if errors.Is(err, result.ErrNotReport) {
		return nil, fmt.Errorf("%w, nor pytest-html-reporter's JSON", err)
	} else if err != nil {
		return nil, err
	}
	if read := choose(xmlReaders, doc); read != nil {
		return read(doc)
	}
	return nil, otherKind(doc)
}

// ReadMapped is Read for an XML file that suite describes. A suite with no
// case mappings only names files, which the built-in readers then read.
func ReadMapped(data []byte, suite settings.TestSuite) (*result.Run, error) {
	if len(suite.Cases) == 0 {
		return Read(data)
	}
	return contained(func() (*result.Run, error) { return mapped.Read(data, suite) })
}

// Recognise checks the first HeadSize bytes of a file. It returns nil when a
// built-in reader takes the file, or when only the rest of it can tell.
// Its error wraps result.ErrNotReport and says what the file is.
func Recognise(head []byte) error {
	head = head[:min(len(head), HeadSize)]
	if choose(byteReaders, head) != nil {
		return nil
	}
	doc, err := xmldoc.Open(head)
	switch {
	case errors.Is(err, xmldoc.ErrCutShort):
		return nil
	case errors.Is(err, result.ErrNotReport):
		return err
	case err != nil:
		return fmt.Errorf("%w: %w", result.ErrNotReport, err)
	case choose(xmlReaders, doc) == nil:
		return otherKind(doc)
	}
	return nil
}

// contained turns a reader's panic into an error, so that one file costs no other.
func contained(read func() (*result.Run, error)) (run *result.Run, err error) {
	if failure := fault.Contain(func() { run, err = read() }); failure != nil {
		return nil, failure
	}
	return run, err
}
