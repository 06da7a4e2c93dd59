// Package mapped reads any XML through the dotted paths of a test_suites entry.
package mapped

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
)

// Name is the Format of the runs that this package reads.
const Name = "mapped"

// ordered is a case with its number in the run, which is infinite when it has none.
type ordered struct {
	result.Case
	number float64
}

// Read returns the cases that suite finds in a document: by their number where
// they have one, then by label. A document that suite does not describe gets an
// error that wraps result.ErrNotReport.
func Read(data []byte, suite settings.TestSuite) (*result.Run, error) {
	doc, err := xmldoc.Open(data)
	if err != nil {
		return nil, err
	}
	root := doc.Tree()
	if err := doc.Finish(); err != nil {
		return nil, err
	}
	document := &xmldoc.Element{Children: []*xmldoc.Element{root}}
	cases, err := collect(document, suite.Cases)
	if err != nil {
		return nil, err
	}
	if len(cases) == 0 && !isEmptyRun(document, suite.Cases) {
		return nil, fmt.Errorf("%w: no xml_path_case of the mapping %q fits this file (root element <%.60s>)",
			result.ErrNotReport, suite.Name, result.Line(root.Name))
	}
	slices.SortStableFunc(cases, func(a, b ordered) int {
		if order := cmp.Compare(a.number, b.number); order != 0 {
			return order
		}
		return CompareLabels(a.Name, b.Name)
	})
	run := &result.Run{
		Format: Name, Start: xmldoc.Date(value(document, suite.XMLPathDate)), Cases: make([]result.Case, len(cases)),
	}
	for i := range cases {
		run.Cases[i] = cases[i].Case
	}
	return run, nil
}

// collect takes each element once, as the worst type that claims it. Where
// successes have the same path, a message is what sets the others apart.
func collect(document *xmldoc.Element, mappings []settings.CaseMapping) ([]ordered, error) {
	var cases []ordered
	taken := map[*xmldoc.Element]bool{}
	for _, kind := range [...]struct {
		name   string
		status result.Status
	}{{"failing", result.Failed}, {"skipped", result.Skipped}, {"success", result.Passed}} {
		for _, mapping := range mappings {
			if mapping.Type != kind.name || mapping.XMLPathCase == "" {
				continue
			}
			shared := kind.status != result.Passed && slices.ContainsFunc(mappings, func(other settings.CaseMapping) bool {
				return other.Type == "success" && other.XMLPathCase == mapping.XMLPathCase
			})
			for _, element := range elements(nil, document, mapping.XMLPathCase) {
				if taken[element] || shared && lacksMessage(element, mapping) {
					continue
				}
				if len(cases) == result.MaxCases {
					return nil, xmldoc.ErrTooManyCases
				}
				taken[element] = true
				cases = append(cases, readCase(element, mapping, kind.status))
			}
		}
	}
	return cases, nil
}

// lacksMessage reports whether mapping says where a message is, and element has none there.
func lacksMessage(element *xmldoc.Element, mapping settings.CaseMapping) bool {
	content, kind := mapping.XMLPathCaseMessageContent, mapping.XMLPathCaseMessageType
	return content+kind != "" && !exists(element, content) && !exists(element, kind)
}

// isEmptyRun reports whether some mapping leads to the element that would hold its cases.
func isEmptyRun(document *xmldoc.Element, mappings []settings.CaseMapping) bool {
	return slices.ContainsFunc(mappings, func(mapping settings.CaseMapping) bool {
		dot := strings.LastIndexByte(mapping.XMLPathCase, '.')
		return dot > 0 && len(elements(nil, document, mapping.XMLPathCase[:dot])) > 0
	})
}

func readCase(element *xmldoc.Element, mapping settings.CaseMapping, status result.Status) ordered {
	test := ordered{number: math.Inf(1), Case: result.Case{
		Name:    cmp.Or(value(element, mapping.XMLPathCaseLabel), result.Unnamed),
		Message: strings.Join(values(element, mapping.XMLPathCaseMessageContent), "\n\n"),
		Status:  status,
	}}
	if number, err := strconv.ParseFloat(value(element, mapping.XMLPathCaseOrder), 64); err == nil {
		test.number = number
	}
	extra := result.Extra{
		FailureType: value(element, mapping.XMLPathCaseMessageType),
		File:        nestedValue(element, mapping.XMLPathCaseSourceFile),
		Line:        xmldoc.LineNumber(nestedValue(element, mapping.XMLPathCaseSourceLine)),
		Time:        xmldoc.Date(value(element, mapping.XMLPathCaseDate)),
	}
	if status == result.Failed && strings.EqualFold(extra.FailureType, "error") {
		test.Status = result.Error
	}
	if extra.FailureType != "" || extra.File != "" || !extra.Time.IsZero() {
		test.Extra = new(extra)
	}
	return test
}
