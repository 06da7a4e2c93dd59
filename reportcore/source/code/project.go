package code

import (
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/system/disk"
)

// gitFolder returns where git keeps a checkout's settings, and whether the checkout is a linked worktree.
func gitFolder(checkout string) (folder string, linked bool) {
	folder = filepath.Join(checkout, ".git")
	pointer, _ := disk.Head(folder, 4096)
	target, found := strings.CutPrefix(strings.TrimSpace(string(pointer)), "gitdir: ")
	if !found {
		return folder, false
	}
	if folder = filepath.Clean(target); !filepath.IsAbs(folder) {
		folder = filepath.Join(checkout, folder)
	}
	if above := filepath.Dir(folder); filepath.Base(above) == "worktrees" {
		return filepath.Dir(above), true
	}
	return folder, false
}
