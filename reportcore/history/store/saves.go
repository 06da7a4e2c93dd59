package store

import (
	"path/filepath"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/history"
)

// maxSaves are kept for each folder. A build is marked as following an edit as
// soon as it is recorded, so only recent saves are ever needed.
const maxSaves = 200

// Saves are the times at which source files were saved, in order, by workspace folder.
type Saves map[string][]history.Instant

type savesFile struct {
	Version int   `json:"version"`
	Saves   Saves `json:"saves"`
}

func (s *Store) savesPath() string { return filepath.Join(s.dir, "saves.json") }

// NoteSave records that a source file in folder was saved.
func (s *Store) NoteSave(folder string, at time.Time) {
	s.mu.Lock()
	s.saves[folder] = latest(s.saves[folder], history.At(at))
	s.mu.Unlock()
	s.later(s.savesPath(), func() error {
		saves, err := s.readSaves()
		if err != nil {
			return err
		}
		return write(s.savesPath(), savesFile{Version: Version, Saves: saves})
	})
}

// Saves returns the saves that any server has seen.
func (s *Store) Saves() Saves {
	saves, _ := s.readSaves()
	return saves
}

func (s *Store) readSaves() (Saves, error) {
	var file savesFile
	_, _, err := Read(s.savesPath(), &file)
	saves := Saves{}
	for folder, times := range file.Saves {
		if times = latest(times); len(times) > 0 && time.Since(times[len(times)-1].Time()) < expiry {
			saves[folder] = times
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for folder, times := range s.saves {
		saves[folder] = latest(saves[folder], times...)
	}
	return saves, err
}

func latest(times []history.Instant, more ...history.Instant) []history.Instant {
	all := slices.Concat(times, more)
	slices.Sort(all)
	all = slices.Compact(all)
	return all[max(0, len(all)-maxSaves):]
}
