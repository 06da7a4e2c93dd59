package history

import (
	"slices"

	"pytest-report-lsp/reportcore/past/witness"
)

// Settle ends the imports of a report. It keeps the messages of the failures that are their tests' last results in
// their series, and no others.
func (h *History) Settle(report string) {
	records := h.byReport[report]
	first := slices.IndexFunc(records, func(r *Record) bool { return r.Open && r.Tests != nil })
	if first < 0 {
		return
	}
	notes := make([]*witness.Note, len(records))
	for i, record := range records {
		notes[i] = h.noteOf(record)
	}
	newest, variants, seen := records[len(records)-1], variantsOf(notes), map[variant]*decided{}
	for i, record := range slices.Backward(records) {
		if i < first || record.Tests == nil {
			continue
		}
		if seen[variants[i]] == nil {
			seen[variants[i]] = &decided{tests: h.newTestSet()}
		}
		since := seen[variants[i]]
		if record.Open && !h.keptOpen[record] && !record.overlaps(newest) && !record.hasFailureBesides(since.tests) {
			record.Open, record.failures = false, nil
			h.change().Close = append(h.unsaved.Close, record.ID)
		}
		since.add(record)
	}
}

func (r *Record) hasFailureBesides(seen testSet) bool {
	for id, outcome := range r.Unpassed() {
		if outcome.Failing() && !seen.has(id) {
			return true
		}
	}
	return false
}

// decided is the tests that passed or failed in some records. A skip does not replace a failure.
type decided struct {
	tests testSet
	// Most records have the same list as the one before, and then only the positions that were skipped can be news.
	list    uint64
	skipped []int
}

func (d *decided) add(record *Record) {
	take := func(position int) bool {
		outcome := record.Outcomes[position]
		if outcome.Passing() || outcome.Failing() {
			d.tests.add(record.Tests[position])
			return true
		}
		return false
	}
	if record.List == d.list {
		d.skipped = slices.DeleteFunc(d.skipped, take)
		return
	}
	d.list, d.skipped = record.List, nil
	for position := range record.Tests {
		if !take(position) {
			d.skipped = append(d.skipped, position)
		}
	}
}
