package format

import (
	"fmt"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
	"pytest-report-lsp/reportcore/result"
)

// otherKind says what a document is that no built-in reader takes.
func otherKind(doc *xmldoc.Reader) error {
	const mappable = ", which needs a test_suites mapping"
	root, kind := result.Line(doc.Name()), "XML of an unknown kind"
	switch root {
	case "TestRun":
		kind = "Visual Studio TRX" + mappable
	case "test-run", "test-results":
		kind = "NUnit XML" + mappable
	case "assemblies", "assembly":
		if root == "assemblies" || doc.Raw("test-framework") != nil {
			kind = "xUnit.net XML" + mappable
		}
	case "testng-results":
		kind = "TestNG XML" + mappable
	case "robot":
		kind = "Robot Framework XML" + mappable
	case "TestLog", "TestResult":
		kind = "Boost.Test XML" + mappable
	case "Catch", "Catch2TestRun":
		kind = "Catch2 XML" + mappable
	case "Site":
		kind = "CTest dashboard XML" + mappable
	case "coverage", "CoverageSession":
		kind = "coverage data"
	case "project", "Project":
		kind = "a build or project file"
	case "html":
		kind = "an HTML page"
	}
	return fmt.Errorf("%w: %s (root element <%.60s>)", result.ErrNotReport, kind, root)
}
