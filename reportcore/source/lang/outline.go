package lang

import (
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

// outliner is a Language that can list a file's declarations.
type outliner interface {
	Outline(file *source.File, root string) locate.Outline
}

// Outline describes a file of the project at root. It is empty for a language that cannot tell.
func Outline(file *source.File, root string) locate.Outline {
	if language, can := OfFile(file.Path).(outliner); can {
		return language.Outline(file, root)
	}
	return locate.Outline{}
}
