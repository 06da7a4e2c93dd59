package history

import (
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
)

func reportDigest(report string) uint64 { return xxhash.Sum64String(report) }

func (h *History) raise(digest uint64, times store.Forgotten) {
	old := h.forgotten[digest]
	h.forgotten[digest] = store.Forgotten{History: max(old.History, times.History), Failure: max(old.Failure, times.Failure)}
	put(&h.change().Forget, digest, h.forgotten[digest])
}

// ForgetTest hides part of a test's past for good, as archives cannot bring it back, and erases the text of those failures.
func (h *History) ForgetTest(key result.TestKey, times store.Forgotten) {
	h.raise(key.Hash(), times)
	forgotten := maps.Clone(h.unsaved.Forget)
	h.change().Erase = func(record store.Header, test result.TestKey) bool {
		return record.Order < forgotten[test.Hash()].Failure
	}
}

// ForgetReport drops the runs before a report's last, and the plain runs that continued them.
func (h *History) ForgetReport(report string) {
	last := h.newest(report)
	if last == nil {
		return
	}
	h.raise(reportDigest(report), store.Forgotten{History: last.Order})
	put(&h.change().RemoveBefore, report, last.Order)
	for _, record := range slices.Collect(maps.Values(h.byID)) {
		if record.Continues() == report && record.Order < last.Order && record != h.newest(record.Report) {
			h.remove(record)
		}
	}
}
