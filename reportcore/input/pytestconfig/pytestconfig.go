// Package pytestconfig reads the text of pytest's configuration files.
package pytestconfig

import (
	"bytes"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/google/shlex"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/ini.v1"
)

// Files are the names that pytest looks for in a folder, in its order.
var Files = []string{
	"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg",
}

// Options are the values in pytest's section of one file.
type Options map[string]any

// Parse returns nil for a file that pytest would pass over.
func Parse(path, text string) Options {
	sections, _ := Read(path, []byte(text)) // Discovery tells of a file that cannot be read.
	for _, name := range []string{"pytest", "tool:pytest", "tool.pytest.ini_options", "tool.pytest"} {
		if options, has := sections[name]; has {
			return options
		}
	}
	if strings.Contains(filepath.Base(path), "pytest.") {
		return Options{} // These count even when they are empty.
	}
	return nil
}

// Words reads an option that holds several.
func (o Options) Words(key string) []string {
	words, _ := Split(o[key]) // pytest itself refuses bad quoting.
	return words
}

// Split reads a value such as addopts: a command line, or a list of its words.
func Split(value any) (words []string, err error) {
	if line, ok := value.(string); ok {
		return shlex.Split(line)
	}
	list, _ := value.([]any)
	for _, word := range list {
		words = append(words, fmt.Sprint(word))
	}
	return words, nil
}

// Read reads every table of a file.
func Read(path string, text []byte) (Sections, error) {
	if strings.HasSuffix(path, ".toml") {
		return tomlSections(text)
	}
	return iniSections(text)
}

// Sections holds a file's tables by their dotted names.
type Sections map[string]map[string]any

func tomlSections(text []byte) (Sections, error) {
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	found := Sections{}
	found.add("", document, 4) // as deep as tool.pytest-html-reporter.profiles.ci
	return found, nil
}

func (s Sections) add(prefix string, table map[string]any, depth int) {
	for name, value := range table {
		if inner, ok := value.(map[string]any); ok && depth > 0 {
			s[prefix+name] = inner
			s.add(prefix+name+".", inner, depth-1)
		}
	}
}

func iniSections(text []byte) (Sections, error) {
	// For pytest, neither a comment nor a blank line ends a value of several lines.
	var kept []byte
	for line := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r == '\r' || r == '\n' }) {
		if content := bytes.TrimSpace(line); len(content) > 0 && content[0] != '#' && content[0] != ';' {
			kept = append(append(kept, line...), '\n')
		}
	}
	file, err := ini.LoadSources(ini.LoadOptions{
		AllowPythonMultilineValues: true,
		IgnoreContinuation:         true,
		IgnoreInlineComment:        true,
		PreserveSurroundedQuote:    true,
		SkipUnrecognizableLines:    true,
		ReaderBufferSize:           len(kept), // A value must fit in it.
	}, kept)
	if err != nil {
		return nil, err
	}
	found := Sections{}
	for _, section := range file.Sections() {
		found[section.Name()] = map[string]any{}
		for name, value := range section.KeysHash() {
			found[section.Name()][name] = value
		}
	}
	return found, nil
}
