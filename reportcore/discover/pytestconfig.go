package discover

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"
	"github.com/pelletier/go-toml/v2"
	"gopkg.in/ini.v1"

	"pytest-report-lsp/reportcore/disk"
)

// configFiles are the files that pytest takes its configuration from, in its order.
var configFiles = []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}

// target is the kind of path that an option names.
type target int

const (
	htmlTarget        target = iota + 1 // a folder or an HTML file, with strftime placeholders
	pluginJUnitTarget                   // a file, with strftime placeholders
	junitTarget                         // a file
	cacheTarget
)

// configured is a path as pytest's configuration spells it.
type configured struct {
	target       target
	path, origin string
}

func isPytestRoot(folder string, entries []fs.DirEntry) bool {
	return has(entries, CacheFolder) || slices.ContainsFunc(configFiles, func(name string) bool {
		if !has(entries, name) {
			return false
		}
		if name != "tox.ini" && name != "setup.cfg" {
			return true
		}
		text, _ := readText(filepath.Join(folder, name))
		return mentions(text, "[pytest]", "[tool:pytest]")
	})
}

func readText(path string) ([]byte, error) {
	data, _, err := disk.Read(path, disk.MaxSource)
	return disk.Text(data), err
}

func mentions(text []byte, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return bytes.Contains(text, []byte(word)) })
}

// readConfig returns the paths that one configuration file names.
func readConfig(path string) (paths []configured, err error) {
	text, err := readText(path)
	if err != nil || !mentions(text, "junit", "html-report", "html_report", "cache_dir") {
		return nil, err
	}
	parse := iniSections
	if hasExtension(path, ".toml") {
		parse = tomlSections
	}
	sections, err := parse(text)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		section := sections[name]
		add := func(target target, key string, value any) {
			if text, _ := value.(string); strings.TrimSpace(text) != "" {
				paths = append(paths, configured{target, strings.TrimSpace(text), key + " in " + filepath.Base(path)})
			}
		}
		name = strings.TrimPrefix(strings.TrimPrefix(name, "tool:"), "tool.")
		switch plugin, _, _ := strings.Cut(strings.ReplaceAll(name, "_", "-"), ".profiles."); {
		case name == "pytest" || name == "pytest.ini_options":
			options, err := arguments(section["addopts"])
			if err != nil {
				return nil, fmt.Errorf("addopts: %w", err)
			}
			named := pathOptions(options)
			for kind, value := range named {
				add(target(kind), "addopts", value)
			}
			for _, key := range []string{"html_report", "report_junit", "cache_dir"} {
				if named[keyTarget(key)] == "" {
					add(keyTarget(key), key, section[key])
				}
			}
		case plugin == "pytest-html-reporter": // its shared table, or a profile
			for _, key := range slices.Sorted(maps.Keys(section)) {
				if target := keyTarget(strings.ReplaceAll(strings.ToLower(key), "-", "_")); target != 0 {
					add(target, "["+name+"]", section[key])
				}
			}
		}
	}
	slices.SortStableFunc(paths, func(a, b configured) int { return int(a.target - b.target) })
	return paths, nil
}

func keyTarget(key string) target {
	switch key {
	case "html_report", "path", "report":
		return htmlTarget
	case "report_junit", "junit":
		return pluginJUnitTarget
	case "cache_dir":
		return cacheTarget
	}
	return 0
}

// arguments reads addopts: a command line, or a list of its words.
func arguments(addopts any) (words []string, err error) {
	if line, ok := addopts.(string); ok {
		return shlex.Split(line)
	}
	list, _ := addopts.([]any)
	for _, word := range list {
		words = append(words, fmt.Sprint(word))
	}
	return words, nil
}

// pathOptions returns the last value of each option that names a report.
func pathOptions(words []string) (named [cacheTarget + 1]string) {
	for i, word := range words {
		option, value, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(words) {
			value = words[i+1]
		}
		switch option {
		case "--html-report":
			named[htmlTarget] = value
		case "--report-junit":
			named[pluginJUnitTarget] = value
		case "--junitxml", "--junit-xml":
			named[junitTarget] = value
		}
	}
	return named
}

// sections holds a file's tables by their dotted names.
type sections map[string]map[string]any

func tomlSections(text []byte) (sections, error) {
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		return nil, err
	}
	found := sections{}
	found.add("", document, 4) // as deep as tool.pytest-html-reporter.profiles.ci
	return found, nil
}

func (s sections) add(prefix string, table map[string]any, depth int) {
	for name, value := range table {
		if inner, ok := value.(map[string]any); ok && depth > 0 {
			s[prefix+name] = inner
			s.add(prefix+name+".", inner, depth-1)
		}
	}
}

func iniSections(text []byte) (sections, error) {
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
	found := sections{}
	for _, section := range file.Sections() {
		found[section.Name()] = map[string]any{}
		for name, value := range section.KeysHash() {
			found[section.Name()][name] = value
		}
	}
	return found, nil
}
