package rerun

import (
	"os"
	"path"
	"slices"
	"strings"
)

// Witnessed is a command that the user was seen to run. It can hold secrets.
type Witnessed struct {
	Dir      string
	Argv     []string
	Addopts  string   // PYTEST_ADDOPTS
	Switches []string // the other variables that were kept, as NAME=value
	Paths    []string // the words that pytest took for tests; nil if it has not said
	// ByPlugin is set when the pytest plugin saw it, and so will see its rerun.
	ByPlugin bool
	// Read gives the text of a file that the command names. A folder has none, but exists.
	Read func(path string) (text string, exists bool)
}

// ProgramName is a program's name without its folder, or the extension that it has on Windows.
func ProgramName(program string) string {
	name := strings.ToLower(path.Base(strings.ReplaceAll(program, `\`, "/")))
	if extension := path.Ext(name); extension == ".exe" || extension == ".cmd" || extension == ".bat" {
		return strings.TrimSuffix(name, extension)
	}
	return name
}

// Command starts some words as the witnessed ones were started, with other PYTEST_ADDOPTS.
func (w *Witnessed) Command(argv []string, addopts string) Command {
	command := Command{Dir: w.Dir, Program: Program(argv[0]), Args: argv[1:]}
	if addopts != os.Getenv("PYTEST_ADDOPTS") {
		command.Env = []string{"PYTEST_ADDOPTS=" + addopts}
	}
	command.Env = append(command.Env, w.Switches...)
	return command
}

// Starts reports whether the program has one of some names.
func (w *Witnessed) Starts(names ...string) bool {
	return slices.Contains(names, ProgramName(w.Argv[0]))
}

// Replacing is the command with a new choice of tests at an index. The options that made the old one are left out
// from there on, each with its value.
func (w *Witnessed) Replacing(at int, choice []string, old ...string) []Command {
	argv := slices.Concat(w.Argv[:at], choice)
	for i := at; i < len(w.Argv); i++ {
		if name, _, joined := strings.Cut(w.Argv[i], "="); !slices.Contains(old, name) {
			argv = append(argv, w.Argv[i])
		} else if !joined {
			i++
		}
	}
	return []Command{w.Command(argv, w.Addopts)}
}

// WithoutPaths leaves out the words from an index up to the next option.
func (w Witnessed) WithoutPaths(at int) *Witnessed {
	end := at
	for end < len(w.Argv) && !strings.HasPrefix(w.Argv[end], "-") {
		end++
	}
	w.Argv = slices.Concat(w.Argv[:at], w.Argv[end:])
	return &w
}
