package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"pytest-report-lsp/server/fakeeditor"
)

// probe makes requests on a def that always fails, and keeps their times.
type probe struct {
	session
	path  string
	def   fakeeditor.Position
	moved bool
	times map[string][]time.Duration // by step
}

var probeSteps = []struct {
	name string
	run  func(*probe) error
}{
	{"lens", (*probe).lens},
	{"hover", (*probe).hover},
	{"action", (*probe).action},
	{"edit to moved diagnostic", (*probe).edit},
}

var (
	errEmptyAnswer  = errors.New("nothing on a failing test")
	errNoBrokenTest = errors.New("the workload has no test that always fails")
)

// open opens the file of such a test, and waits for its diagnostic.
func (p *probe) open() error {
	project := p.workspace.projects[0]
	for _, file := range project.Files[1:] { // The first holds the test that some runs skip.
		for _, test := range file.Cases {
			if test.FailureRate == 1 {
				p.path, p.def = filepath.Join(project.Root, file.Path), fakeeditor.Position{Line: test.Line, Character: 10}
				if err := p.Open(p.path); err != nil {
					return err
				}
				return p.awaitMark()
			}
		}
	}
	return errNoBrokenTest
}

func (p *probe) awaitMark() error {
	uri := p.URI(p.path)
	return p.await(func(state fakeeditor.State) bool {
		return slices.ContainsFunc(state.Diagnostics[uri], func(d fakeeditor.Diagnostic) bool {
			return d.Severity == fakeeditor.Error && d.Range.Start.Line == p.def.Line
		})
	})
}

func (p *probe) lens() error {
	ctx, cancel := p.bench.deadline()
	defer cancel()
	lenses, err := p.Lenses(ctx, p.path)
	if err == nil && !slices.ContainsFunc(lenses,
		func(l fakeeditor.Lens) bool { return l.Range.Start.Line == p.def.Line }) {
		return errEmptyAnswer
	}
	return err
}

func (p *probe) hover() error {
	ctx, cancel := p.bench.deadline()
	defer cancel()
	hover, err := p.Hover(ctx, p.path, p.def)
	if err == nil && hover == nil {
		return errEmptyAnswer
	}
	return err
}

func (p *probe) action() error {
	ctx, cancel := p.bench.deadline()
	defer cancel()
	actions, err := p.Actions(ctx, p.path, p.def)
	if err == nil && len(actions) == 0 {
		return errEmptyAnswer
	}
	return err
}

// edit adds a line at the top of the file, or takes it away again.
func (p *probe) edit() error {
	replaced, text, shift := fakeeditor.Range{}, "\n", 1
	if p.moved {
		replaced.End.Line, text, shift = 1, "", -1
	}
	p.moved, p.def.Line = !p.moved, p.def.Line+shift
	if err := p.Edit(p.path, replaced, text); err != nil {
		return err
	}
	return p.awaitMark()
}

// round takes each step once, after a pause that leaves a load its share of the cores.
func (p *probe) round() error {
	time.Sleep(time.Millisecond)
	for _, step := range probeSteps {
		began := time.Now()
		if err := step.run(p); err != nil {
			return fmt.Errorf("%s: %w", step.name, err)
		}
		p.times[step.name] = append(p.times[step.name], time.Since(began))
	}
	return nil
}

// duringLoad takes rounds until the current run is on show.
func (p *probe) duringLoad() error {
	ctx, cancel := p.bench.deadline()
	defer cancel()
	want := p.workspace.summary()
	for ctx.Err() == nil {
		if state := p.State(); state.Loaded() && state.Status.Summary == want {
			return nil
		}
		if err := p.round(); err != nil {
			return err
		}
	}
	return fmt.Errorf("waiting for %+v: %w", want, ctx.Err())
}

func (p *probe) print(when string) {
	for _, step := range probeSteps {
		measure, value := fmt.Sprintf("%s, p99%s", step.name, when), "no sample"
		if len(p.times[step.name]) > 0 {
			value = milliseconds(percentile(p.times[step.name], 99))
		}
		p.workspace.printValue(measure, value)
	}
	clear(p.times)
}

// withProbe calls work once a new session has been probed through its first load.
func (b *bench) withProbe(w *workspace, work func(*probe) error) error {
	return b.withNewSession(w, func(s session) error {
		p := probe{session: s, times: map[string][]time.Duration{}}
		if err := p.open(); err != nil {
			return err
		}
		if err := p.duringLoad(); err != nil {
			return err
		}
		return work(&p)
	})
}

// requests times what an editor asks for while the first load is reading history, during refreshes, and at rest.
func (b *bench) requests(w *workspace) error {
	return b.withProbe(w, func(p *probe) error {
		for range 4 * b.runs {
			if err := w.runTests(); err != nil {
				return err
			}
			if err := p.duringLoad(); err != nil {
				return err
			}
		}
		p.print(" during loads")
		for range 200 * b.runs {
			if err := p.round(); err != nil {
				return err
			}
		}
		p.print("")
		return nil
	})
}

// sideBySide times hovers while the server builds and sends a whole tree, and a page.
func (b *bench) sideBySide(w *workspace) error {
	return b.withProbe(w, func(p *probe) error {
		if err := p.hoverDuring("a whole tree", "pytestReport/tree", nil); err != nil {
			return err
		}
		page := map[string]any{"command": "pytestReport.openDetails", "arguments": []any{map[string]any{"client": true}}}
		return p.hoverDuring("a page", "workspace/executeCommand", page)
	})
}

func (p *probe) hoverDuring(what, method string, params any) error {
	var hovers, requests []time.Duration
	for range p.bench.runs {
		answered, began := make(chan error, 1), time.Now()
		go func() {
			ctx, cancel := p.bench.deadline()
			defer cancel()
			answered <- p.Call(ctx, method, params, nil)
		}()
		for first := true; first || len(answered) == 0; first = false {
			time.Sleep(time.Millisecond)
			asked := time.Now()
			if err := p.hover(); err != nil {
				return err
			}
			hovers = append(hovers, time.Since(asked))
		}
		if err := <-answered; err != nil {
			return err
		}
		requests = append(requests, time.Since(began))
	}
	p.workspace.printValue(what, milliseconds(percentile(requests, 50)))
	p.workspace.printValue("hover during "+what+", p99", milliseconds(percentile(hovers, 99)))
	// Hovers go one at a time, so a long wait is one sample, which a percentile would hide.
	p.workspace.printValue("hover during "+what+", worst", milliseconds(slices.Max(hovers)))
	return nil
}
