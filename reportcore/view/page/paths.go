package page

import (
	"os"
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/view"
)

// paths keeps the machine's folders out of everything but the targets of links, as pages get sent on.
type paths struct {
	shortener *strings.Replacer
	files     []file
	indexes   map[string]int
}

func newPaths(v *view.View) *paths {
	var pairs []string
	shorten := func(folder, to string) {
		if folder != filepath.Dir(folder) {
			pairs = append(pairs, folder+string(filepath.Separator), to, filepath.ToSlash(folder)+"/", to)
		}
	}
	for _, folder := range v.Folders {
		shorten(folder.Path, "")
	}
	for _, root := range v.Roots {
		shorten(root.Path, view.Name(root.Label)+"/")
	}
	if home, err := os.UserHomeDir(); err == nil {
		shorten(home, "~/")
	}
	return &paths{shortener: strings.NewReplacer(pairs...), files: []file{{}}, indexes: map[string]int{"": 0}}
}

// shortPath spells an absolute path from its workspace folder, its root or the home folder.
func (p *paths) shortPath(path string) string {
	if !filepath.IsAbs(path) {
		return view.Name(path)
	}
	return view.Name(filepath.ToSlash(p.shortener.Replace(path)))
}

func (p *paths) describe(path string) file {
	return file{Label: p.shortPath(path), Path: path, URL: disk.URI(path)}
}

func (p *paths) link(path string) int {
	index, known := p.indexes[path]
	if !known {
		index = len(p.files)
		p.indexes[path], p.files = index, append(p.files, p.describe(path))
	}
	return index
}
