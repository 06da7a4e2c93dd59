package main

import (
	"context"
	"fmt"
	"time"

	"pytest-report-lsp/cmd/bench/workload"
	"pytest-report-lsp/server/fakeeditor"
)

// session is a running server on a workspace.
type session struct {
	*fakeeditor.Editor
	bench     *bench
	workspace *workspace
}

// withSession starts a server, uses it, and shuts it down, which lets it finish its store.
func (b *bench) withSession(w *workspace, home []string, use func(session) error) error {
	ctx, cancel := b.deadline()
	defer cancel()
	editor, err := fakeeditor.Start(ctx, fakeeditor.Options{Binary: b.binary, Env: home, Folders: []string{w.dir}})
	if err != nil {
		return err
	}
	defer editor.Kill()
	if err := use(session{editor, b, w}); err != nil {
		return err
	}
	ctx, cancel = b.deadline()
	defer cancel()
	code, err := editor.Shutdown(ctx)
	if err == nil && code != 0 {
		err = fmt.Errorf("the server exited with %d\n%s", code, editor.Stderr())
	}
	return err
}

// withNewSession is withSession for a user with no store.
func (b *bench) withNewSession(w *workspace, use func(session) error) error {
	home, err := b.newHome()
	if err != nil {
		return err
	}
	return b.withSession(w, home, use)
}

func (b *bench) deadline() (context.Context, context.CancelFunc) {
	return context.WithTimeout(b.ctx, b.patience)
}

func (s session) await(done func(fakeeditor.State) bool) error {
	ctx, cancel := s.bench.deadline()
	defer cancel()
	return s.Await(ctx, done)
}

// awaitStatus returns when the first status in the history arrived that ends a load and is wanted.
func (s session) awaitStatus(wanted func(fakeeditor.Status) bool) (at time.Time, err error) {
	err = s.await(func(state fakeeditor.State) bool {
		for _, status := range state.Statuses {
			if status.State != "loading" && wanted(status) {
				at = status.At
				return true
			}
		}
		return false
	})
	return at, err
}

// awaitResults returns when the current runs were on show, and checks their diagnostics.
func (s session) awaitResults() (time.Time, error) {
	want := s.workspace.summary()
	at, err := s.awaitStatus(func(status fakeeditor.Status) bool { return status.Summary == want })
	if err != nil {
		return at, fmt.Errorf("waiting for %+v: %w", want, err)
	}
	// XML has no archive, so its history starts with the runs that the server saw.
	shape := s.workspace.projects[0].Shape
	badges := shape.Format == workload.Plugin && shape.Builds > 1 || s.workspace.current[0].Number > shape.Builds
	return at, s.workspace.check(s.State().Diagnostics, badges)
}

// timeStart is the time from the start of the process to all diagnostics.
func (s session) timeStart() (time.Duration, error) {
	at, err := s.awaitResults()
	return at.Sub(s.Started), err
}

// timeRefresh is the time from the end of a report's write to its diagnostics.
func (s session) timeRefresh() (time.Duration, error) {
	s.ClearHistory()
	if err := s.workspace.runTests(); err != nil {
		return 0, err
	}
	written := time.Now()
	at, err := s.awaitResults()
	return at.Sub(written), err
}
