package settings

import (
	"path/filepath"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"
)

// Overrides are the sources that are not files.
type Overrides struct {
	// InitializationOptions and Editor are raw JSON, flat or nested under
	// pytestReport. Either may be empty or null.
	InitializationOptions, Editor []byte
	// Reports and Builds are the absolute paths of --report and --builds flags. Either replaces both settings.
	Reports, Builds []string
	// NoDiscovery does so even with no paths.
	NoDiscovery bool
}

// Entry is one setting in force, with its value as JSON.
type Entry struct{ Key, Value, Source string }

// Loaded is the settings of one folder, with an account of them.
type Loaded struct {
	Settings
	InForce  []Entry  // every key
	Problems []string // one line each, naming the source and the key
	Files    []string // every settings file that is read if it exists
}

// Load gathers the settings for a workspace folder. Whatever cannot be used is
// named in Problems, and the rest still applies.
func Load(folder string, o Overrides) Loaded {
	l := &loader{folder: folder, sources: map[string]string{}, authors: map[string]author{}, reported: map[string]bool{}}
	l.Settings = Default()

	initial, inheritedInitially := l.editorLayer("initializationOptions", o.InitializationOptions)
	editor, inherited := l.editorLayer("editor settings", o.Editor)
	for _, layer := range slices.Concat(by(theEditor, inheritedInitially...), by(theEditor, inherited...), l.fileLayers(),
		by(theEditor, initial, editor)) {
		l.apply(layer)
	}
	if named := slices.Concat(o.Reports, o.Builds); len(named) > 0 || o.NoDiscovery {
		l.Reports, l.Builds = slices.Clone(o.Reports), slices.Clone(o.Builds)
		l.DiscoverIfMissing, l.NoDiscovery = false, len(o.Reports) == 0
		delete(l.sources, reportsKey)
		delete(l.sources, buildsKey)
		if len(o.Reports) > 0 {
			l.sources[reportsKey] = "--report"
		}
		if len(o.Builds) > 0 {
			l.sources[buildsKey] = "--builds"
		}
		for _, path := range named {
			l.authors[path] = theUser
		}
	}
	l.ProjectPaths = l.projectPaths()

	for _, key := range keys() {
		if key.get == nil {
			continue
		}
		source, set := l.sources[key.name]
		if !set {
			source = "default"
		}
		l.InForce = append(l.InForce, Entry{key.name, asJSON(key.get(&l.Settings)), source})
	}
	return l.Loaded
}

// loader is the state of one Load.
type loader struct {
	Loaded
	folder   string
	sources  map[string]string // by key name
	authors  map[string]author // of each report and root
	reported map[string]bool   // problems, without their source
}

// layer is the settings that one source gives.
type layer struct {
	source string
	prefix string // what the source writes before each key
	fields table
	author author
}

// apply lays one source over the settings so far.
func (l *loader) apply(from layer) {
	var leaves table
	for _, f := range from.fields {
		if fold(f.name) != "history" {
			leaves = append(leaves, f)
		} else if inner, ok := l.value(from, f).table(); ok {
			for _, leaf := range inner {
				leaves = append(leaves, field{f.name + "." + leaf.name, leaf.value})
			}
		}
	}
	for _, key := range keys() {
		for _, f := range leaves.take(key.name) {
			if key.set(&l.Settings, l.value(from, f)) {
				l.sources[key.shownAs()] = from.source
			}
		}
	}
	for _, f := range leaves {
		l.value(from, f).unknown()
	}
}

func (l *loader) value(from layer, f field) value {
	return value{loader: l, author: from.author, source: from.source, prefix: from.prefix, key: f.name, data: f.value}
}

// asJSON writes a value on one line, and a nil list as an empty one.
func asJSON(data any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(data); err != nil {
		return "a number that is not finite" // TOML has nan and inf
	}
	if line := strings.TrimSpace(text.String()); line != "null" {
		return line
	}
	return "[]"
}

// relative names a file of the workspace folder briefly.
func (l *loader) relative(path string) string {
	if name, err := filepath.Rel(l.folder, path); err == nil && filepath.IsLocal(name) {
		return filepath.ToSlash(name)
	}
	return path
}
