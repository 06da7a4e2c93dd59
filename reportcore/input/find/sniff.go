package find

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/fault"
)

// Sniff returns why a file is no report, or nil if it may be one.
func Sniff(path string) error {
	start, err := disk.Head(path, format.HeadSize)
	if err != nil || len(start) == 0 { // An empty file may be in the middle of a rewrite.
		return err
	}
	return fault.Try(func() error { return format.Recognise(start) })
}

// IsTemporary reports whether a file of this name is one that a writer or an editor will rename or delete.
func IsTemporary(name string) bool {
	extension := filepath.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	// Python's tempfile, which the plugin uses for --report-junit, adds eight random characters.
	random := len(stem) == len("tmp")+8 && strings.HasPrefix(stem, "tmp") &&
		strings.Trim(stem, "abcdefghijklmnopqrstuvwxyz0123456789_") == ""
	return random && !soundsLikeReport(stem) || strings.HasSuffix(stem, ".tmp") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{".tmp", ".temp", ".part", ".partial", ".swp", ".swo", ".swn", ".swx"}, extension) ||
		slices.ContainsFunc([]string{"#", ".#", ".tmp", ".~", "~$"}, func(prefix string) bool {
			return strings.HasPrefix(name, prefix)
		})
}

func soundsLikeReport(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"test", "unit", "result", "report"}, func(word string) bool {
		return strings.Contains(name, word)
	})
}
