// Package cppunit reads the reports of CppUnit's XmlOutputter.
package cppunit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
)

// Name is the Format of the runs that this package reads.
const Name = "cppunit"

// Files is a pattern for the names of the files that may hold this format.
const Files = "*.xml"

// Recognise reports whether a document's root element is CppUnit's.
// Visual Studio's TRX has the same one, in a namespace of its own.
func Recognise(doc *xmldoc.Reader) bool {
	return doc.Name() == "TestRun" && !strings.Contains(doc.Attr("xmlns"), "microsoft.com")
}

// numbered is a case with its place in the run. The report lists failures apart.
type numbered struct {
	result.Case
	id int
}

// Read reads a document that Recognise takes.
func Read(doc *xmldoc.Reader) (*result.Run, error) {
	var tests []numbered
	listed := false
	for name := range doc.Children() {
		status := result.Passed
		if string(name) == "FailedTests" {
			status = result.Failed
		} else if string(name) != "SuccessfulTests" {
			continue
		}
		listed = true
		for name := range doc.Children() {
			if string(name) == "Test" || string(name) == "FailedTest" {
				tests = append(tests, readTest(doc, status))
			}
			if len(tests) > result.MaxCases {
				doc.Fail(xmldoc.ErrTooManyCases)
			}
		}
	}
	if err := doc.Finish(); err != nil {
		return nil, err
	}
	if !listed {
		return nil, fmt.Errorf("%w: <TestRun> has neither of CppUnit's <FailedTests> and <SuccessfulTests>",
			result.ErrNotReport)
	}
	slices.SortStableFunc(tests, func(a, b numbered) int { return cmp.Compare(a.id, b.id) })
	run := &result.Run{Format: Name, Cases: make([]result.Case, len(tests))}
	for i := range tests {
		run.Cases[i] = tests[i].Case
	}
	return run, nil
}

func readTest(doc *xmldoc.Reader, status result.Status) numbered {
	test := numbered{Case: result.Case{Status: status}}
	test.id, _ = strconv.Atoi(string(doc.Raw("id")))
	var extra result.Extra
	readFields(doc, &test.Case, &extra)
	if status == result.Failed && extra.FailureType == "Error" {
		test.Status = result.Error
	}
	if extra.File != "" || extra.FailureType != "" {
		test.Extra = new(extra)
	}
	return test
}

func readFields(doc *xmldoc.Reader, test *result.Case, extra *result.Extra) {
	for name := range doc.Children() {
		switch string(name) {
		case "Name":
			test.Name = strings.TrimSpace(doc.Text())
		case "Message":
			test.Message = strings.TrimSpace(doc.Text())
		case "FailureType":
			extra.FailureType = strings.TrimSpace(doc.Text())
		case "Location":
			readFields(doc, test, extra)
		case "File":
			extra.File = strings.TrimSpace(doc.Text())
		case "Line":
			extra.Line = xmldoc.LineNumber(doc.Text())
		case "Time": // from the clocker plug-in
			test.Duration = xmldoc.Seconds(doc.Text())
		}
	}
}
