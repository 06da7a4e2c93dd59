// Package ran knows which functions and lines each test ran, and so which tests a change can reach.
// The pytest plugin writes that beside its log, in one file for each process of a run.
package ran

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/system/disk"
)

// maxKept bounds the bytes of a project's records in the store. The oldest go first, and their tests become outdated.
const maxKept = 48 << 20

// Records are those of one project. Each is read when it is first asked for.
// Any goroutine may use them, and a nil Records has none.
type Records struct {
	root  func() string
	place witness.Place

	mu      sync.Mutex
	folders map[string]bool    // that the plugin writes to
	read    map[string]*Record // by the run's id
}

// Open touches nothing.
func Open(root string, place witness.Place) *Records {
	resolved := sync.OnceValue(func() string { return disk.Real(root) })
	return &Records{root: resolved, place: place, folders: map[string]bool{}, read: map[string]*Record{}}
}

func (r *Records) keptFolder() string { return filepath.Join(r.place.NotesFolder(), "ran") }

// LookBeside says where a log of the plugin's is.
func (r *Records) LookBeside(log string) {
	if r != nil {
		r.mu.Lock()
		defer r.mu.Unlock()
		r.folders[filepath.Join(filepath.Dir(log), "ran")] = true
	}
}

// files gives the path of each record by its name, which is ID.PROCESS.ran. The store's copy comes first.
func (r *Records) files() map[string]string {
	paths := map[string]string{}
	for _, folder := range append(slices.Sorted(maps.Keys(r.folders)), r.keptFolder()) {
		entries, _ := disk.ReadDir(folder)
		for _, entry := range entries {
			if filepath.Ext(entry.Name()) == ".ran" {
				paths[entry.Name()] = filepath.Join(folder, entry.Name())
			}
		}
	}
	return paths
}

func runOf(name string) string {
	id, _, _ := strings.Cut(name, ".")
	return id
}

// Of is the record of a witnessed run, or nil. A run has none until it ends.
// Each call lists folders, so ask once for a run, and not once for a test.
func (r *Records) Of(run *witness.Note) *Record {
	if r == nil || run == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	files := r.files()
	present := map[string][]string{}
	for name, path := range files {
		present[runOf(name)] = append(present[runOf(name)], path)
	}
	maps.DeleteFunc(r.read, func(id string, record *Record) bool { return record.files != len(present[id]) })
	if paths := present[run.ID]; r.read[run.ID] == nil && len(paths) > 0 {
		r.read[run.ID] = readRecord(paths, r.Within)
	}
	return r.read[run.ID]
}

// Within spells a real, absolute path as records and the code do. It is empty for a file that is not the project's.
func (r *Records) Within(path string) string {
	if !disk.Within(r.root(), path) {
		path = r.place.CurrentSpelling(path)
	}
	if within, err := filepath.Rel(r.root(), path); err == nil && filepath.IsLocal(within) {
		return filepath.ToSlash(within)
	}
	return ""
}

// Keep copies the records of some runs to the store, as the plugin keeps only its last few. It drops all others.
func (r *Records) Keep(runs map[string]bool) {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	files, room := r.files(), int64(maxKept)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(files))) {
		kept := filepath.Join(r.keptFolder(), name)
		stamp, err := disk.Stat(files[name])
		if err != nil || !runs[runOf(name)] || stamp.Size > room {
			_ = os.Remove(kept)
			continue
		}
		if room -= stamp.Size; files[name] != kept {
			if data, _, err := disk.Read(files[name], maxKept); err == nil {
				_ = disk.Replace(kept, data)
			}
		}
	}
}

// Erase removes the store's records.
func (r *Records) Erase() { r.Keep(nil) }
