package history

import (
	"maps"
	"slices"

	"pytest-report-lsp/reportcore/result"
)

const (
	// maxExtra records of a report may be held beyond its window, for tests that have not run since.
	maxExtra = 2000
	// spareResults is room for those records in a project of few tests.
	spareResults = 100_000
)

// Fit holds in memory the records that count, and no others. Which those are depends only on
// the store and the window, so that a server and a fresh start judge the same runs.
func (h *History) Fit() {
	if h.fitted == h.Revision {
		return
	}
	h.fitted = h.Revision
	wanted := make(map[*Record]bool, len(h.byID))
	for _, records := range h.byReport {
		h.want(records, wanted)
	}
	logs := slices.DeleteFunc(h.logs(), func(log *Record) bool { return wanted[log] })
	for _, id := range h.onDisk {
		if record := h.byID[id]; record != nil {
			wanted[record] = true
			wantLogsOf(record, logs, wanted)
		}
	}
	pairs := h.sameCodePairs()
	maps.Copy(wanted, pairs)
	var missing, emptied, released []*Record
	for _, records := range h.byReport {
		for i, record := range records {
			switch {
			case wanted[record] && record.Tests == nil:
				missing = append(missing, record)
			case wanted[record]:
			case h.store == nil || len(records)-i > h.window+maxExtra && !record.Open:
				released = append(released, record)
			case record.Tests != nil:
				emptied = append(emptied, record)
			}
		}
	}
	if len(emptied)+len(released) > 0 {
		h.Save()
		for _, record := range emptied {
			record.Tests, record.Outcomes, record.failures = nil, nil, nil
		}
		for _, record := range released {
			h.release(record)
		}
		h.tests.keepOnly(h.byID)
	}
	h.load(missing)
	h.keepOldOpen(pairs)
}

// want picks a report's last full runs, the partial ones among them,
// and older ones with a failure that may still stand.
func (h *History) want(records []*Record, wanted map[*Record]bool) {
	largest := 0
	for _, record := range records[max(0, len(records)-h.window-maxExtra):] {
		largest = max(largest, record.Total)
	}
	// Parameter ids that never repeat would otherwise keep every run.
	full, room, openRoom := 0, 3*h.window*largest+spareResults, h.window*largest/4+spareResults
	for i, record := range slices.Backward(records) {
		switch n := len(records) - i; {
		case record.Can().OnlyFailures:
			// What a plain run changed holds until the test is next seen, however long that takes.
			room -= record.Cases
			wanted[record] = n <= 2 || n <= maxExtra && room > 0
		case full < h.window && n <= h.window+maxExtra && room > 0:
			wanted[record], room = true, room-record.Total
			if record.Whole() || 4*record.Total >= 3*largest || h.store == nil {
				full++
			}
		case record.Open && openRoom > 0 && h.store != nil:
			wanted[record], openRoom = true, openRoom-record.Total
		}
	}
}

// load reads the results of records from the store. One that it cannot give stays outside the window.
func (h *History) load(records []*Record) {
	if len(records) == 0 {
		return
	}
	var ids []uint64
	lists, largest := map[uint64]bool{}, map[string]int{}
	for _, record := range records {
		ids, largest[record.Rootdir] = append(ids, record.ID), max(largest[record.Rootdir], record.Total)
		if h.tests.lists[record.List] == nil {
			lists[record.List] = true
		}
	}
	expected := 0
	for _, count := range largest {
		expected += count
	}
	h.tests.reserve(expected)
	h.store.Lists(slices.Sorted(maps.Keys(lists)), func(digest uint64, keys []result.TestKey) {
		h.tests.number(digest, keys)
	})
	outcomes := h.store.Outcomes(ids)
	for _, record := range records {
		if tests, found := h.tests.lists[record.List]; found && len(tests) == len(outcomes[record.ID]) {
			record.Tests, record.Outcomes = tests, outcomes[record.ID]
		}
	}
}
