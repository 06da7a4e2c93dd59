package history

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/input/format/mapped"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/code"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// Build is one run of a CI pipeline, as it is on disk. Each of its files becomes a record, and all have one Order.
type Build struct {
	Name  string
	Start result.Instant // of its earliest run; zero when none has a date
	Files []BuildFile

	order result.Instant
}

// BuildFile is a report in a build.
type BuildFile struct {
	Report, Path string
	Stamp        disk.Stamp
}

// Ran notes the start of one of the build's runs, which is zero when it is not known.
func (b *Build) Ran(start result.Instant) {
	if start != 0 && (b.Start == 0 || start < b.Start) {
		b.Start = start
	}
}

// InOrder sorts builds, oldest first: by their runs' own dates, else by name. The time of a download never decides.
func InOrder[T any](all []T, build func(T) *Build) []T {
	slices.SortStableFunc(all, func(a, b T) int { return mapped.CompareLabels(build(a).Name, build(b).Name) })
	byStart := func(a, b T) int { return cmp.Compare(build(a).Start, build(b).Start) }
	dated := slices.DeleteFunc(slices.Clone(all), func(b T) bool { return build(b).Start == 0 })
	if slices.IsSortedFunc(dated, byStart) {
		return all
	}
	// The names say nothing of the order, so a build with no date may be the newest, and must not be hidden.
	slices.SortStableFunc(dated, byStart)
	return append(dated, slices.DeleteFunc(all, func(b T) bool { return build(b).Start != 0 })...)
}

func (r *Record) isOf(file BuildFile) bool {
	return r.Build != "" && r.Report == file.Report && r.Size == file.Stamp.Size && r.Arrived == result.At(file.Stamp.Modified)
}

// PlaceBuilds makes the records whose names start with a pattern agree with the builds on disk, which are in order.
// Only the last window of them count. It returns a test for the files that need not be read.
func (h *History) PlaceBuilds(pattern string, builds []*Build, window int) (known func(BuildFile) bool) {
	stored := map[string][]*Record{}
	var names []string
	for report, records := range h.byReport {
		if disk.Within(pattern, report) || strings.HasPrefix(report, pattern+repeatMark) {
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
					h.remove(record)
				}
			}
			delete(stored, file.Path)
			names = append(names, file.Report)
		}
		// A build with no date, or one from a clock that is ahead, keeps the place that it was first given.
		build.order = build.Start
		if build.Start == 0 || build.Start >= next {
			build.order = next - 1
			if len(records) > 0 {
				build.order = min(build.order, records[0].Order)
			}
		}
		for _, record := range records {
			h.move(record, build.order)
		}
		for _, file := range build.Files {
			kept[file.Path] = build.order
		}
		next = build.order
	}
	// Old builds that were cleared away stay as history. Any other was deleted because it should not count.
	for _, records := range stored {
		for _, record := range records {
			if record.Order >= next {
				h.remove(record)
			}
		}
	}
	var since result.Instant
	if len(builds) >= window {
		since = builds[len(builds)-window].order
	}
	for _, name := range names {
		if h.buildsSince[name] != since {
			put(&h.buildsSince, name, since)
			h.Revision++
		}
	}
	return func(file BuildFile) bool {
		return kept[file.Path] < h.Since(file.Report) || slices.ContainsFunc(h.byReport[file.Report], func(r *Record) bool { return r.Path == file.Path })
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

// ImportBuilt adds a file of a build that has been placed, unless it is known. It returns the file's record, which
// is nil if it has no tests, and whether that is new. current says that the build is the newest.
func (h *History) ImportBuilt(build *Build, file *File, current bool, resolver func() *resolve.Resolver) (record *Record, fresh bool) {
	draft := &Record{Header: file.header()}
	draft.Build, draft.Path, draft.Order, draft.Elsewhere, draft.Arrived = build.Name, file.Path, build.order, true, result.At(file.Stamp.Modified)
	draft.ID = result.Mix(result.Mix(result.Mix(draft.ID, xxhash.Sum64String(file.Path)), uint64(draft.Arrived)), uint64(draft.Size))
	draft.Code = code.Mark{Read: true, Version: commitOf(build.Name)}
	if draft.Start != 0 {
		draft.Written = min(draft.Start.Add(draft.Elapsed+overhead(file.Run)), draft.Seen) // The file's own time is that of a download.
	}
	for _, other := range slices.Clone(h.byReport[file.Report]) {
		if other.Path == file.Path && other.ID != draft.ID {
			h.remove(other)
		}
	}
	record = h.byID[draft.ID]
	if record == nil && len(file.Run.Cases) > 0 {
		names := resolver()
		draft.Rootdir = names.Rootdir()
		record, fresh = h.addRun(draft, names.Run(file.Run, file.names, nil)), true
		record.failures = failuresOf(file.Run, record)
		record.noteFacts(file.Run)
	}
	if current {
		h.hold(file.Report, record)
	}
	return record, fresh
}

// Covers reports whether one build ran every test that another ran in a report's series, as after a change in the number of shards.
func (h *History) Covers(root string, build, other *Build, report string) bool {
	h.fit()
	series := SeriesName(root, report)
	testsOf := func(b *Build) (tests []ID) {
		for _, file := range b.Files {
			if SeriesName(root, file.Report) != series {
				continue
			}
			for _, record := range h.byReport[file.Report] {
				if record.Path == file.Path {
					tests = append(tests, record.Tests...)
				}
			}
		}
		return tests
	}
	ran := h.newTestSet()
	for _, id := range testsOf(build) {
		ran.add(id)
	}
	earlier := testsOf(other)
	return len(earlier) > 0 && !slices.ContainsFunc(earlier, func(id ID) bool { return !ran.has(id) })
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
