package page

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

// paths keeps the machine's folders out of an export, as those get sent on.
type paths struct {
	links   bool    // the page stays on this machine
	aliases []alias // the longest folder first
	files   []file
	indexes map[string]int32
}

// alias is a short name for a folder.
type alias struct {
	folder, name string
	pattern      *regexp.Regexp // the folder as a whole path or the start of one, between its neighbours
}

// foreignFolder is the folder of an absolute path that starts a word.
var foreignFolder = regexp.MustCompile(`(^|[\s"'(])(?:/|[A-Za-z]:[/\\]|\\\\)\S*[/\\]`)

// spellings are the ways that reports write a folder. On Windows, Python doubles its backslashes in an error,
// and VS Code starts programs with its drive in lower case.
func spellings(folder string) []string {
	all := []string{folder, filepath.ToSlash(folder), strings.ReplaceAll(folder, `\`, `\\`)}
	if len(filepath.VolumeName(folder)) == len("C:") {
		for _, spelt := range all {
			all = append(all, strings.ToLower(spelt[:1])+spelt[1:])
		}
	}
	return slices.Compact(all)
}

func newPaths(v *view.View, links bool) *paths {
	p := &paths{links: links, files: []file{{}}, indexes: map[string]int32{"": 0}}
	name := func(folder, name string) {
		for _, spelt := range spellings(folder) {
			if folder != filepath.Dir(folder) {
				pattern := regexp.MustCompile(`(^|[^\w.~-]|\x1b\[[\d;]*m)` + regexp.QuoteMeta(spelt) + `($|[^\w.-])`)
				p.aliases = append(p.aliases, alias{spelt, name, pattern})
			}
		}
	}
	for _, folder := range v.Folders {
		name(folder.Path, ".")
	}
	for _, root := range v.Roots {
		if !root.Live {
			name(root.Path, foreignFolder.ReplaceAllString(view.Name(root.Label), "$1"))
		}
	}
	if home, err := os.UserHomeDir(); err == nil {
		name(home, "~")
	}
	slices.SortStableFunc(p.aliases, func(a, b alias) int { return cmp.Compare(len(b.folder), len(a.folder)) })
	return p
}

func (p *paths) withAliases(text string) string {
	for _, a := range p.aliases {
		if strings.Contains(text, a.folder) {
			text = a.pattern.ReplaceAllString(text, "${1}"+strings.ReplaceAll(a.name, "$", "$$")+"${2}")
		}
	}
	return text
}

// shorten takes the machine's folders out of report text, in an export.
func (p *paths) shorten(text string) string {
	if p.links {
		return text
	}
	return p.withAliases(text)
}

// shortPath spells an absolute path from its workspace folder, its root or the home folder.
func (p *paths) shortPath(path string) string {
	if filepath.IsAbs(path) {
		path = strings.TrimPrefix(filepath.ToSlash(p.withAliases(path)), "./")
	}
	return view.Name(path)
}

// ownPath is for text that we wrote, about this machine's files. An export drops even the folders that have no alias.
func (p *paths) ownPath(text string) string {
	text = p.withAliases(view.Name(text))
	if !p.links && (filepath.IsAbs(text) || strings.Contains(text, " ")) {
		text = foreignFolder.ReplaceAllString(text, "$1…/")
	}
	return strings.TrimPrefix(text, "./")
}

func (p *paths) describe(path string) file {
	if !p.links {
		return file{Label: p.ownPath(p.shortPath(path))}
	}
	return file{Label: p.shortPath(path), Path: path, URL: disk.URI(path)}
}

func (p *paths) link(path string) int32 {
	index, known := p.indexes[path]
	if !known {
		index = int32(len(p.files))
		p.indexes[path], p.files = index, append(p.files, p.describe(path))
	}
	return index
}
