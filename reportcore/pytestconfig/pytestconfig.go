// Package pytestconfig reads pytest's own options from the text of a configuration file.
package pytestconfig

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/shlex"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/ini.v1"
)

// Files are the names that pytest looks for in a folder, in its order.
var Files = []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}

// Options are the values in pytest's section of one file.
type Options map[string]any

// Parse returns nil for a file that pytest would pass over, or refuse.
func Parse(path, text string) (options Options) {
	name := filepath.Base(path)
	if strings.HasSuffix(name, ".toml") {
		options = fromTOML(name, text)
	} else {
		options = fromINI(name, text)
	}
	if options == nil && strings.Contains(name, "pytest.") {
		return Options{} // These count even when they are empty.
	}
	return options
}

func fromTOML(name, text string) Options {
	var document struct {
		Pytest Options
		Tool   struct{ Pytest Options }
	}
	if toml.Unmarshal([]byte(text), &document) != nil {
		return nil
	}
	if name != "pyproject.toml" {
		return document.Pytest
	}
	if options, has := document.Tool.Pytest["ini_options"].(map[string]any); has {
		return options
	}
	return document.Tool.Pytest
}

func fromINI(name, text string) Options {
	// For pytest, neither a comment nor a blank line ends a value of several lines.
	var kept []byte
	for line := range strings.Lines(text) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' && content[0] != ';' {
			kept = append(kept, line...)
		}
	}
	file, err := ini.LoadSources(ini.LoadOptions{
		AllowPythonMultilineValues: true, IgnoreContinuation: true, IgnoreInlineComment: true,
		PreserveSurroundedQuote: true, SkipUnrecognizableLines: true, ReaderBufferSize: len(kept),
	}, kept)
	section := "pytest"
	if name == "setup.cfg" {
		section = "tool:pytest"
	}
	if err != nil || !file.HasSection(section) {
		return nil
	}
	options := Options{}
	for key, value := range file.Section(section).KeysHash() {
		options[key] = value
	}
	return options
}

// Words reads an option that is a list, or a line of words as a shell would split it.
func (o Options) Words(key string) (words []string) {
	switch value := o[key].(type) {
	case string:
		words, _ = shlex.Split(value) // pytest itself refuses bad quoting.
	case []any:
		for _, word := range value {
			words = append(words, fmt.Sprint(word))
		}
	}
	return words
}
