package python

import (
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/pytestconfig"
	"pytest-report-lsp/reportcore/source"
)

// config is a file that configures pytest. The zero value has pytest's defaults.
type config struct {
	path string
	pytestconfig.Options
}

func (f *Names) configIn(folder string) config {
	for _, name := range pytestconfig.Files {
		if file := f.File(filepath.Join(folder, name)); file != nil {
			options := source.Parsed(file, func(text string) pytestconfig.Options {
				return pytestconfig.Parse(name, text)
			})
			if options != nil {
				return config{file.Path, options}
			}
		}
	}
	return config{}
}

// configAbove is the configuration that pytest finds by itself for a file, within its project.
func (f *Names) configAbove(path string) config {
	folder := filepath.Dir(path)
	found, known := f.configs[folder]
	if !known && folder != path && filepath.IsAbs(path) {
		if found = f.configIn(folder); found.path == "" && !slices.Contains(f.Projects, folder) {
			found = f.configAbove(folder)
		}
		f.configs[folder] = found
	}
	return found
}

func (c config) collectsClass(name string) bool { return c.matches("python_classes", "Test", name) }
func (c config) collectsFunction(name string) bool {
	return c.matches("python_functions", "test", name)
}

// matches applies an option whose words are prefixes or globs.
func (c config) matches(key, byDefault, name string) bool {
	if c.Options[key] == nil {
		return strings.HasPrefix(name, byDefault)
	}
	return slices.ContainsFunc(c.Words(key), func(pattern string) bool {
		matched, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
		return matched || strings.HasPrefix(name, pattern)
	})
}
