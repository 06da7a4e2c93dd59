package store

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/disk"
)

const (
	expiry   = 90 * 24 * time.Hour
	maxFiles = 5000 // of reports, and of roots
	// abandoned is the age from which a partial file has no writer.
	abandoned = time.Hour
)

// Sweep removes, in the background, what is kept of reports and roots that have
// been gone for 90 days, the oldest beyond the bound, and writes that were cut short.
func (s *Store) Sweep() {
	if _, err := os.Stat(s.dir); err != nil {
		return
	}
	s.later(s, func() error {
		for _, folder := range []string{".", "reports", "roots"} {
			sweep(filepath.Join(s.dir, folder))
		}
		return nil
	})
}

func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && !info.IsDir() {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, info := range files {
		path, age := filepath.Join(dir, info.Name()), time.Since(info.ModTime())
		if i >= maxFiles || strings.HasSuffix(path, disk.TempSuffix) && age > abandoned ||
			strings.HasSuffix(path, ".json") && age > expiry && subjectIsGone(path) {
			_ = os.Remove(path)
		}
	}
}

// subjectIsGone reports whether a file's report or root no longer exists. One
// that does exist has been seen now.
func subjectIsGone(path string) bool {
	var file struct {
		Report string `json:"report"`
		Root   string `json:"path"`
	}
	if _, _, err := Read(path, &file); err != nil {
		return false
	}
	if _, err := os.Stat(cmp.Or(file.Report, file.Root)); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return false
}
