package view

import (
	"fmt"
	"net/url"
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/source/locate"
)

// document keeps its links' targets for the end, out of the way of those who read it as text.
type document struct {
	strings.Builder
	folder  string // empty for no links
	targets []string
}

// link is relative, as VS Code's preview refuses file: links.
func (d *document) link(text string, site locate.Site) string {
	path, err := filepath.Rel(d.folder, site.File.Path)
	if d.folder == "" || err != nil {
		return text
	}
	target := url.URL{Path: filepath.ToSlash(path), Fragment: fmt.Sprint("L", site.Line+1)}
	d.targets = append(d.targets, strings.ReplaceAll(target.String(), "&", "%26"))
	return fmt.Sprintf("[%s][%d]", text, len(d.targets))
}

func (d *document) withTargets() string {
	for i, target := range d.targets {
		if i == 0 {
			d.WriteString("\n")
		}
		fmt.Fprintf(d, "[%d]: <%s>\n", i+1, target)
	}
	return d.String()
}
