package python

import (
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/python/pyoutline"
	"pytest-report-lsp/reportcore/source/locate"
)

// Names looks up Python's names in one state of the sources, and remembers what it has worked out.
type Names struct {
	*locate.Sources
	bodies  map[*pyoutline.Node]scope
	classes map[*source.File]*classIndex
	tests   map[*source.File]*functions
	imports map[[2]string]*source.File
	spans   map[*source.File]*spanIndex
	configs map[string]config // by folder
	starts  map[[4]string]start
}

// In returns the Names for these sources.
func In(sources *locate.Sources) *Names {
	return locate.Remembered(sources, func() *Names {
		return &Names{
			Sources: sources, bodies: map[*pyoutline.Node]scope{},
			classes: map[*source.File]*classIndex{}, tests: map[*source.File]*functions{},
			imports: map[[2]string]*source.File{}, spans: map[*source.File]*spanIndex{}, configs: map[string]config{},
			starts: map[[4]string]start{},
		}
	})
}

// Outline parses a file as Python, once.
func Outline(file *source.File) *pyoutline.Outline { return source.Parsed(file, parse) }

// Parse has the outline and its names ready.
func (Language) Parse(file *source.File) { scopesOf(file) }

func nodeSite(file *source.File, node *pyoutline.Node) locate.Site {
	start := node.Offset - file.Start(node.Line)
	return locate.Site{File: file, Line: node.Line, Start: start, End: start + len(node.Name) - node.Grown,
		First: node.FirstLine, Last: node.LastLine, Group: node.Kind == pyoutline.Class}
}
