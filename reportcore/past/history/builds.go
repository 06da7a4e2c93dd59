package history

import (
	"cmp"
	"slices"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/clock"
)

func (r *Record) isOf(file layout.BuildFile) bool {
	return r.Build != "" && r.Report == file.Report && r.Size == file.Stamp.Size &&
		r.Arrived == result.At(file.Stamp.Modified)
}

// PlaceBuilds makes the records whose names start with a pattern agree with the builds on disk, which are in order.
// Only the last window of them count. It returns a test for the files that need not be read.
func (h *History) PlaceBuilds(pattern string, builds []*layout.Build, window int) func(layout.BuildFile) bool {
	stored := map[string][]*Record{}
	var names []string
	for report, records := range h.byReport {
		if layout.IsOfBuilds(pattern, report) {
			names = append(names, report)
			for _, record := range records {
				stored[record.Path] = append(stored[record.Path], record)
			}
		}
	}
	kept, next := map[string]result.Instant{}, result.At(clock.Now())
	for _, build := range slices.Backward(builds) {
		var records []*Record
		for _, file := range build.Files {
			for _, record := range stored[file.Path] {
				if record.isOf(file) {
					records = append(records, record)
				} else {
					h.Remove(record)
				}
			}
			delete(stored, file.Path)
			names = append(names, file.Report)
		}
		// A build with no date, or one from a clock that is ahead, keeps the place that it was first given.
		order := build.Start
		if build.Start == 0 || build.Start >= next {
			order = next - 1
			if len(records) > 0 {
				order = min(order, records[0].Order)
			}
		}
		for _, record := range records {
			h.move(record, order)
		}
		for _, file := range build.Files {
			kept[file.Path] = order
		}
		next = order
		put(&h.buildOrder, build.Path, order)
	}
	// Old builds that were cleared away stay as history. Any other was deleted because it should not count.
	for _, records := range stored {
		for _, record := range records {
			if record.Order >= next {
				h.Remove(record)
			}
		}
	}
	var since result.Instant
	if len(builds) >= window {
		since = h.buildOrder[builds[len(builds)-window].Path]
	}
	for _, name := range names {
		if h.buildsSince[name] != since {
			put(&h.buildsSince, name, since)
			h.Revision++
		}
	}
	return func(file layout.BuildFile) bool {
		return kept[file.Path] < h.Since(file.Report) ||
			slices.ContainsFunc(h.byReport[file.Report], func(r *Record) bool { return r.Path == file.Path })
	}
}

func (h *History) move(record *Record, order result.Instant) {
	if record.Order != order {
		h.release(record)
		record.Order = order
		h.insert(record)
		put(&h.change().Move, record.ID, order)
	}
}

// DraftBuilt describes a file of a build that has been placed. Any record of what the file held before is dropped.
func (h *History) DraftBuilt(build *layout.Build, file *track.File) *Record {
	draft := h.Describe(file)
	draft.Build, draft.Path, draft.Order = build.Name, file.Path, h.buildOrder[build.Path]
	draft.Elsewhere, draft.Arrived, draft.Code.Read = true, result.At(file.Stamp.Modified), true
	for _, part := range []uint64{h.Digest(file.Path), uint64(draft.Arrived), uint64(draft.Size)} {
		draft.ID = result.Mix(draft.ID, part)
	}
	if commit := layout.CommitOf(build.Name); commit != "" {
		draft.Code.Version = code.Version(xxhash.Sum64String(commit))
	}
	if draft.Start != 0 { // The file's own time is that of a download.
		draft.Written = min(draft.Start.Add(draft.Elapsed+overhead(file.Run)), draft.Seen)
	}
	for _, other := range slices.Clone(h.byReport[file.Report]) {
		if other.Path == file.Path && other.ID != draft.ID {
			h.Remove(other)
		}
	}
	return draft
}

// Key says which test has a number.
func (h *History) Key(id ID) result.TestKey { return h.tests.keys[id] }

// Covers reports whether one build ran every test that another ran in a report's series, as after a change in the
// number of shards. It need not have run those that have been deleted.
func (h *History) Covers(root string, build, other *layout.Build, report string, deleted func(*Record, ID) bool) bool {
	series := layout.SeriesName(root, report)
	recordsOf := func(b *layout.Build) (records []*Record) {
		for _, file := range b.Files {
			for _, record := range h.byReport[file.Report] {
				if record.Path == file.Path && layout.SeriesName(root, file.Report) == series {
					records = append(records, record)
				}
			}
		}
		return records
	}
	ran, earlier := h.newTestSet(), recordsOf(other)
	for _, record := range recordsOf(build) {
		for _, id := range record.Tests {
			ran.add(id)
		}
	}
	return len(earlier) > 0 && !slices.ContainsFunc(earlier, func(r *Record) bool {
		return len(r.Tests) == 0 || slices.ContainsFunc(r.Tests, func(id ID) bool { return !ran.has(id) && !deleted(r, id) })
	})
}

// joinBuilds gives each shard the size and failures of its whole build in its series. It also drops the
// code of a commit that only one build has: a name shows that two builds share their code, not how they differ.
func (t *Timeline) joinBuilds() {
	type part struct {
		order  result.Instant
		series int
	}
	totals, failing := map[part]int{}, map[part]int{}
	firstOn, shared := map[code.Version]result.Instant{}, map[code.Version]bool{}
	for i, run := range t.Runs {
		if t.Sessions[i].Records[0].Build == "" {
			continue
		}
		totals[part{run.Order, run.Series}] += run.Total
		failing[part{run.Order, run.Series}] += run.Failing
		firstOn[run.Code.Version] = cmp.Or(firstOn[run.Code.Version], run.Order)
		shared[run.Code.Version] = firstOn[run.Code.Version] != run.Order
	}
	for i := range t.Runs {
		if run := &t.Runs[i]; t.Sessions[i].Records[0].Build != "" {
			run.Total, run.Failing = totals[part{run.Order, run.Series}], failing[part{run.Order, run.Series}]
			if !shared[run.Code.Version] {
				run.Code.Version = 0
			}
		}
	}
}

// Builds has the name of each run's build, or is nil when no run is of one.
func (t *Timeline) Builds() (names []string) {
	for i, run := range t.Sessions {
		if name := run.Records[0].Build; name != "" {
			if names == nil {
				names = make([]string, len(t.Sessions))
			}
			names[i] = name
		}
	}
	return names
}
