package find

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/pytestconfig"
	"pytest-report-lsp/reportcore/system/disk"
)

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
	return has(entries, CacheFolder) || slices.ContainsFunc(pytestconfig.Files, func(name string) bool {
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
	sections, err := pytestconfig.Read(path, text)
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
			options, err := pytestconfig.Split(section["addopts"])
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
