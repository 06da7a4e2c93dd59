// Package fakeeditor starts the real server as a child process and acts as its
// editor, for protocol tests, the soak test and the benchmark.
//
// It shares no wire types with the server, so a mistake there cannot cancel
// itself out here. Files are named by path; a relative one is in the first
// workspace folder. Every method is safe for concurrent use.
package fakeeditor

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"
)

// Options say which server to start, and as which editor.
type Options struct {
	Binary string
	Args   []string
	// Env is added to this process's environment. See PrivateEnv.
	Env []string
	// Folders are the workspace folders, as absolute paths. The server starts in the first.
	Folders               []string
	InitializationOptions any
	// Configuration is the editor's settings, by section: {"pytestReport": {…}}.
	Configuration map[string]any
	// FolderConfiguration replaces Configuration for single workspace folders, by path.
	FolderConfiguration map[string]map[string]any
	// Profile is Neovim unless set.
	Profile Profile
	// Choose answers a window/showMessageRequest with an action's title. With
	// no Choose, or an answer of "", the prompt is dismissed.
	Choose func(Message) string
	// Unable lists requests that the editor answers with an error, beyond those that its profile does.
	Unable []string
	// InitializeParams replace those of the profile, by name.
	InitializeParams map[string]any
	// Prepare may change the process before it starts: its user, its terminal, a wrapper.
	Prepare func(*exec.Cmd)
}

// Editor is one session with one server process.
type Editor struct {
	// Started is the moment before the process was started.
	Started time.Time

	options Options
	process *exec.Cmd
	exited  chan struct{}
	stderr  lockedBuffer
	// streamError is how the server broke the protocol. Read it once exited is closed.
	streamError error

	reading sync.Mutex    // guards paused
	paused  chan struct{} // closed to resume

	writing sync.Mutex
	stdin   io.WriteCloser

	editing   sync.Mutex // held while a change is sent, so that versions go out in order
	documents map[string]*document

	mutex         sync.Mutex // guards the rest
	state         State
	changed       chan struct{} // closed and replaced when state changes
	configuration map[string]any
	lastID        int64
	pending       map[int64]chan *message
}

// Build compiles the server into dir, from anywhere in the module. Flags go to go build.
// Tests that were compiled for another system have no Go there, and are given the server in PREBUILT_SERVER.
func Build(dir string, flags ...string) (binary string, err error) {
	if binary = os.Getenv("PREBUILT_SERVER"); binary != "" {
		return binary, nil
	}
	binary, err = filepath.Abs(filepath.Join(dir, "pytest-report-lsp"))
	if err != nil {
		return "", err
	}
	if runtime.GOOS == "windows" {
		binary += ".exe"
	}
	args := slices.Concat([]string{"build", "-o", binary}, flags, []string{"pytest-report-lsp/cmd/pytest-report-lsp"})
	if output, err := exec.Command("go", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return binary, nil
}

// PrivateEnv returns the variables that keep a server's state, settings and cache under dir.
func PrivateEnv(dir string) []string {
	return []string{
		"XDG_STATE_HOME=" + filepath.Join(dir, "state"),
		"XDG_CONFIG_HOME=" + filepath.Join(dir, "config"),
		"XDG_CACHE_HOME=" + filepath.Join(dir, "cache"),
	}
}

// Start launches the server and initializes it. The context bounds only that:
// end the process with Shutdown or Kill.
func Start(ctx context.Context, options Options) (*Editor, error) {
	e, err := Launch(options)
	if err != nil {
		return nil, err
	}
	if err := e.Initialize(ctx); err != nil {
		e.Kill()
		return nil, err
	}
	return e, nil
}

// Launch starts the process and sends it nothing.
func Launch(options Options) (*Editor, error) {
	options.Profile = cmp.Or(options.Profile, Neovim)
	e := &Editor{
		options:       options,
		process:       exec.Command(options.Binary, options.Args...),
		exited:        make(chan struct{}),
		documents:     map[string]*document{},
		state:         State{Diagnostics: map[string][]Diagnostic{}},
		changed:       make(chan struct{}),
		configuration: options.Configuration,
		pending:       map[int64]chan *message{},
	}
	e.process.Dir = e.Path("")
	e.process.Env = append(e.process.Environ(), options.Env...)
	e.process.Stderr = &e.stderr
	e.process.WaitDelay = time.Second // An opener that outlives the server may hold its stderr.
	if options.Prepare != nil {
		options.Prepare(e.process)
	}
	stdout, err := e.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if e.stdin, err = e.process.StdinPipe(); err != nil {
		return nil, err
	}
	e.Started = time.Now()
	if err := e.process.Start(); err != nil {
		return nil, err
	}
	go e.serve(stdout)
	return e, nil
}

func (e *Editor) serve(stdout io.Reader) {
	if e.streamError = e.readMessages(stdout); e.streamError != nil {
		_ = e.process.Process.Kill()
	}
	_ = e.process.Wait() // The outcome is in ProcessState.
	close(e.exited)
}

// Initialize performs the handshake, with the profile's capabilities.
func (e *Editor) Initialize(ctx context.Context) error {
	params, err := e.options.Profile.initializeParams()
	if err != nil {
		return err
	}
	params["processId"], params["rootUri"], params["workspaceFolders"] = os.Getpid(), nil, nil
	if folders := e.options.Folders; len(folders) > 0 {
		params["rootUri"], params["workspaceFolders"] = URI(folders[0]), workspaceFolders(folders)
	}
	settings := e.options.Configuration
	if options := e.options.InitializationOptions; options != nil {
		params["initializationOptions"] = options
	} else if e.options.Profile == Helix && settings != nil {
		params["initializationOptions"] = settings // Its one table serves as both.
	}
	maps.Copy(params, e.options.InitializeParams)
	var result struct {
		Capabilities map[string]any `json:"capabilities"`
	}
	if err := e.Call(ctx, "initialize", params, &result); err != nil {
		return err
	}
	e.record(func(s *State) { s.Capabilities = result.Capabilities })
	if err := e.Notify("initialized", object{}); err != nil {
		return err
	}
	if settings != nil && e.options.Profile != VSCode {
		return e.Configure(settings)
	}
	return nil
}

// Pid is the server's process id.
func (e *Editor) Pid() int { return e.process.Process.Pid }

// Stderr is what the server has written to its standard error so far.
func (e *Editor) Stderr() string { return e.stderr.String() }

// Shutdown sends shutdown and exit, and returns the server's exit code.
func (e *Editor) Shutdown(ctx context.Context) (code int, err error) {
	if err := e.Call(ctx, "shutdown", nil, nil); err != nil {
		return -1, err
	}
	return e.Exit(ctx)
}

// Exit sends exit alone, and returns the server's exit code.
func (e *Editor) Exit(ctx context.Context) (code int, err error) {
	if err := e.Notify("exit", nil); err != nil {
		return -1, err
	}
	return e.Wait(ctx)
}

// CloseStdin does what an editor's crash does. Follow it with Wait.
func (e *Editor) CloseStdin() error { return e.stdin.Close() }

// Wait waits for the server to end and returns its exit code, which is -1 after
// a signal. It fails if the server ever broke the protocol.
func (e *Editor) Wait(ctx context.Context) (code int, err error) {
	select {
	case <-e.exited:
		return e.process.ProcessState.ExitCode(), e.streamError
	case <-ctx.Done():
		return -1, fmt.Errorf("the server is still running: %w", context.Cause(ctx))
	}
}

// Kill ends the server at once, if it still runs, and waits for that.
func (e *Editor) Kill() {
	_ = e.process.Process.Kill()
	<-e.exited
}

// exitError explains a wait that the server's end cut short.
func (e *Editor) exitError() error {
	ended := fmt.Errorf("the server ended (%s)\n%s", e.process.ProcessState, strings.TrimSpace(e.Stderr()))
	return errors.Join(e.streamError, ended)
}

type lockedBuffer struct {
	mutex  sync.Mutex
	buffer bytes.Buffer
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.buffer.String()
}
