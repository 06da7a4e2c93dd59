// Package history holds a project's runs. It keeps them in the store, and lays them out as one Timeline.
// It reads no report and no source: package intake brings it what those say.
package history

import (
	"cmp"
	"iter"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/past/witness"
	"pytest-report-lsp/reportcore/result"
)

// ID numbers a test within one Timeline.
type ID int32

// Record is what one file said of one run.
type Record struct {
	store.Header
	// Tests and Outcomes are nil while the record is outside the window.
	Tests    []ID
	Outcomes []result.Outcome

	failures store.Failures // nil until they are needed
	// Growing is the run so far, in the record of a run that is going on. Such a record is in one Timeline only.
	Growing *result.Run
}

// Unpassed yields the tests whose outcome is anything but a pass at the first attempt.
func (r *Record) Unpassed() iter.Seq2[ID, result.Outcome] {
	const passed = result.Outcome(result.Passed)
	passes := [8]result.Outcome{passed, passed, passed, passed, passed, passed, passed, passed}
	return func(yield func(ID, result.Outcome) bool) {
		for i := 0; i < len(r.Outcomes); i++ {
			// Nearly all are passes, which are quicker to compare eight at a time.
			for i+len(passes) < len(r.Outcomes) && [8]result.Outcome(r.Outcomes[i:]) == passes {
				i += len(passes)
			}
			if r.Outcomes[i] != passed && !yield(r.Tests[i], r.Outcomes[i]) {
				return
			}
		}
	}
}

// History is the past of one project. It is not safe for concurrent use.
type History struct {
	// Revision rises with every change.
	Revision int

	// Notes say how the runs were started. It is nil when nothing is kept.
	Notes *witness.Notes

	store     *store.Store // nil when nothing is kept
	window    int
	byID      map[uint64]*Record
	byReport  map[string][]*Record // each oldest first
	forgotten map[uint64]store.Forgotten
	onDisk    map[string]uint64 // the ID of the record that each report holds now
	// buildsSince gives, by report, the Order of the oldest build in the window.
	buildsSince map[string]result.Instant
	buildOrder  map[string]result.Instant // by the build's path
	tests       tests
	keptOpen    map[*Record]bool // those that stay open for a disagreement
	fitted      int              // the Revision at which the window was last fitted

	added   []*Record
	unsaved store.Change
	dirty   bool
}

// New returns a history on a store, which may be nil.
func New(kept *store.Store) *History {
	h := &History{
		store: kept, byID: map[uint64]*Record{}, byReport: map[string][]*Record{}, forgotten: map[uint64]store.Forgotten{},
	}
	if kept != nil {
		kept.Rewind() // An earlier history may have read it.
		h.Notes = witness.Open(kept)
	}
	return h
}

// Sync sets the window, in full runs, and takes in what other processes have stored.
func (h *History) Sync(window int) {
	if window != h.window {
		h.window = window
		h.Revision++
	}
	if h.store == nil {
		return
	}
	h.Save()
	h.Notes.Refresh()
	if contents, fresh := h.store.Read(window + maxExtra); fresh {
		known := h.byID
		h.byID, h.byReport, h.forgotten = map[uint64]*Record{}, map[string][]*Record{}, map[uint64]store.Forgotten{}
		maps.Copy(h.forgotten, contents.Forgotten)
		for _, header := range contents.Headers {
			// The store decides, so that every process judges the same facts.
			record := &Record{Header: header}
			if old := known[header.ID]; old != nil && old.List == header.List && old.Seen == header.Seen {
				record.Tests, record.Outcomes = old.Tests, old.Outcomes
			}
			h.insert(record)
		}
		h.Revision++
	}
	h.Fit()
}

// Save starts to write what has changed.
func (h *History) Save() {
	if h.store != nil && h.dirty {
		keys := h.tests.keys
		h.unsaved.Add = slices.Grow(h.unsaved.Add, len(h.added))
		for _, record := range h.added {
			ids := record.Tests
			list := func() []result.TestKey {
				list := make([]result.TestKey, len(ids))
				for i, id := range ids {
					list[i] = keys[id]
				}
				return list
			}
			h.unsaved.Add = append(h.unsaved.Add, store.Record{
				Header: record.Header, Tests: list, Outcomes: record.Outcomes, Failures: record.failures,
			})
		}
		h.store.Write(h.unsaved)
	}
	h.added, h.unsaved, h.dirty = nil, store.Change{}, false
}

func (h *History) change() *store.Change {
	h.Revision++
	h.dirty = true
	return &h.unsaved
}

func inOrder(a, b *Record) int {
	return cmp.Or(cmp.Compare(a.Order, b.Order), cmp.Compare(a.Start, b.Start), cmp.Compare(a.ID, b.ID))
}

func (h *History) insert(record *Record) {
	records := h.byReport[record.Report]
	at, _ := slices.BinarySearchFunc(records, record, inOrder)
	h.byID[record.ID], h.byReport[record.Report] = record, slices.Insert(records, at, record)
}

// Add takes a run's results, and keeps them.
func (h *History) Add(header store.Header, list result.TestList, outcomes []result.Outcome) *Record {
	record := newRecord(header, h.tests.number(list.Digest, list.Keys), list.Digest, outcomes)
	h.insert(record)
	h.added = append(h.added, record)
	h.change()
	return record
}

func newRecord(header store.Header, tests []ID, list uint64, outcomes []result.Outcome) *Record {
	record := &Record{Header: header, Tests: tests, Outcomes: outcomes}
	record.List = list
	for _, outcome := range outcomes {
		if outcome != result.StillListed {
			record.Total++
		}
		if outcome.Failing() {
			record.Failing++
		}
	}
	return record
}

// release lets go of a record, which stays in the store.
func (h *History) release(record *Record) {
	delete(h.byID, record.ID)
	h.byReport[record.Report] = slices.DeleteFunc(h.byReport[record.Report], func(r *Record) bool { return r == record })
}

// Remove drops a record, from the store too.
func (h *History) Remove(record *Record) {
	h.release(record)
	h.change().Remove = append(h.unsaved.Remove, record.ID)
}

// Newest is a report's last record, or nil.
func (h *History) Newest(report string) *Record {
	if records := h.byReport[report]; len(records) > 0 {
		return records[len(records)-1]
	}
	return nil
}

// Records are those of a report, oldest first. The caller must not change the list.
func (h *History) Records(report string) []*Record { return h.byReport[report] }

// All yields every record, in no order.
func (h *History) All() iter.Seq[*Record] { return maps.Values(h.byID) }

// Record is the one with an id, or nil.
func (h *History) Record(id uint64) *Record { return h.byID[id] }

// Keys are those of the tests, by ID.
func (h *History) Keys() []result.TestKey { return h.tests.keys }

// Digest stands for a path in ids. It stays the same when the project is moved.
func (h *History) Digest(path string) uint64 { return xxhash.Sum64String(h.store.FirstSpelling(path)) }

func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
