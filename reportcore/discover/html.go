package discover

import (
	"os"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/disk"
)

// The plugin's page has this title, whatever --title says, after an inlined icon.
const (
	pageTitle    = "<title>Pytest HTML Reporter</title>"
	pageHeadSize = 16 << 10
)

// HTML returns the plugin's HTML report beside an output.json, or "".
func HTML(reportPath string) string {
	if hasExtension(reportPath, ".xml") {
		return ""
	}
	folder := filepath.Dir(reportPath)
	if usual := filepath.Join(folder, htmlReport); disk.IsFile(usual) {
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

func htmlFiles(folder string) (pages []string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if !hasExtension(entry.Name(), ".html") {
			continue
		}
		if path := filepath.Join(folder, entry.Name()); disk.IsFile(path) {
			pages = append(pages, path)
		}
	}
	return pages
}
