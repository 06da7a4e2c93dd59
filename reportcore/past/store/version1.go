package store

import (
	"cmp"
	"encoding/binary"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// OldReport is the history that version 1 of the store kept of one report.
type OldReport struct {
	Runs []OldRun // oldest first
	// Since is the time before which runs were forgotten.
	Since result.Instant
	Marks []OldMark
}

// OldRun is a run that version 1 kept. Its Run has no Format or Naming.
type OldRun struct {
	Run *result.Run
	// Written is the run's start again: version 1 kept one time, which for an undated report is that of its file.
	Written result.Instant
	Size    int64 // of its file; zero once some of its outcomes had been dropped
	Cases   int   // in its file, which can be more than Run still has
	Edited  bool  // a source file was saved since the run before
	// Classes are those that were surely known of tests that share a name, by index in Run.Cases.
	Classes        map[int]string
	Total, Failing int
}

// OldMark is what was forgotten of one test. It is told from others of its name by Class, or else by Ordinal.
type OldMark struct {
	Suite, Name, Class string
	Ordinal            int
	Forgotten
}

type oldHistory struct {
	Since result.Instant `json:"since"`
	Marks map[string]struct {
		History result.Instant `json:"history"`
		Failure result.Instant `json:"failure"`
	} `json:"marks"`
	Suites []struct {
		Suite string   `json:"suite"`
		Names []string `json:"names"`
	} `json:"suites"`
	Builds []oldBuild `json:"builds"`
}

type oldBuild struct {
	Start    result.Instant `json:"start"`
	Size     int64          `json:"size"`
	Edited   bool           `json:"edited"`
	Total    int            `json:"total"`
	Failing  int            `json:"failing"`
	Results  []byte         `json:"results"`
	Failures Failures       `json:"failures"`
	Claims   map[int]struct {
		Class string `json:"class"`
		Sure  bool   `json:"sure"`
	} `json:"claims"`
}

func (s *Store) oldPath(folder, subject string) string {
	return filepath.Join(s.dir, folder, disk.FileName(subject)+".json")
}

// ReadOld returns the version 1 history of a report or a series, given its real path.
func (s *Store) ReadOld(report string) (*OldReport, bool) {
	var file struct {
		History oldHistory `json:"history"`
	}
	path := s.oldPath("reports", report)
	if s.readOld(path, &file) == nil {
		return nil, false
	}
	var tests []result.Case
	for _, stretch := range file.History.Suites {
		for _, name := range stretch.Names {
			tests = append(tests, result.Case{Suite: stretch.Suite, Name: name})
		}
	}
	old := &OldReport{Since: file.History.Since}
	for _, build := range file.History.Builds {
		if run, whole := build.run(tests); whole {
			old.Runs = append(old.Runs, run)
		} else {
			s.leaveOld(path, errDamaged)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(file.History.Marks)) {
		if mark, ok := oldMark(key, tests); ok {
			mark.Forgotten = Forgotten(file.History.Marks[key])
			old.Marks = append(old.Marks, mark)
		}
	}
	return old, true
}

// OldExploration returns the version 1 file of a root's last exploration, or nil.
func (s *Store) OldExploration(root string) []byte {
	return s.readOld(s.oldPath("roots", root), &struct{}{})
}

// HasOld reports whether ReadOld may find anything.
func (s *Store) HasOld() bool { return disk.IsFolder(filepath.Join(s.dir, "reports")) }

// RetireOld removes a report's version 1 file, once every earlier write has been committed.
func (s *Store) RetireOld(report string) { s.enqueue(job{retire: s.oldPath("reports", report)}) }

// RetireOldExploration is RetireOld for a root.
func (s *Store) RetireOldExploration(root string) { s.enqueue(job{retire: s.oldPath("roots", root)}) }

func (s *Store) retire(jobs []job) {
	for _, j := range jobs {
		var stays bool
		s.locked(func() { stays = j.retire == "" || s.lostWrite || slices.Contains(s.unreadOld, j.retire) })
		if !stays {
			_ = os.Remove(j.retire)
		}
	}
}

// leaveOld reports a file that could not be read whole, and keeps it from being retired.
func (s *Store) leaveOld(path string, problem error) {
	s.note(path, problem)
	s.locked(func() {
		if !slices.Contains(s.unreadOld, path) {
			s.unreadOld = append(s.unreadOld, path)
		}
	})
}

// readOld decodes a file, and returns its bytes. They are nil if it is missing or cannot be used.
func (s *Store) readOld(path string, into any) []byte {
	data, _, err := disk.Read(path, disk.MaxReport)
	if disk.IsMissing(err) {
		return nil
	}
	var head struct {
		Version int `json:"version"`
	}
	if err = cmp.Or(err, decodeJSON(data, &head), decodeJSON(data, into)); head.Version > 1 {
		err = errLater
	}
	if err != nil {
		s.leaveOld(path, err)
		return nil
	}
	return data
}

// run unpacks one signed varint for each result: 16 times the number of tests to skip, plus the outcome.
func (b *oldBuild) run(tests []result.Case) (old OldRun, whole bool) {
	run := &result.Run{Start: b.Start.Time(), Cases: make([]result.Case, 0, len(b.Results))}
	old = OldRun{Run: run, Written: b.Start, Size: b.Size, Cases: b.Total, Edited: b.Edited, Classes: map[int]string{},
		Total: b.Total, Failing: b.Failing}
	for packed, id := b.Results, int64(0); len(packed) > 0; id++ {
		value, size := binary.Varint(packed)
		id += value >> 4
		outcome := result.Outcome(value & 15)
		if size <= 0 || id < 0 || id >= int64(len(tests)) || outcome.Status() > result.XFailed {
			return old, false
		}
		c, failure := tests[id], b.Failures[int(id)]
		c.Status, c.Message, c.Duration = outcome.Status(), failure.Message, failure.Duration
		c.Retries, c.Extra = failure.Retries, failure.Extra
		if outcome&result.Retried != 0 {
			c.Retries = max(c.Retries, 1)
		}
		if claim := b.Claims[int(id)]; claim.Sure {
			old.Classes[len(run.Cases)] = claim.Class
		}
		run.Cases, packed = append(run.Cases, c), packed[size:]
	}
	return old, true
}

// oldMark splits a key, suite::ordinal::name or suite::class::name. Each part may hold "::"
// itself, so the known tests decide. Without one, only a parameter id is taken to hold it.
func oldMark(key string, tests []result.Case) (mark OldMark, ok bool) {
	suite, _, _ := strings.Cut(key, "::")
	rest := key[len(suite):]
	name := rest[min(strings.LastIndex(result.Function(rest), "::")+2, len(rest)):]
	fits := func(c result.Case) bool {
		return len(key) >= len(c.Suite)+len(c.Name)+4 && strings.HasPrefix(key, c.Suite+"::") &&
			strings.HasSuffix(key, "::"+c.Name)
	}
	test := result.Case{Suite: suite, Name: name}
	if at := slices.IndexFunc(tests, fits); at >= 0 {
		test = tests[at]
	} else if !fits(test) {
		return mark, false
	}
	mark = OldMark{Suite: test.Suite, Name: test.Name, Class: key[len(test.Suite)+2 : len(key)-len(test.Name)-2]}
	if ordinal, err := strconv.Atoi(mark.Class); err == nil {
		mark.Class, mark.Ordinal = "", ordinal
	}
	return mark, true
}
