package settings

import (
	"maps"
	"slices"
)

// author is who wrote a source of settings. A set of them is their sum.
type author uint8

const (
	theUser author = 1 << iota
	theEditor
	theProject
	// theProjectsEditorFile is .vscode/settings.json, which VS Code passes on as the editor's own settings.
	theProjectsEditorFile
)

// projectPaths lists the paths that only the project's own files vouch for.
func (l *loader) projectPaths() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.authors)), func(path string) bool {
		by := l.authors[path]
		return by&theUser != 0 || by&theEditor != 0 && by&theProjectsEditorFile == 0
	})
}

// FromProject reports whether an entry of Reports or TestRoots came with the project, and so not from the user.
func (s Settings) FromProject(path string) bool { return slices.Contains(s.ProjectPaths, path) }

// reportOrRoot converts a path, and notes who named it.
func (v value) reportOrRoot() (string, bool) {
	path, ok := v.path()
	if ok {
		v.loader.authors[path] |= v.author
	}
	return path, ok
}

// by marks layers as written by one author.
func by(author author, layers ...layer) []layer {
	for i := range layers {
		layers[i].author = author
	}
	return layers
}
