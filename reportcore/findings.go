package reportcore

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/past/ran"
	"pytest-report-lsp/reportcore/past/timeline"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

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
