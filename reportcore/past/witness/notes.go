package witness

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// maxNotes is more runs than a history holds in its window.
const maxNotes = 3000

// recentWrapped is how many wrapped runs are looked at for one that still counts.
const recentWrapped = 50

// Place is where a project's notes are kept, and how its paths are spelt there.
type Place interface {
	NotesFolder() string
	FirstSpelling(path string) string
	CurrentSpelling(path string) string
}

// Notes are those of one project, each a small file. Other processes add to them, and a server watches their folder.
// A nil Notes has none. It is not safe for concurrent use.
type Notes struct {
	// Revision rises when a note has come, changed or gone.
	Revision int

	place   Place
	listed  disk.Stamp // of the file that every write touches
	ids     []string   // sorted
	wrapped []string
	read    map[string]*Note
	lists   map[Packages]map[string]string

	findings map[string]*Finding // by the name of its file
}

// Open touches nothing.
func Open(place Place) *Notes {
	return &Notes{place: place, read: map[string]*Note{}, lists: map[Packages]map[string]string{}}
}

// Folder is where the notes are. It may not exist yet.
func (n *Notes) Folder() string { return n.place.NotesFolder() }

func (n *Notes) path(name string) string { return filepath.Join(n.Folder(), name+".json") }

// latest is rewritten with each note, so that one look shows whether there is news.
const latest = "latest"

// Refresh takes in what other processes have noted.
func (n *Notes) Refresh() {
	if n == nil {
		return
	}
	now, err := disk.Stat(n.path(latest))
	if n.listed.Vouches(now) || err != nil && len(n.ids)+len(n.findings) == 0 {
		return
	}
	before := n.ids
	n.listed, n.ids, n.wrapped = now, nil, nil
	entries, _ := disk.ReadDir(n.Folder())
	for _, entry := range entries {
		if id := strings.TrimSuffix(entry.Name(), ".json"); validID().MatchString(id) {
			if n.ids = append(n.ids, id); strings.HasSuffix(id, wrappedSuffix) {
				n.wrapped = append(n.wrapped, id)
			}
		}
	}
	changed := n.readFindings(entries) || !slices.Equal(before, n.ids)
	for id, note := range n.read {
		// A note is written again once its code has been read, and a wrapped run's when that ends.
		if _, kept := slices.BinarySearch(n.ids, id); !kept || note == nil {
			delete(n.read, id)
		} else if !note.Code.Read || note.Wrapped != nil && note.Wrapped.End == 0 {
			delete(n.read, id)
			changed = changed || !reflect.DeepEqual(note, n.Of(id))
		}
	}
	if changed {
		n.Revision++
	}
}

// Of is the note with an id, or nil.
func (n *Notes) Of(id string) *Note {
	if n == nil {
		return nil
	}
	note, known := n.read[id]
	if _, exists := slices.BinarySearch(n.ids, id); known || !exists {
		return note
	}
	if n.load(id, &note) && note != nil {
		note = note.respelt(n.place.CurrentSpelling)
	} else {
		note = nil
	}
	n.read[id] = note
	return note
}

func (n *Notes) load(name string, into any) (ok bool) {
	data, _, err := disk.Read(n.path(name), disk.MaxSource)
	return err == nil && json.Unmarshal(data, into, jsontext.AllowInvalidUTF8(true)) == nil
}

func (n *Notes) save(name string, document any) error {
	data, err := json.Marshal(document, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return err
	}
	return disk.Replace(n.path(name), data)
}

// Writer is the wrapped run that wrote a report at some time, or nil.
func (n *Notes) Writer(report string, written result.Instant) *Note {
	if n == nil {
		return nil
	}
	const overlapping = 4 // runs
	after, _ := slices.BinarySearch(n.wrapped, fmt.Sprint(written))
	for _, id := range slices.Backward(n.wrapped[max(0, after-overlapping):after]) {
		if note := n.Of(id); note != nil && note.Wrapped != nil && written <= note.Wrapped.End &&
			slices.Contains(note.Wrapped.Reports, report) {
			return note
		}
	}
	return nil
}

// LastWrapped lists the last wrapped run of each series, newest first.
func (n *Notes) LastWrapped() (notes []*Note) {
	if n == nil {
		return nil
	}
	for _, id := range slices.Backward(n.wrapped[max(0, len(n.wrapped)-recentWrapped):]) {
		if note := n.Of(id); note != nil && note.Wrapped != nil && !slices.ContainsFunc(notes, note.sharesSeries) {
			notes = append(notes, note)
		}
	}
	return notes
}

// Keep stores a note, in place of any with its id. The oldest notes make room.
func (n *Notes) Keep(note *Note) error {
	if !validID().MatchString(note.ID) {
		return fmt.Errorf("%.40q is not the id of a run", note.ID)
	}
	err := n.save(note.ID, note.respelt(n.place.FirstSpelling))
	n.Refresh()
	for _, id := range n.ids[:max(0, len(n.ids)-maxNotes)] {
		_ = os.Remove(n.path(id))
	}
	return errors.Join(err, n.save(latest, note.ID))
}

// Drop erases one note.
func (n *Notes) Drop(id string) {
	if n != nil && validID().MatchString(id) && os.Remove(n.path(id)) == nil {
		_ = n.save(latest, id)
	}
}

// Erase removes every note, and so every command.
func (n *Notes) Erase() {
	if n != nil {
		_ = os.RemoveAll(n.Folder())
		n.Refresh()
	}
}
