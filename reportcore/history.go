package reportcore

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/past/ran"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// Forgetting says what Forget clears: a Test's leftover failure, its whole
// History, or with no Test, the past of a Report, or of every one.
type Forgetting struct {
	Test    *snapshot.Test
	History bool
	Report  string
}

// Forget clears history, as the next load shows. The last run of a report that is still there stays.
func (w *Workspace) Forget(what Forgetting) {
	w.Tracker.Resume()
	for _, p := range w.projects {
		if what.Test != nil {
			p.forgetTest(what.Test, what.History)
		} else {
			p.forgetReports(what.Report, w.config.Folders)
		}
	}
}

func (p *project) forgetTest(test *snapshot.Test, withHistory bool) {
	if !slices.ContainsFunc(p.shown.Reports, func(r *snapshot.Report) bool { return r.Name == test.Report.Name }) {
		return
	}
	times := store.Forgotten{Failure: max(test.Report.Latest, test.Run().Order)}
	if test.Leftover() {
		times.Failure = max(times.Failure, test.Run().Order+1)
	}
	if withHistory {
		times.History = times.Failure
	}
	// With no known file, it has another key in each series.
	for _, each := range test.InEachSeries() {
		p.History.ForgetTest(*each.Key, times)
		_ = p.History.Notes.KeepFinding(each.Key, each.Run().Witness, nil)
	}
}

// forgetReports clears the past of the reports at or below a path. With no path, it clears that of every report
// in the folders, and all of those that are gone.
func (p *project) forgetReports(path string, folders []string) {
	present, forgot := map[string]bool{}, path == ""
	for _, report := range p.shown.Reports {
		present[report.Name] = true
		if !report.Fallback() && (path == "" || disk.Within(path, report.Path)) {
			for _, file := range append([]*snapshot.Report{report}, report.Companions...) {
				p.History.ForgetReport(file.Name)
			}
			forgot = true
		}
	}
	if path == "" {
		p.History.ForgetGone(func(report string) bool {
			// Reports from outside the project belong to no subfolder.
			holds := func(folder string) bool { return folder == p.Root || disk.Within(folder, report) }
			return !present[report] && slices.ContainsFunc(folders, holds)
		})
	}
	if forgot && p.Store != nil {
		p.Store.Drop(code.TextPrefix) // The next run's text is kept again.
		p.breakage.Erase()
		p.Ran.Erase()
		p.History.Notes.Erase()
	}
}

// Witness fills in the code, the packages and the variables of a run that is starting, and keeps its note.
// It is for the first folder's project, and does nothing if that has history turned off.
func (w *Workspace) Witness(ctx context.Context, note *witness.Note, environment []string) error {
	w.ReadSettings()
	l := w.begin(ctx)
	p := l.projectOf(w.folders[0])
	if p.History.Notes == nil {
		return nil
	}
	// Reading the code can take longer than the run, and a rerun that follows at once needs the command.
	note.Command.Variables = witness.VariablesOf(environment, p.Code.Variables(ctx))
	if err := errors.Join(p.History.Notes.NotePackages(note), p.History.Notes.Keep(note)); err != nil {
		return err
	}
	// A whole load takes in the earlier runs, so that what they wrote is not taken for code.
	p.Code.Starting = code.Session{Earliest: note.Start, Start: note.Start, End: result.At(clock.Now().Add(time.Minute))}
	_, err := l.finish(l.find(), nil)
	if err == nil && p.Code.Tree != nil {
		note.Code = p.Code.Tree.At(p.Code.Starting)
		note.Code.LastEdit = min(note.Code.LastEdit, note.Start)
		note.Command.Variables = witness.VariablesOf(environment, p.Code.Variables(ctx))
	}
	p.Code.Starting, note.Code.Read = code.Session{}, true
	// The store is written first, so that whoever reads the note finds the text of its code.
	if err = errors.Join(err, p.Store.Flush(closeTimeout), p.History.Notes.Keep(note)); err == nil {
		p.Ran.Keep(snapshot.RunsBehind(p.shown.Reports))
	}
	return err
}

// WitnessEnd completes the note of a wrapped run with the reports that it wrote, and returns the results as they
// now stand. The caller has filled in how the run ended.
func (w *Workspace) WitnessEnd(ctx context.Context, note *witness.Note) (*snapshot.Snapshot, error) {
	ended := note.Wrapped
	ended.End = result.At(clock.Now())
	w.Survey(ctx)
	w.ReadSettings()
	l := w.begin(ctx)
	p, found := l.projectOf(w.folders[0]), l.find()
	for _, report := range found.Reports {
		if file := report.File; file != nil && report.Problem == nil && file.Stamp.Modified.After(note.Start.Time()) {
			ended.Reports = append(ended.Reports, report.LastingName)
			for i := range file.Run.Cases {
				if file.Run.Cases[i].Status.Failing() {
					ended.Failing++
				}
			}
		}
	}
	var unsaved error
	if p.History.Notes != nil {
		unsaved = p.History.Notes.Keep(note)
	}
	loaded, err := l.finish(found, nil)
	return loaded, errors.Join(err, unsaved)
}

// WitnessNoRun drops the note of a command that turned out to be no run, as for a usage error.
func (w *Workspace) WitnessNoRun(note *witness.Note) {
	for _, p := range w.projects {
		p.History.Notes.Drop(note.ID)
	}
}

// Past is what a diagnosis needs of a test's project, beyond the snapshot.
type Past struct {
	Root string
	Code *code.Reader
	Ran  *ran.Records
	Now  code.Version // zero when the code is not known

	project *project
}

// PastOf is for a test of the last load.
func (w *Workspace) PastOf(test *snapshot.Test) Past {
	p := w.projects[max(0, slices.IndexFunc(w.projects, func(p *project) bool {
		return slices.Contains(p.shown.Reports, test.Report)
	}))]
	past := Past{Root: p.Root, Code: p.Code.Reader, Ran: p.Ran, project: p}
	if p.Code.Tree != nil {
		past.Now = p.Code.Tree.Version()
	}
	return past
}

// Log reads a run from its log again, for the order and the workers that history does not keep. It is nil for none.
func (past Past) Log(run *timeline.Run) *result.Run {
	// A log's name begins with the second in which its run began.
	stamp := run.Start.Time().UTC().Format("20060102-150405")
	for _, report := range past.project.Reports {
		for _, path := range append([]string{report.Path}, report.Earlier...) {
			if path != report.Path && !strings.HasPrefix(filepath.Base(path), stamp) {
				continue
			}
			data, _, _ := disk.Read(path, disk.MaxReport)
			log, err := format.Read(data)
			if err == nil && log.Naming == result.PytestNodeID && result.At(log.Start) == run.Start {
				return log
			}
		}
	}
	return nil
}

// PackageChanges are those from some packages to the ones that are now installed where a run's were.
func (past Past) PackageChanges(from witness.Packages, run *witness.Note) []witness.PackageChange {
	notes, now := past.project.History.Notes, *run
	_ = notes.NotePackages(&now) // Without their list, no change is named.
	return notes.PackageChanges(from, now.Packages)
}

// Keep stores a test's finding, which the next load shows. An unknown one only ends the one before.
func (past Past) Keep(test *snapshot.Test, finding witness.Finding) error {
	notes, note := past.project.History.Notes, test.Run().Witness
	if finding.Kind == witness.Unknown {
		return notes.KeepFinding(test.Key, note, nil)
	}
	if finding.At = result.At(clock.Now()); note != nil {
		finding.Packages = note.PackagesNow()
	}
	return notes.KeepFinding(test.Key, note, &finding)
}

// attachFindings gives newly collated tests the findings that still hold.
func (p *project) attachFindings() {
	if !p.History.Notes.HasFindings() || p.Code.Tree == nil {
		return
	}
	for _, first := range p.shown.Tests {
		for _, test := range append([]*snapshot.Test{first}, first.Others...) {
			kept := p.History.Notes.FindingOf(test.Key, test.Run().Witness)
			if kept == nil || !holds(kept, test, p.Code.Tree.Version()) {
				continue
			}
			test.Finding = new(*kept)
			test.Finding.Changes = slices.Clone(kept.Changes)
			for i, change := range kept.Changes {
				test.Finding.Changes[i].File = filepath.Join(p.Root, change.File)
			}
		}
	}
}

// holds is false once the code or the packages differ, or the test has passed where the finding says that it cannot.
func holds(finding *witness.Finding, test *snapshot.Test, now code.Version) bool {
	if note := test.Run().Witness; finding.Code != now || now == 0 ||
		note != nil && note.PackagesNow() != finding.Packages {
		return false
	}
	return test.Status.Failing() || finding.Kind == witness.Order || finding.Kind == witness.Random
}
