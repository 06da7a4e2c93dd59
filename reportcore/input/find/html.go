package find

import (
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/system/disk"
)

// The plugin's page has this title, whatever --title says, after an inlined icon.
const (
	pageTitle    = "<title>Pytest HTML Reporter</title>"
	pageHeadSize = 16 << 10
)

// HTML is the plugin's page for this report, or "". A clone cannot have one opened outside the workspace.
func (c Candidate) HTML() string {
	if c.Unasked {
		return ""
	}
	return HTML(c.Path)
}

// HTML returns the plugin's HTML report beside an output.json, or "".
func HTML(reportPath string) string {
	if name := filepath.Base(reportPath); name != jsonReport && format.TakesName(name) {
		return ""
	}
	folder := filepath.Dir(reportPath)
	if usual := filepath.Join(folder, htmlReport); isPage(usual) {
		return usual
	}
	pages := htmlFiles(folder)
	if len(pages) == 1 {
		return pages[0]
	}
	// The page is written last, so an older one is another run's.
	written := modified(reportPath)
	for _, page := range slices.Backward(oldestFirst(pages)) {
		if modified(page).Before(written) {
			break
		}
		if start, _ := disk.Head(page, pageHeadSize); mentions(start, pageTitle) {
			return page
		}
	}
	return ""
}

// isPage allows a link only to another page in its folder: the desktop would run a link to a script.
func isPage(path string) bool {
	if !disk.IsFile(path) {
		return false
	}
	target := disk.Real(path)
	return hasExtension(target, ".html") && filepath.Dir(target) == disk.Real(filepath.Dir(path))
}

func htmlFiles(folder string) (pages []string) {
	entries, _ := disk.ReadDir(folder)
	for _, entry := range entries {
		if path := filepath.Join(folder, entry.Name()); hasExtension(path, ".html") && isPage(path) {
			pages = append(pages, path)
		}
	}
	return pages
}
