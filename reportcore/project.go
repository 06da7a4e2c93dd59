package reportcore

import (
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/collate"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/checkout"
)

// project is a checkout and its one history.
type project struct {
	root    string
	store   *store.Store // nil when history is off
	history *history.History
	origins collate.Origins
	shown   collated
	running *overlay // nil unless a run is going on

	code   *code.Reader
	read   reading
	blames blames

	// These are set by each load.
	window     int
	keepSource bool
	caches     []*pytestCache
}

// projectKey gives folders that have history turned off a history apart, which is not kept.
type projectKey struct {
	root string
	kept bool
}

func (l *load) projectOf(folder snapshot.Folder) *project {
	if p := l.byFolder[folder.Path]; p != nil {
		return p
	}
	key := projectKey{checkout.ProjectOf(folder.Path), folder.History.Enabled}
	p := l.projects[key]
	if p == nil {
		p = &project{root: key.root, code: code.NewReader(key.root, nil)}
		if key.kept {
			p.store = l.storeOf(key.root)
			p.code = code.NewReader(key.root, p.store)
		}
		p.origins.Code, p.origins.Root = p.code, p.root
		p.history, l.projects[key] = history.New(p.store), p
	}
	if !slices.Contains(l.shownProjects, p) {
		p.keepSource = true
		p.window, p.caches, l.shownProjects = 1, nil, append(l.shownProjects, p)
	}
	l.byFolder[folder.Path] = p
	if key.kept {
		p.window = max(p.window, folder.History.MaxBuilds)
		p.keepSource = p.keepSource && folder.History.KeepSource
	}
	return p
}

func (p *project) hadReport(name string) bool {
	p.history.Sync(p.window)
	return p.history.Runs(name) > 0
}

// writeDelay lets a new run's diagnostics go out, and its code be read, before the run is written.
const writeDelay = 100 * time.Millisecond

// storeOf opens the store of a project, or of a root outside every project.
func (w *Workspace) storeOf(folder string) *store.Store {
	if w.stores[folder] == nil {
		w.stores[folder] = store.Open(w.stateFolder, folder)
		if w.tracker.Following {
			w.stores[folder].Delay = writeDelay
		}
	}
	return w.stores[folder]
}

func (l *load) sourcesOf(p *project) resolve.Sources {
	return resolve.Sources{Root: p.root, Project: l.searched, Finder: l.finder}
}
