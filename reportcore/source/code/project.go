package code

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/system/disk"
)

// checkoutMarks are the entries that make a folder a checkout.
var checkoutMarks = []string{".git", ".hg", ".jj", ".svn"}

// ProjectOf returns the checkout that holds the folder, else the folder itself.
// A checkout at the home folder or above it does not count.
func ProjectOf(folder string) string {
	for at := filepath.Clean(folder); at != filepath.Dir(at); at = filepath.Dir(at) {
		holds := func(name string) bool { return disk.Exists(filepath.Join(at, name)) }
		if slices.ContainsFunc(checkoutMarks, holds) && !holdsHome(at) {
			return at
		}
	}
	return filepath.Clean(folder)
}

// IsOtherProject reports whether a checkout inside the project is a linked worktree, or is ignored.
func IsOtherProject(project, folder string) bool {
	inside, err := filepath.Rel(project, folder)
	if err != nil || inside == "." || !filepath.IsLocal(inside) {
		return false
	}
	global := globalRules()
	rules, prefix := checkoutRules(global, project, ""), ""
	for name := range strings.SplitSeq(filepath.ToSlash(inside), "/") {
		rules = rules.with(filepath.Join(project, prefix, ".gitignore"), prefix)
		if rules.ignores(prefix+name, true) {
			return true
		}
		prefix += name + "/"
		if at := filepath.Join(project, prefix); disk.Exists(filepath.Join(at, ".git")) {
			if _, linked := gitFolder(at); linked {
				return true
			}
			rules = checkoutRules(global, at, prefix)
		}
	}
	return false
}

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

// holdsHome reports whether a folder is the home folder, or above it.
func holdsHome(folder string) bool {
	home, err := os.UserHomeDir()
	return folder == filepath.Dir(folder) || err == nil && disk.Within(disk.Real(folder), disk.Real(home))
}
