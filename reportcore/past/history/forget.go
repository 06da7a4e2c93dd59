package history

import (
	"maps"
	"math"
	"slices"

	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
)

func (h *History) raise(digest uint64, times store.Forgotten) {
	old := h.forgotten[digest]
	h.forgotten[digest] = store.Forgotten{
		History: max(old.History, times.History), Failure: max(old.Failure, times.Failure),
	}
	put(&h.change().Forget, digest, h.forgotten[digest])
}

// ForgetTest hides part of a test's past for good, as archives cannot bring it back,
// and erases the text of those failures.
func (h *History) ForgetTest(key result.TestKey, times store.Forgotten) {
	h.raise(key.Hash(), times)
	forgotten := maps.Clone(h.unsaved.Forget)
	h.change().Erase = func(record store.Header, test result.TestKey) bool {
		return record.Order < forgotten[test.Hash()].Failure
	}
}

// ForgetReport drops the runs before a report's last, and the plain runs that continued them.
func (h *History) ForgetReport(report string) {
	last := h.Newest(report)
	if last == nil {
		return
	}
	h.raise(h.Digest(report), store.Forgotten{History: last.Order})
	put(&h.change().RemoveBefore, report, last.Order)
	for _, record := range slices.Collect(maps.Values(h.byID)) {
		if record.Continues() == report && record.Order < last.Order && record != h.Newest(record.Report) {
			h.Remove(record)
		}
	}
}

// ForgetGone drops every run of the reports that are gone. If that leaves none, all else that is stored goes too.
func (h *History) ForgetGone(isGone func(report string) bool) {
	for report, records := range h.byReport {
		if isGone(report) {
			for _, record := range slices.Clone(records) {
				h.release(record)
			}
			put(&h.change().RemoveBefore, report, math.MaxInt64)
		}
	}
	if len(h.byID) == 0 && h.store != nil {
		h.Save()
		h.store.EraseAll()
	}
}
