package history

import (
	"slices"

	"pytest-report-lsp/reportcore/source/code"
)

// keepOpenAge is how many runs of its report follow a record before it is keptOpen, well before it would be let go.
const keepOpenAge = maxExtra / 2

// sameCodePairs finds the pairs of runs that may show that two series disagree about a standing failure.
func (h *History) sameCodePairs() map[*Record]bool {
	if len(h.byReport) < 2 || h.store == nil {
		return nil
	}
	pairs := map[*Record]bool{}
	lastOn := map[code.Version][]*Record{} // each report's last run on that code
	for _, records := range h.byReport {
		for _, record := range slices.Backward(records) {
			version := record.Code.Version
			if others := lastOn[version]; version != 0 && (len(others) == 0 || others[len(others)-1].Report != record.Report) {
				lastOn[version] = append(others, record)
			}
		}
	}
	failingOn := map[code.Version][]string{} // the reports that have failed on that code
	for _, records := range h.byReport {
		if !slices.ContainsFunc(records, func(r *Record) bool { return r.Open && r.Failing > 0 }) {
			continue
		}
		met := map[code.Version]bool{}
		for _, record := range slices.Backward(records) {
			version := record.Code.Version
			if record.Failing == 0 || met[version] && !record.Open || len(met) >= h.window {
				continue
			}
			// One of those on its code is its own report's.
			if len(lastOn[version]) > 1 {
				if !met[version] {
					failingOn[version] = append(failingOn[version], record.Report)
				}
				met[version], pairs[record] = true, true
			}
		}
	}
	for version, reports := range failingOn {
		for _, other := range lastOn[version] {
			if len(reports) > 1 || other.Report != reports[0] {
				pairs[other] = true
			}
		}
	}
	return pairs
}

// keepOldOpen keeps the old records of pairs open, as the store neither drops nor passes over an open one.
func (h *History) keepOldOpen(pairs map[*Record]bool) {
	h.keptOpen = nil
	for record := range pairs {
		records := h.byReport[record.Report]
		if len(records) <= keepOpenAge || record.Tests == nil || inOrder(record, records[len(records)-keepOpenAge]) >= 0 {
			continue
		}
		put(&h.keptOpen, record, true)
		if !record.Open {
			// The store opens only a new record, so a copy takes its place in one transaction.
			h.Remove(record)
			record.ID, record.Open = ^record.ID, true
			h.insert(record)
			h.added = append(h.added, record)
		}
	}
}
