package code

import (
	"path"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

// isInput reports whether a write to the file is surely no run's own. A run
// is known only once it has ended, and until then its outputs look like edits.
func (e *entry) isInput() bool {
	return e.IsSource ||
		e.Output == 0 && slices.ContainsFunc(e.Edits, func(edit edit) bool { return edit.Content != 0 })
}

// Differs reports whether the code has changed since a run that had begun by a time.
// A new file that is not source does not count, as it may be the output of a run that is under way.
func (t *Tree) Differs(run Mark, begun result.Instant) bool {
	if t.version == 0 || run.Version == 0 {
		return t.lastInput > begun
	}
	changes, known := t.past.Changes(run.Version, t.version)
	return !known || slices.ContainsFunc(changes, func(c Change) bool {
		return kindOf(c.Path) == sourceFile || c.Before != 0 && t.data[c.Path]
	})
}

// Folders are those that hold the code, the shallowest first.
func (t *Tree) Folders() []string { return t.folders }

// Notices reports whether a change at a path could alter what Differs says.
func (t *Tree) Notices(absolutePath string) bool {
	file, err := filepath.Rel(t.project, absolutePath)
	file = filepath.ToSlash(file)
	if err != nil || !filepath.IsLocal(file) || checkout.ToolData.Covers(path.Base(file)) {
		return false
	}
	return kindOf(file) == sourceFile || t.data[file] ||
		disk.IsFolder(absolutePath) || slices.Contains(t.folders, absolutePath)
}
