package rerun

import (
	"path"
	"strings"
)

// Witnessed is a command that the user was seen to run. It can hold secrets.
type Witnessed struct {
	Dir     string
	Argv    []string
	Addopts string   // PYTEST_ADDOPTS
	Paths   []string // the words that pytest took for tests; nil if it has not said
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
