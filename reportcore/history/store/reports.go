package store

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/history"
)

const (
	expiry     = 90 * 24 * time.Hour
	maxReports = 5000
)

type reportFile struct {
	Version int              `json:"version"`
	Report  string           `json:"report"`
	History history.Document `json:"history"`
}

// A Ledger is the stored history of one report.
type Ledger struct {
	store *Store
	path  string

	mu sync.Mutex
	// held is the state of the file whose every build is in the caller's history.
	held disk.Stamp
}

// Ledger returns the ledger of a report, or of a series of dated report files.
func (s *Store) Ledger(series string) *Ledger {
	return &Ledger{store: s, path: filepath.Join(s.dir, "reports", FileName(series)+".json")}
}

// Pull merges into h whatever the file holds that h may not.
func (l *Ledger) Pull(h *history.History) {
	now, err := disk.Stat(l.path)
	if err != nil || l.stamp().Same(now) {
		return
	}
	stored, stamp, _ := l.read()
	if stored != nil {
		h.Merge(stored)
	}
	if time.Since(stamp.Modified) > 24*time.Hour {
		// The file's time says when its report was last seen.
		_ = os.Chtimes(l.path, time.Time{}, time.Now())
	}
	l.hold(stamp)
}

// Push saves h in the background, together with what other processes have saved.
func (l *Ledger) Push(h *history.History, report string, window int) {
	ours, basis := h.Clone(), l.stamp()
	l.store.later(l.path, func() error {
		now, err := disk.Stat(l.path)
		complete := err == nil && basis.Same(now)
		if !complete {
			stored, _, err := l.read()
			if err != nil {
				return err
			}
			if complete = stored == nil; !complete {
				both := history.New()
				both.Merge(ours)
				both.Merge(stored)
				both.Prune(window)
				ours = both
			}
		}
		if err := write(l.path, reportFile{Version: Version, Report: report, History: ours.Document()}); err != nil {
			return err
		}
		if written, err := disk.Stat(l.path); err == nil && complete {
			l.hold(written)
		}
		return nil
	})
}

func (l *Ledger) read() (*history.History, disk.Stamp, error) {
	var file reportFile
	stamp, found, err := read(l.path, &file)
	if !found {
		return nil, stamp, err
	}
	stored, _ := file.History.History() // A damaged one is nil, and is replaced.
	return stored, stamp, nil
}

func (l *Ledger) stamp() disk.Stamp {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.held
}

func (l *Ledger) hold(stamp disk.Stamp) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held = stamp
}

// Sweep removes, in the background, the history of reports that have been gone
// for 90 days, the oldest beyond the bound, and writes that were cut short.
func (s *Store) Sweep() {
	dir := filepath.Join(s.dir, "reports")
	if _, err := os.Stat(dir); err != nil {
		return
	}
	s.later(dir, func() error {
		entries, _ := os.ReadDir(dir)
		var files []fs.FileInfo
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil {
				files = append(files, info)
			}
		}
		slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
		for i, info := range files {
			path := filepath.Join(dir, info.Name())
			// Writers hold the lock, so a partial file met under it has no owner.
			if i >= maxReports || strings.HasSuffix(path, disk.TempSuffix) || time.Since(info.ModTime()) > expiry && reportIsGone(path) {
				_ = os.Remove(path)
			}
		}
		return nil
	})
}

func reportIsGone(path string) bool {
	var file struct {
		Report string `json:"report"`
	}
	if _, _, err := read(path, &file); err != nil {
		return false
	}
	if _, err := os.Stat(file.Report); errors.Is(err, fs.ErrNotExist) {
		return true
	}
	_ = os.Chtimes(path, time.Time{}, time.Now())
	return false
}
