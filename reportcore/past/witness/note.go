// Package witness keeps what was seen of a run as it started and ended: its code, its command and its packages.
// A command can hold secrets, so notes are only ever in the user's own store.
package witness

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/plain"
	"pytest-report-lsp/reportcore/system/process"
)

// Command is how a run was started.
type Command struct {
	Program string   `json:"program"`
	Args    []string `json:"args,omitempty"`
	Dir     string   `json:"dir"`
	Addopts string   `json:"addopts,omitempty"` // PYTEST_ADDOPTS
	// Variables leave out Addopts.
	Variables Variables `json:"variables,omitempty"`
	// Paths are the words that pytest took for tests, not for an option's value. They are nil if it has not said.
	Paths []string `json:"paths,omitzero"`
}

// Note is what the witness saw of one run.
type Note struct {
	// ID starts with the run's time, so that notes sort. The plugin's log has the id of its run's note.
	ID      string         `json:"id"`
	Start   result.Instant `json:"start"`
	Command Command        `json:"command"`
	Code    code.Mark      `json:"code"`
	Commit  string         `json:"commit,omitempty"`

	// Interpreter is the folder of a Python environment, and SiteFolders are where its packages are.
	Interpreter string   `json:"interpreter,omitempty"`
	SiteFolders []string `json:"siteFolders,omitempty"`
	Packages    Packages `json:"packages,string,omitzero"`
	// Options are those of the command that name its series. They are empty for the plain command.
	Options Options `json:"options,omitzero"`

	// Wrapped is nil unless the run command started the run. A log says for itself how its run ended.
	Wrapped *Wrapped `json:"wrapped,omitempty"`
}

// Options stand for the options that can change a test's result.
type Options struct {
	Key   string `json:"key"`   // a digest, the same in any order
	Label string `json:"label"` // such as "-W error"; it holds no value that could be a secret
}

// Wrapped is what the run command saw of its child.
type Wrapped struct {
	Process     int            `json:"process"`      // of the run command
	End         result.Instant `json:"end,omitzero"` // zero while it goes on, and if it was killed
	ExitStatus  int            `json:"exitStatus,omitzero"`
	Interrupted bool           `json:"interrupted,omitzero"`
	// Reports are the lasting names of those that it wrote, and Failing counts their failing tests.
	Reports []string `json:"reports,omitempty"`
	Failing int      `json:"failing,omitzero"`
}

// wrappedSuffix ends the id of a wrapped run, so that those can be found without reading every note.
const wrappedSuffix = "-run"

// NewWrapped begins the note of a command that this process is about to start.
func NewWrapped(command Command) *Note {
	start := result.At(clock.Now())
	return &Note{
		ID: fmt.Sprintf("%d-%08x%s", start, rand.Uint32(), wrappedSuffix), Start: start, Command: command,
		Wrapped: &Wrapped{Process: os.Getpid()},
	}
}

// validID is microseconds since 1970 and a random part. A log that holds anything else names no file of ours.
var validID = plain.Regexp(`^\d{16}-[0-9a-f]{8,32}(` + wrappedSuffix + `)?$`)

// IsGoingOn reports whether a wrapped run has not ended, and its process lives.
func (n *Note) IsGoingOn() bool {
	return n.Wrapped != nil && n.Wrapped.End == 0 && process.Alive(n.Wrapped.Process, n.Start.Time())
}

// Failed reports whether a wrapped run's exit status says failure, though none of its tests does.
func (n *Note) Failed() bool {
	w := n.Wrapped
	return w != nil && w.ExitStatus != 0 && w.Failing == 0 && !w.Interrupted
}

// sharesSeries reports whether two wrapped runs are of one series: they write one report, or have one command.
func (n *Note) sharesSeries(other *Note) bool {
	a, b := n.Command, other.Command
	shared := func(report string) bool { return slices.Contains(other.Wrapped.Reports, report) }
	return n.Options == other.Options && slices.ContainsFunc(n.Wrapped.Reports, shared) ||
		a.Program == b.Program && a.Dir == b.Dir && slices.Equal(a.Args, b.Args)
}

// respelt is the note with other paths, for a project that has been moved.
func (n Note) respelt(spell func(string) string) *Note {
	all := func(paths []string) (spelt []string) {
		for _, path := range paths {
			spelt = append(spelt, spell(path))
		}
		return spelt
	}
	n.Command.Program, n.Command.Dir = spell(n.Command.Program), spell(n.Command.Dir)
	n.Interpreter, n.SiteFolders = spell(n.Interpreter), all(n.SiteFolders)
	if n.Wrapped != nil {
		n.Wrapped = new(*n.Wrapped)
		n.Wrapped.Reports = all(n.Wrapped.Reports)
	}
	return &n
}
