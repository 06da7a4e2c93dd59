package store

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"pytest-report-lsp/reportcore/disk"
	"pytest-report-lsp/reportcore/history"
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
	held  disk.Stamp
	pulls int // a copy of the history lacks what later ones brought
}

// Ledger returns the ledger of a report, or of a series of dated report files.
func (s *Store) Ledger(series string) *Ledger {
	return &Ledger{store: s, path: filepath.Join(s.dir, "reports", disk.FileName(series)+".json")}
}

// Pull merges into h whatever the file holds that h may not.
func (l *Ledger) Pull(h *history.History) {
	now, err := disk.Stat(l.path)
	if held, _ := l.state(); err != nil || held.Same(now) {
		return
	}
	stored, stamp, err := l.read()
	if err != nil {
		return // It is not held, so Push will not replace it.
	}
	if stored != nil {
		h.Merge(stored)
	}
	if time.Since(stamp.Modified) > 24*time.Hour {
		// The file's time says when its report was last seen.
		_ = os.Chtimes(l.path, time.Time{}, time.Now())
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held = stamp
	l.pulls++
}

// Push saves h in the background, together with what other processes have saved.
func (l *Ledger) Push(h *history.History, report string, window int) {
	ours := h.Clone()
	_, pulled := l.state()
	l.store.later(l, func() error {
		now, err := disk.Stat(l.path)
		held, pulls := l.state()
		complete := err == nil && held.Same(now) && pulls == pulled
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
	stamp, found, err := Read(l.path, &file)
	if !found {
		return nil, stamp, err
	}
	stored, _ := file.History.History() // A damaged one is nil, and is replaced.
	return stored, stamp, nil
}

func (l *Ledger) state() (held disk.Stamp, pulls int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.held, l.pulls
}

func (l *Ledger) hold(stamp disk.Stamp) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.held = stamp
}
