package reportcore

import (
	"reflect"
	"slices"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
)

// Config says what a Workspace shows.
type Config struct {
	Folders   []string // absolute
	Overrides settings.Overrides
	// Editor replaces Overrides.Editor for single folders, by their real path.
	Editor map[string][]byte
	// OnlyReports shows what the named reports hold, and nothing of other series or of runs that wrote none.
	OnlyReports bool
}

// Configure takes effect at the next load.
func (w *Workspace) Configure(config Config) {
	folders := make([]string, 0, len(config.Folders))
	for _, folder := range config.Folders {
		if folder = disk.Real(folder); !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	config.Folders = folders
	w.config = config
}

func (w *Workspace) readSettings() {
	folders := make([]snapshot.Folder, len(w.config.Folders))
	for i, path := range w.config.Folders {
		overrides := w.config.Overrides
		if own, found := w.config.Editor[path]; found {
			overrides.Editor = own
		}
		folders[i] = snapshot.Folder{Path: path, Loaded: settings.Load(path, overrides)}
	}
	for _, before := range w.folders {
		var now snapshot.Folder
		if i := slices.Index(w.config.Folders, before.Path); i >= 0 {
			now = folders[i]
		}
		remapped := !reflect.DeepEqual([]any{before.TestRoots, before.PrePaths, before.TestSuites}, []any{now.TestRoots, now.PrePaths, now.TestSuites})
		if remapped || now.Path == "" || !slices.Equal(before.Reports, now.Reports) {
			w.disown(before.Path, remapped)
		}
	}
	if !slices.EqualFunc(w.folders, folders, func(a, b snapshot.Folder) bool { return a.Path == b.Path }) {
		w.lookAgain()
	}
	if !reflect.DeepEqual(w.folders, folders) {
		w.release()
	}
	w.folders = folders
}

// disown has a folder's reports go at once if they are no longer found, unlike one that is being rewritten.
func (w *Workspace) disown(folder string, remapped bool) {
	for series, report := range w.reports {
		if report.folder.Path != folder {
			continue
		}
		if report.disowned = true; remapped {
			delete(w.reports, series)
		}
	}
	if remapped {
		clear(w.roots.explorations)
		w.lookAgain()
	}
}
