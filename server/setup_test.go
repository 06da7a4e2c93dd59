package server_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"pytest-report-lsp/server/fakeeditor"
)

// patience bounds a wait that is going to fail. No passing test waits for it.
const patience = 40 * time.Second

const onWindows = runtime.GOOS == "windows"

// binary is the real server, built once.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "server-test")
	if err == nil {
		binary, err = fakeeditor.Build(dir, raceFlags()...)
	}
	// These tests mostly wait, so many can share a core.
	_ = flag.Set("test.parallel", "16")
	code := 1
	if err == nil {
		code = m.Run()
	} else {
		fmt.Fprintln(os.Stderr, err)
	}
	_ = os.RemoveAll(dir)
	os.Exit(code)
}

// raceFlags put the race detector in the server too, if it is in the tests.
func raceFlags() []string {
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return []string{"-race"}
	}
	return nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func contains(t testing.TB, what, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%s lacks %q:\n%s", what, part, got)
		}
	}
}

// eachEditor runs a test once for each editor, all in parallel.
func eachEditor(t *testing.T, test func(*testing.T, fakeeditor.Profile)) {
	t.Parallel()
	for _, profile := range fakeeditor.Profiles {
		t.Run(string(profile), func(t *testing.T) {
			t.Parallel()
			test(t, profile)
		})
	}
}

type (
	object  = map[string]any
	options = fakeeditor.Options
	state   = fakeeditor.State
)

// session is a server with its editor. Its methods fail the test.
type session struct {
	*fakeeditor.Editor
	t testing.TB
}

// launch starts a server on the project, unless the options name folders, and
// waits for nothing. It has no terminal, and only the project's tools on its PATH.
func (p *project) launch(o options) *session {
	p.t.Helper()
	if o.Binary == "" {
		o.Binary = binary
	}
	if o.Folders == nil {
		o.Folders = []string{p.dir}
	}
	o.Env = slices.Concat(fakeeditor.PrivateEnv(p.home), []string{"PATH=" + filepath.Join(p.home, "bin"), "WAYLAND_DISPLAY="}, o.Env)
	prepare := o.Prepare
	o.Prepare = func(process *exec.Cmd) {
		if process.SysProcAttr = withoutTerminal(); prepare != nil {
			prepare(process)
		}
	}
	editor, err := fakeeditor.Launch(o)
	must(p.t, err)
	p.t.Cleanup(editor.Kill)
	return &session{editor, p.t}
}

// start is launch, the handshake and the first load. The server must write nothing to its standard error.
func (p *project) start(o options) *session {
	p.t.Helper()
	s := p.launch(o)
	p.t.Cleanup(func() { equal(p.t, "standard error", s.Stderr(), "") })
	must(p.t, s.Initialize(s.ctx()))
	s.await("the first load", state.Loaded)
	return s
}

func (s *session) ctx() context.Context {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	s.t.Cleanup(cancel)
	return ctx
}

func (s *session) await(what string, done func(state) bool) {
	s.t.Helper()
	if err := s.Await(s.ctx(), done); err != nil {
		s.t.Fatalf("waiting for %s: %s\n%s", what, err, strings.Join(s.marks(), "\n"))
	}
}

// command runs pytestReport.NAME, and decodes its result unless that is nil.
func (s *session) command(name string, result any, arguments ...any) {
	s.t.Helper()
	must(s.t, s.Execute(s.ctx(), "pytestReport."+name, result, arguments...))
}

// marks lists the diagnostics on show as "path:line: message", sorted, with 1-based lines.
func (s *session) marks() []string { return s.marksOf(s.State()) }

func (s *session) marksOf(now state) (marks []string) {
	for uri, diagnostics := range now.Diagnostics {
		for _, d := range diagnostics {
			marks = append(marks, fmt.Sprintf("%s:%d: %s", strings.TrimPrefix(uri, s.URI("")+"/"), d.Range.Start.Line+1, d.Message))
		}
	}
	slices.Sort(marks)
	return marks
}

// awaitMarks waits until exactly these are on show.
func (s *session) awaitMarks(want ...string) {
	s.t.Helper()
	want = slices.Sorted(slices.Values(want))
	s.await(fmt.Sprintf("%q", want), func(now state) bool { return slices.Equal(s.marksOf(now), want) })
}

// settle returns once a load that began after this call has been shown. The
// first status could be that of a load already under way.
func (s *session) settle() {
	s.t.Helper()
	for range 2 {
		before := len(s.State().Statuses)
		s.command("refresh", nil, object{"explore": false})
		s.await("a refresh", func(now state) bool { return len(now.Statuses) > before && now.Loaded() })
	}
}

// sync returns once the server has handled everything sent so far.
func (s *session) sync() {
	s.t.Helper()
	must(s.t, s.Call(s.ctx(), "pytestReport/failures", nil, nil))
}

// quiet checks that nothing was published or said since ClearHistory.
func (s *session) quiet(when string) {
	s.t.Helper()
	s.settle()
	equal(s.t, "publications "+when, s.State().Publishes, nil)
	equal(s.t, "messages "+when, besidesHeadlines(s.State().Messages), nil)
}

// awaitMessage waits for a message that contains a text, and returns all of it.
func (s *session) awaitMessage(part string) (text string) {
	s.t.Helper()
	s.await(fmt.Sprintf("a message with %q", part), func(now state) bool {
		return slices.ContainsFunc(now.Messages, func(m fakeeditor.Message) bool {
			text = m.Text
			return strings.Contains(text, part)
		})
	})
	return text
}
