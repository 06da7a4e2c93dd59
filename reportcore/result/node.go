package result

import "strings"

// ModuleSkipped is the Name of a case that stands for a file that pytest skipped as a whole.
const ModuleSkipped = "(module skipped)"

// CaseOfNode names a case after the pytest node id of a test. A parameter id may hold "::".
func CaseOfNode(id string) Case {
	file, name, isInFile := strings.Cut(id, "::")
	if !isInFile { // some plugins make one test of a whole file
		return Case{Suite: file, Name: file[strings.LastIndexByte(file, '/')+1:]}
	}
	c := Case{Suite: file, Name: WithoutGroup(name)}
	if end := strings.LastIndex(Function(c.Name), "::"); end >= 0 {
		c.Name, c.Extra = c.Name[end+2:], &Extra{Class: c.Name[:end]}
	}
	return c
}

// IsPath reports whether suites are file paths from pytest's rootdir.
func (n Naming) IsPath() bool { return n == PytestPath || n == PytestNodeID }
