package reportcore

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/past/intake"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot/breakage"
	"pytest-report-lsp/reportcore/snapshot/collate"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

// project is a checkout with its one history, and what was last made of that.
type project struct {
	*intake.Project
	shown    collate.Project
	breakage breakage.Memory
	batch    intake.Batch // of the last load
}

// projectOf gives a folder its project in a load.
// Folders that have history turned off get one apart, which is not kept.
func (l *load) projectOf(folder settings.Folder) *project {
	if p := l.byFolder[folder.Path]; p != nil {
		return p
	}
	root, kept := checkout.ProjectOf(folder.Path), folder.History.Enabled && !l.config.Unkept
	if l.root != nil {
		root, kept = l.root.Path, true
	}
	fits := func(p *project) bool { return p.Root == root && (p.Store != nil) == kept }
	at := slices.IndexFunc(l.projects, fits)
	if at < 0 {
		var p *project
		if i := slices.IndexFunc(l.before, fits); i >= 0 {
			p = l.before[i]
		} else {
			p = l.newProject(root, kept)
		}
		p.batch, p.Code.KeepText, p.Code.Listing = intake.Batch{Window: 1}, true, nil
		at, l.projects = len(l.projects), append(l.projects, p)
	}
	p := l.projects[at]
	if l.byFolder[folder.Path] = p; kept || l.config.Unkept {
		p.batch.Window = max(p.batch.Window, folder.History.MaxBuilds)
	}
	p.Code.KeepText = p.Code.KeepText && folder.History.KeepSource
	return p
}

func (w *Workspace) newProject(root string, kept bool) *project {
	var history *store.Store
	if w.root != nil {
		// Tests are told apart by the workspace's source, so each workspace has its own history of a root.
		history = w.storeOf(filepath.Join(root, "explored from "+disk.FileName(w.folders[0].Project)))
	} else if kept {
		history = w.storeOf(root)
	}
	p := &project{Project: intake.New(root, history)}
	p.Code.Unknown = w.root != nil
	return p
}

// writeDelay lets a new run's diagnostics go out, and its code be read, before the run is written.
const writeDelay = 100 * time.Millisecond

func (w *Workspace) storeOf(folder string) *store.Store {
	if w.stores[folder] == nil {
		w.stores[folder] = store.Open(w.stateFolder, folder)
		if w.Tracker.Following {
			w.stores[folder].Delay = writeDelay
		}
	}
	return w.stores[folder]
}

// A Job is slow work that touches nothing of a Workspace's, so that it can run beside the loads.
// What it returns applies its result, and is for the goroutine of the loads.
type Job func(context.Context) (apply func())

// together makes one job of several. It is nil for none.
func together(jobs []Job) Job {
	if len(jobs) == 0 {
		return nil
	}
	return func(ctx context.Context) func() {
		results := make([]func(), len(jobs))
		for i, job := range jobs {
			results[i] = job(ctx)
		}
		return func() {
			for _, apply := range results {
				apply()
			}
		}
	}
}

// CodeJob reads the code of the projects that have new runs or changed files. It is nil if none has.
func (w *Workspace) CodeJob() Job {
	var jobs []Job
	for _, p := range w.projects {
		if p.AwaitsCode() || p.Code.Due {
			jobs = append(jobs, p.CodeReading(w.reportFiles()))
		}
		p.Code.Listing = nil // It would be out of date for any later reading.
	}
	return together(jobs)
}

// reportFiles tells the files that runs and this program write from the project's own.
func (w *Workspace) reportFiles() func(path string) bool {
	paths, stateFolder := map[string]bool{}, w.stateFolder
	for report := range w.Tracker.All() {
		paths[report.Path] = true
		for _, path := range report.Earlier {
			paths[path] = true
		}
	}
	for _, log := range w.found.Running {
		paths[log.Path] = true
	}
	return func(path string) bool { return paths[path] || disk.Within(stateFolder, path) }
}

// BlameJob finds what broke the new failures. It is nil if there is none.
func (w *Workspace) BlameJob() Job {
	var jobs []Job
	for _, p := range w.projects {
		if p.breakage.IsPending() && !p.AwaitsCode() { // The reading stores the text that it compares.
			jobs = append(jobs, p.breakage.Work(p.Project))
		}
	}
	return together(jobs)
}
