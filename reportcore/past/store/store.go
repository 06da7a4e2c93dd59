package store

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tliron/commonlog"

	"pytest-report-lsp/reportcore/system/disk"
)

// readWait is the longest that a read waits for a write.
const readWait = 2 * time.Second

// Store is one project's file. It is safe for concurrent use. It holds the file open
// only while it reads or writes, so the file can be repaired or deleted at any time.
type Store struct {
	dir, project, path string
	first              string // the project's path in the file
	author             uint64 // tells our writes from those of other processes
	maxRecords         int    // of one report
	maxBytes           int64
	overtaken          chan struct{}
	hurry              chan struct{} // someone waits for the writer
	// Delay holds back a write that nobody waits for, so that it joins the next ones, and competes with nothing urgent.
	Delay time.Duration

	mu        sync.Mutex
	queue     []job         // a job stays here until it has been tried
	idle      chan struct{} // closed when the queue is empty; nil while no writer runs
	failure   error         // the last one that Flush has not returned
	lostWrite bool
	problems  []string
	unreadOld []string // version 1 files that must stay
	// What the caller has read:
	perReport int
	seen      revision
	stamp     disk.Stamp // of the file when it last had nothing new
	stale     bool       // the file is known to hold something else
}

// job is a queued piece of work.
type job struct {
	change   *Change
	keep     map[string][]byte
	drop     *string
	wipe     bool // what keep deletes must leave no trace
	eraseAll bool
	damaged  *disk.Stamp // the file to repair
	retire   string      // a version 1 file to remove
}

// Open returns the store of a project's folder. The first write makes its file, below dir.
func Open(dir, project string) *Store {
	s := &Store{
		dir: dir, project: project, path: filepath.Join(dir, "projects", disk.FileName(project)+".db"),
		author: rand.Uint64(), maxRecords: 10_000, maxBytes: 1 << 30, stale: true,
		overtaken: make(chan struct{}, 1), hurry: make(chan struct{}, 1),
	}
	s.findDatabase()
	return s
}

// Write queues a change, and returns at once.
func (s *Store) Write(change Change) { s.enqueue(job{change: new(s.asStored(change))}) }

// Keep queues a small blob to be stored under a name. The caller must not change data afterwards.
func (s *Store) Keep(name string, data []byte) { s.KeepAll(map[string][]byte{name: data}) }

// KeepAll is Keep for several blobs, in one transaction. A nil one is deleted.
func (s *Store) KeepAll(blobs map[string][]byte) {
	if len(blobs) > 0 {
		s.enqueue(job{keep: blobs})
	}
}

// Wipe deletes kept blobs, and leaves no trace of them on the disk.
func (s *Store) Wipe(names []string) {
	blobs := map[string][]byte{}
	for _, name := range names {
		blobs[name] = nil
	}
	if len(blobs) > 0 {
		s.enqueue(job{keep: blobs, wipe: true})
	}
}

// EraseAll wipes every record and kept blob. What was forgotten, which is only digests, stays so.
func (s *Store) EraseAll() { s.enqueue(job{eraseAll: true, drop: new("")}) }

// KeptNames lists the kept blobs whose names start with prefix.
func (s *Store) KeptNames(prefix string) []string {
	jobs, names := s.queued(), map[string]bool{}
	s.view(func(t *transaction) error {
		var name string
		const query = "SELECT name FROM blobs WHERE " + namePrefix
		return t.each(query, []any{keptPrefix + prefix}, []any{&name}, func() error {
			names[strings.TrimPrefix(name, keptPrefix)] = true
			return nil
		})
	})
	for _, j := range jobs {
		for name, data := range j.keep {
			names[name] = data != nil && strings.HasPrefix(name, prefix)
		}
		maps.DeleteFunc(names, func(name string, held bool) bool {
			return !held || j.drop != nil && strings.HasPrefix(name, *j.drop)
		})
	}
	return slices.Collect(maps.Keys(names))
}

// Drop wipes the kept blobs whose names start with prefix.
func (s *Store) Drop(prefix string) { s.enqueue(job{drop: &prefix}) }

// Kept returns what was last given to Keep, or nil.
func (s *Store) Kept(name string) (data []byte) {
	for _, j := range slices.Backward(s.queued()) {
		if data, found := j.keep[name]; found {
			return data
		} else if j.drop != nil && strings.HasPrefix(name, *j.drop) {
			return nil
		}
	}
	s.view(func(t *transaction) (err error) {
		data, err = t.blob(keptPrefix + name)
		return err
	})
	return data
}

// Overtaken signals that a write found something in the file that Read has not returned.
func (s *Store) Overtaken() <-chan struct{} { return s.overtaken }

// Flush waits for queued writes, and returns the last error since it was last called.
func (s *Store) Flush(patience time.Duration) (err error) {
	if !s.wait(patience) {
		return errors.New("still waiting to write " + s.path)
	}
	s.locked(func() { err, s.failure = s.failure, nil })
	return err
}

// Problems has a line for each damaged file, and for a file of a later version.
func (s *Store) Problems() (lines []string) {
	s.locked(func() { lines = slices.Clone(s.problems) })
	for n := 1; disk.IsFile(s.damagedPath(n)); n++ {
		lines = append(lines, "The history was damaged, and what could be read was saved. "+
			"The damaged file is kept until you delete it: "+s.damagedPath(n))
	}
	return lines
}

func (s *Store) note(path string, problem error) {
	line := fmt.Sprintf("%s: %v", path, problem)
	s.locked(func() {
		if !slices.Contains(s.problems, line) {
			s.problems = append(s.problems, line)
		}
	})
}

func (s *Store) locked(work func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	work()
}

func (s *Store) queued() (jobs []job) {
	s.locked(func() { jobs = slices.Clone(s.queue) })
	return jobs
}

func (s *Store) enqueue(j job) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, j)
	if s.idle == nil {
		s.idle = make(chan struct{})
		go s.drain()
	}
}

// wait reports whether the queue emptied in time.
func (s *Store) wait(patience time.Duration) bool {
	var idle chan struct{}
	s.locked(func() { idle = s.idle })
	if idle == nil {
		return true
	}
	select {
	case s.hurry <- struct{}{}:
	default:
	}
	select {
	case <-idle:
		return true
	case <-time.After(patience):
		return false
	}
}

func (s *Store) drain() {
	select {
	case <-s.hurry:
	case <-time.After(s.Delay):
	}
	for more := true; more; {
		jobs := s.queued()
		err := s.commit(jobs)
		if err != nil {
			err = fmt.Errorf("%s: %w", s.path, err)
			commonlog.GetLogger("store").Warningf("%s", err)
			s.locked(func() { s.failure, s.lostWrite = err, true })
		}
		s.retire(jobs)
		s.locked(func() {
			s.queue = slices.Delete(s.queue, 0, len(jobs))
			if more = len(s.queue) > 0; !more {
				close(s.idle)
				s.idle = nil
			}
		})
	}
}

// NotesFolder is beside the database, and is moved and swept with it. It is for package witness.
func (s *Store) NotesFolder() string { return s.path + ".runs" }
