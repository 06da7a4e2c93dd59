package reportcore

import (
	"context"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/snapshot/collate"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/clock"
)

// overlay is a project's runs that are going on, laid over its last collation.
type overlay struct {
	*collate.Overlay
	base collate.Collation
	logs []*track.Log
	runs []*collate.Running // one for each log
}

// runningIn lists the logs on show that a project's runs are writing.
func (l *load) runningIn(p *project) (logs []*track.Log) {
	for _, log := range l.found.Running {
		shown := l.tracker.Selects(log.Path) || slices.ContainsFunc(l.active, func(t *tracked) bool { return t.LastingName == log.LastingName && l.tracker.Selects(t.Path) })
		if shown && l.projectOf(log.Folder) == p {
			logs = append(logs, log)
		}
	}
	return logs
}

// codeOf is the code that a run began on, as far as the last reading shows. Its import asks again.
func (p *project) codeOf(run *result.Run) code.Mark {
	start := result.At(run.Start)
	if p.read.tree == nil || p.read.due || start == 0 {
		return code.Mark{}
	}
	return p.read.tree.At(code.Session{Earliest: start, Start: start, End: start})
}

// overlayHasOldCode reports whether the last reading says something else of the code that the running runs began on.
func (p *project) overlayHasOldCode() bool {
	return p.running != nil && slices.ContainsFunc(p.running.runs, func(run *collate.Running) bool { return p.codeOf(run.Run) != run.Code })
}

// overlay starts a project's overlay afresh, unless nothing that it depends on has changed.
func (l *load) overlay(p *project) {
	logs, was := l.runningIn(p), p.running
	if was != nil && was.base == p.shown.collation && slices.Equal(was.logs, logs) && !p.overlayHasOldCode() {
		return
	}
	p.running = nil
	if len(logs) == 0 {
		return
	}
	o := &overlay{base: p.shown.collation, logs: logs}
	sources := l.sourcesOf(p)
	sources.Project = l.search(context.WithoutCancel(l.ctx)) // The overlay outlives the load.
	for _, log := range logs {
		run := log.Run()
		report := &snapshot.Report{Description: l.describe(log.Path, log.LastingName, log.Folder), Format: run.Format, Pytest: true}
		report.Origin, report.Shown, report.Start, report.Dated = log.Origin, true, run.Start, true
		if run.Start.IsZero() {
			report.Start = clock.Now()
		}
		files := filesOf(sources, filepath.Dir(log.Path), run)
		report.Rootdir = files.Rootdir()
		o.runs = append(o.runs, &collate.Running{
			Source: collate.Source{Report: report, Run: run, Files: func() *locate.Resolver { return files }},
			File:   &history.File{Report: log.LastingName, Path: log.Path, Run: run}, Code: p.codeOf(run),
			Resolver: resolve.New(sources, files, history.SeriesName(p.root, log.LastingName), nil),
		})
	}
	o.Overlay, p.running = o.base.Overlay(sources, o.runs), o
	for _, run := range o.runs {
		all := make([]int, len(run.Run.Cases))
		for i := range all {
			all[i] = i
		}
		o.Add(run, all)
	}
}

// advance reads what the running logs have gained. news is set when that changes a result on show, and reload when only a load can go on.
func (w *Workspace) advance() (news, reload bool) {
	for _, log := range w.found.Running {
		before := len(log.Run().Cases)
		changed, ended := log.Advance()
		reload = reload || ended
		for _, p := range w.projects {
			if p.running == nil || !slices.Contains(p.running.logs, log) {
				continue
			}
			// A log that names no rootdir has it inferred from its first results.
			run := p.running.runs[slices.Index(p.running.logs, log)]
			if before == 0 && len(changed) > 0 && !run.Files().Sure() {
				p.running.base, reload = collate.Collation{}, true
			} else {
				news = p.running.Add(run, changed) || news
			}
		}
	}
	return news, reload
}

// withRunning lays the runs that are going on over a loaded snapshot.
func (w *Workspace) withRunning(base *snapshot.Snapshot) *snapshot.Snapshot {
	var progress snapshot.Progress
	var running []*snapshot.Report
	var swaps []snapshot.Swap
	var quiet result.Counts
	planned := true
	for _, o := range w.overlays {
		swaps = append(swaps, o.Swaps...)
		quiet.Merge(o.Quiet)
		for i, run := range o.runs {
			running, planned = append(running, run.Report), planned && run.Run.Planned > 0
			progress = snapshot.Progress{Runs: progress.Runs + 1, Done: progress.Done + o.logs[i].Done(), Planned: progress.Planned + run.Run.Planned}
		}
	}
	if progress.Runs == 0 {
		return base
	}
	if !planned {
		progress.Planned = 0
	}
	now := base.With(progress, running, swaps, quiet)
	if !w.tracker.Following { // A command lists every test, and has one snapshot to pay for.
		now.Tests = slices.DeleteFunc(slices.Clone(snapshot.Over(base.Tests, now.Overlay.Tests)), func(t *snapshot.Test) bool { return t.Presence == snapshot.Overruled })
	}
	return now
}
