package settings

import (
	"cmp"
	"strings"
)

func (v value) testRoot() (root TestRoot, ok bool) {
	if _, bare := v.data.(string); bare {
		root.Path, ok = v.reportOrRoot()
		return root, ok
	}
	r := v.record()
	read(r, "name", optional, &root.Name, value.text)
	read(r, "path", required, &root.Path, value.reportOrRoot)
	return root, r.finish()
}

func (v value) shape() (Shape, bool) {
	shape := Shape{ShowCategory: true, Name: "(.*)", PrePaths: []PrePath{{Path: ".", Plain: true}}}
	r := v.record()
	read(r, "category", optional, &shape.Category, value.text)
	read(r, "show_category", optional, &shape.ShowCategory, value.boolean)
	read(r, "name", exact, &shape.Name, value.pattern)
	read(r, "path", exact, &shape.Path, value.pattern)
	read(r, "pre_paths", exact, &shape.PrePaths, listOf(value.prePath))
	return shape, r.finish()
}

func (v value) prePath() (pre PrePath, ok bool) {
	if _, pre.Plain = v.data.(string); pre.Plain {
		pre.Path, ok = v.filled()
		return pre, ok
	}
	r := v.record()
	read(r, "name", optional, &pre.Name, value.text)
	read(r, "path", required, &pre.Path, value.filled)
	return pre, r.finish()
}

func (v value) testSuite() (suite TestSuite, ok bool) {
	var order string
	r := v.record()
	read(r, "category", optional, &suite.Category, value.text)
	read(r, "name", required, &suite.Name, value.pattern)
	read(r, "base_path", optional, &suite.BasePath, value.text)
	read(r, "xml_path_date", optional, &suite.XMLPathDate, value.text)
	read(r, "xml_path_case_order", optional, &order, value.text)
	read(r, "cases", exact, &suite.Cases, value.caseMappings)
	for i := range suite.Cases {
		suite.Cases[i].XMLPathCaseOrder = cmp.Or(suite.Cases[i].XMLPathCaseOrder, order)
	}
	return suite, r.finish()
}

// caseMappings takes all or nothing: without its mapping for failures, a suite
// would read as a green run.
func (v value) caseMappings() ([]CaseMapping, bool) {
	mappings, _ := listOf(value.caseMapping)(v)
	return mappings, len(mappings) == len(v.items())
}

func (v value) caseMapping() (mapping CaseMapping, ok bool) {
	r := v.record()
	read(r, "type", required, &mapping.Type, value.caseType)
	read(r, "xml_path_case", required, &mapping.XMLPathCase, value.filled)
	read(r, "xml_path_case_label", optional, &mapping.XMLPathCaseLabel, value.text)
	read(r, "xml_path_case_source_file", optional, &mapping.XMLPathCaseSourceFile, value.text)
	read(r, "xml_path_case_source_line", optional, &mapping.XMLPathCaseSourceLine, value.text)
	read(r, "xml_path_case_message_type", optional, &mapping.XMLPathCaseMessageType, value.text)
	read(r, "xml_path_case_message_content", optional, &mapping.XMLPathCaseMessageContent, value.text)
	read(r, "xml_path_case_order", optional, &mapping.XMLPathCaseOrder, value.text)
	read(r, "xml_path_case_date", optional, &mapping.XMLPathCaseDate, value.text)
	return mapping, r.finish()
}

func (v value) caseType() (string, bool) {
	text, _ := v.data.(string)
	switch text = strings.ToLower(text); text {
	case "failing", "success", "skipped":
		return text, true
	}
	v.expected(`"failing", "success" or "skipped"`)
	return "", false
}
