package fakeeditor

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// State is everything that the server has said. Lists are oldest first. Do not change it.
type State struct {
	// StrayErrors are the codes of the errors that answered no request.
	StrayErrors []int

	Capabilities map[string]any
	// Diagnostics are those on show, by URI. A cleared file has no entry.
	Diagnostics map[string][]Diagnostic
	// Registrations are those in force.
	Registrations []Registration
	// Status is the latest one. Its State is "" before the first.
	Status Status
	History
}

// History is the part of a State that only grows, until ClearHistory.
type History struct {
	Publishes     []Publish
	Statuses      []Status
	Messages      []Message // window/showMessage
	Prompts       []Message // window/showMessageRequest
	Logs          []Message // window/logMessage
	Progress      []Progress
	Shown         []ShownDocument
	LensRefreshes int
	Requests      []Request
	Notifications []Notification
}

// Loaded reports whether the latest status is that of a finished load.
func (s State) Loaded() bool { return s.Status.State != "" && s.Status.State != "loading" }

// Registered reports whether the server has registered for a method.
func (s State) Registered(method string) bool {
	return slices.ContainsFunc(s.Registrations, func(r Registration) bool { return r.Method == method })
}

// State returns the state now. Later messages do not change it.
func (e *Editor) State() State {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	state := e.state
	state.Diagnostics = maps.Clone(state.Diagnostics)
	return state
}

// Diagnostics returns those on show in a file.
func (e *Editor) Diagnostics(path string) []Diagnostic {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.state.Diagnostics[e.URI(path)]
}

// ClearHistory empties the History, so that a long session stays small.
func (e *Editor) ClearHistory() {
	e.record(func(s *State) { s.History = History{} })
}

// Await returns once done holds. It asks now and whenever messages have arrived,
// so look in the History for a state that may pass quickly. Done runs under the
// editor's lock: of the Editor's methods it may call only Path and URI, and it
// must not keep the Diagnostics map.
func (e *Editor) Await(ctx context.Context, done func(State) bool) error {
	check := func() (bool, <-chan struct{}) {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		return done(e.state), e.changed
	}
	for {
		ok, changed := check()
		if ok {
			return nil
		}
		select {
		case <-changed:
		case <-e.exited:
			if ok, _ := check(); ok {
				return nil
			}
			return e.exitError()
		case <-ctx.Done():
			s := e.State()
			return fmt.Errorf("%w: status %q %+v, diagnostics in %d files, messages %v\n%s",
				context.Cause(ctx), s.Status.State, s.Status.Summary, len(s.Diagnostics), s.Messages, e.Stderr())
		}
	}
}

func (e *Editor) record(change func(*State)) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	change(&e.state)
	close(e.changed)
	e.changed = make(chan struct{})
}

// recordAs decodes params, outside the lock, and records the value.
func recordAs[T any](e *Editor, params jsontext.Value, change func(*State, T)) error {
	var value T
	if err := json.Unmarshal(params, &value); err != nil {
		return err
	}
	e.record(func(s *State) { change(s, value) })
	return nil
}

func (e *Editor) notified(method string, params jsontext.Value, at time.Time) error {
	switch method {
	case "textDocument/publishDiagnostics":
		return e.published(params, at)
	case "pytestReport/status":
		return recordAs(e, params, func(s *State, status Status) {
			status.At = at
			s.Status, s.Statuses = status, append(s.Statuses, status)
		})
	case "window/showMessage":
		return recordAs(e, params, func(s *State, m Message) { s.Messages = append(s.Messages, m) })
	case "window/logMessage":
		return recordAs(e, params, func(s *State, m Message) { s.Logs = append(s.Logs, m) })
	case "$/progress":
		return recordAs(e, params, func(s *State, p Progress) { s.Progress = append(s.Progress, p) })
	}
	e.record(func(s *State) { s.Notifications = append(s.Notifications, Notification{method, params}) })
	return nil
}

func (e *Editor) published(params jsontext.Value, at time.Time) error {
	publish := Publish{At: at}
	if err := json.Unmarshal(params, &publish); err != nil {
		return err
	}
	if publish.Diagnostics == nil {
		return errors.New("null diagnostics clear nothing, and throw in Neovim")
	}
	e.record(func(s *State) {
		s.Publishes = append(s.Publishes, publish)
		if s.Diagnostics[publish.URI] = publish.Diagnostics; len(publish.Diagnostics) == 0 {
			delete(s.Diagnostics, publish.URI)
		}
	})
	return nil
}
