package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/cmd/bench/workload"
	"pytest-report-lsp/server/fakeeditor"
)

// plan describes a workspace.
type plan struct {
	name, label string
	shape       workload.Shape
	roots       []string               // of its projects; the workspace itself by default
	furnish     func(dir string) error // writes anything else that it holds
}

// workspace is a plan on disk.
type workspace struct {
	dir, label string
	projects   []*workload.Project
	current    []*workload.Build // of each project
}

// prepare writes a workspace, or rewinds the one that an earlier run left.
func (b *bench) prepare(p plan) (*workspace, error) {
	w := &workspace{dir: filepath.Join(b.workloads, p.name), label: p.label}
	marker, description := w.dir+".written", fmt.Sprintf("%+v %q", p.shape, p.roots)
	written, _ := os.ReadFile(marker)
	kept := string(written) == description
	if !kept && written != nil {
		return nil, fmt.Errorf("%s holds another workload: delete it and %s", w.dir, marker)
	}
	if p.roots == nil {
		p.roots = []string{"."}
	}
	for i, root := range p.roots {
		p.shape.Seed = uint64(i)
		project := workload.New(filepath.Join(w.dir, root), p.shape)
		write := project.Write
		if kept {
			write = project.Rewind
		}
		if err := write(); err != nil {
			return nil, err
		}
		w.projects, w.current = append(w.projects, project), append(w.current, project.Latest())
	}
	if !kept && p.furnish != nil {
		if err := p.furnish(w.dir); err != nil {
			return nil, err
		}
		// What was just written would be an edit since the reports' runs.
		for _, project := range w.projects {
			if err := project.Rewind(); err != nil {
				return nil, err
			}
		}
	}
	return w, os.WriteFile(marker, []byte(description), 0o644)
}

// runTests publishes the first project's next run. Every other run skips a
// test, so that a summary tells each run from the one before.
func (w *workspace) runTests() error {
	previous := w.current[0]
	next := w.projects[0].Build(previous.Number + 1)
	odd := workload.Skip
	if w.projects[0].Shape.AllFail {
		odd = workload.Pass // A skip would leave the failure standing.
	}
	if previous.Count(odd) == 0 {
		next.Results[0][0].Status = odd
	}
	w.current[0] = next
	return next.Publish()
}

func (w *workspace) summary() (s fakeeditor.Summary) {
	for _, build := range w.current {
		s.Passed += build.Count(workload.Pass)
		s.Failed += build.Count(workload.Fail)
		s.Skipped += build.Count(workload.Skip)
	}
	s.Total = s.Passed + s.Failed + s.Skipped
	return s
}

// Past these counts the server folds diagnostics into counting ones.
const (
	mostInFile = 200
	mostInAll  = 5000
)

// check compares diagnostics with the current runs. With badges, every failure must have one.
func (w *workspace) check(diagnostics map[string][]fakeeditor.Diagnostic, badges bool) error {
	files, foldedInAll := 0, w.summary().Failed > mostInAll
	for i, build := range w.current {
		for path, failures := range build.Failures() {
			got := diagnostics[fakeeditor.URI(filepath.Join(w.projects[i].Root, path))]
			files++
			if err := checkFile(got, failures, badges, foldedInAll || len(failures) > mostInFile); err != nil {
				return fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	if len(diagnostics) != files {
		return fmt.Errorf("%d files have diagnostics, want %d", len(diagnostics), files)
	}
	return nil
}

func checkFile(diagnostics []fakeeditor.Diagnostic, failures []workload.Case, badges, folded bool) error {
	unmarked := map[int]bool{}
	for _, failure := range failures {
		unmarked[failure.Line] = true
	}
	marks := slices.DeleteFunc(slices.Clone(diagnostics), func(d fakeeditor.Diagnostic) bool {
		return d.Severity != fakeeditor.Error || !unmarked[d.Range.Start.Line]
	})
	bare := 0
	for _, mark := range marks {
		delete(unmarked, mark.Range.Start.Line)
		if badges && !strings.HasPrefix(mark.Message, "[") {
			bare++
		}
	}
	switch {
	case len(diagnostics) == 0 || len(marks) > len(failures):
		return fmt.Errorf("%d diagnostics for %d failures", len(diagnostics), len(failures))
	case !folded && len(unmarked) > 0:
		return fmt.Errorf("%d failing defs have no diagnostic", len(unmarked))
	case folded && len(marks) > mostInFile+1:
		return fmt.Errorf("%d diagnostics, past the limit of %d", len(marks), mostInFile)
	case bare > 1 || bare == 1 && !folded: // The counting diagnostic has none.
		return fmt.Errorf("%d diagnostics have no badge", bare)
	}
	return nil
}
