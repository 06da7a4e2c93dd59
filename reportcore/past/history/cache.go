package history

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/input/format/lastfailed"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// stillListed is the outcome, in a record of pytest's cache, of a test about which that says nothing new.
const stillListed = result.Outcome(result.Unknown) | result.FromCache

// Cache is pytest's cache at one moment. Every session notes that it ran, and rewrites
// the list of failing tests only if that changes.
type Cache struct {
	Path, Rootdir string
	Ran, Changed  result.Instant
	Content       uint64 // a digest of the list
	// Listed gives the failing tests, and Collected all that have been seen. Each is called only when needed.
	Listed, Collected func() []result.TestKey
}

func (c *Cache) id() uint64 {
	return result.Mix(result.Mix(xxhash.Sum64String(c.Path), c.Content), uint64(c.Ran))
}

// noteCache finds the cache that a run has written, if any.
func (r *Record) noteCache(run *result.Run, rootdir string, caches []*Cache) *Cache {
	r.Rootdir = rootdir
	if r.Naming == result.Foreign || r.Unfinished {
		return nil
	}
	for _, cache := range caches {
		if cache.Rootdir != rootdir || cache.Ran < r.began().Add(-slack) {
			continue
		}
		// A report from another machine has a new time of its own, unless the cache came with it.
		const coverage = 2 * time.Second
		if !r.Elsewhere || r.Written.Time().Sub(cache.Ran.Time()).Abs() < coverage+overhead(run) {
			r.Cache = cache.Path
			return cache
		}
	}
	return nil
}

// wrote reports whether a run wrote a cache. pytest does so after its reports,
// so a report that was imported at once found an older cache, or none.
func (r *Record) wrote(cache *Cache) bool {
	if r.Cache != "" {
		return r.Cache == cache.Path
	}
	const longestLag = time.Second
	isLocalPytest := r.Naming != result.Foreign && !r.Elsewhere && !r.fromCache() && !r.Unfinished
	return isLocalPytest && r.Rootdir == cache.Rootdir && r.began() <= cache.Ran && cache.Ran <= r.ended().Add(longestLag)
}

// evidence is the cache's list, if it is still as a run left it.
func (h *History) evidence(run *Record, cache *Cache) *resolve.Cache {
	if cache == nil || run.Naming != result.PytestPath || cache.Changed > run.ended() {
		return nil
	}
	var before map[result.TestKey]bool
	return resolve.NewCache(cache.Listed(), func(key result.TestKey) bool {
		if before == nil {
			before, _ = h.expected(cache, run.began()-1)
		}
		return before[key]
	})
}

// writers lists the reports' records of runs that wrote a cache and began by some time, oldest first.
func (h *History) writers(cache *Cache, until result.Instant) (writers []*Record) {
	for _, record := range h.byID {
		if record.wrote(cache) && record.Tests != nil && record.began() <= until {
			writers = append(writers, record)
		}
	}
	runs := matchFiles(writers)
	slices.SortFunc(runs, runsInOrder)
	writers = writers[:0]
	for _, run := range runs {
		writers = append(writers, run.Records[0])
	}
	return writers
}

// expected is what a cache would list at some time if only the known runs had written it, and the last of those.
func (h *History) expected(cache *Cache, at result.Instant) (listed map[result.TestKey]bool, lastWriter *Record) {
	failing, since := make([]bool, len(h.tests.keys)), result.Instant(0)
	for _, last := range slices.Backward(h.byReport[cache.Path]) {
		if last.Start <= at && last.Tests != nil {
			for i, id := range last.Tests {
				failing[id] = !last.Outcomes[i].Passing()
			}
			since = last.Start
			break
		}
	}
	for _, lastWriter = range h.writers(cache, at) {
		// The last reading of the cache has what earlier runs left.
		if lastWriter.began() > since {
			for i, id := range lastWriter.Tests {
				failing[id] = lastWriter.Outcomes[i].Failing()
			}
		}
	}
	listed = map[result.TestKey]bool{}
	for id, isListed := range failing {
		if isListed {
			listed[h.tests.keys[id]] = true
		}
	}
	return listed, lastWriter
}

// KnowsCache reports whether a cache has been imported as it is now.
func (h *History) KnowsCache(cache *Cache) bool { return h.byID[cache.id()] != nil }

// Explains reports whether the session that last wrote a cache has a report.
func (h *History) Explains(cache *Cache) bool {
	return slices.ContainsFunc(h.writers(cache, cache.Ran), func(r *Record) bool { return cache.Ran <= r.ended() })
}

// ImportCache records how a cache differs from what the known runs would have left in it:
// a test that has entered the list has failed, and one that has left it no longer does.
func (h *History) ImportCache(cache *Cache) {
	now, previous := result.At(clock.Now()), h.newest(cache.Path)
	changed := min(cache.Changed, now)
	if previous != nil {
		changed = max(changed, previous.Start)
	}
	expected, writer := h.expected(cache, changed)
	keys, outcomes := differences(cache, expected)
	if previous == nil && writer != nil && changed <= writer.ended() {
		h.doubtOldCases(writer, keys, outcomes)
	}
	h.doubtRecollected(cache, writer, changed, keys, outcomes)
	header := store.Header{
		ID: cache.id(), Report: cache.Path, Format: lastfailed.Name, Naming: result.PytestPath, Rootdir: cache.Rootdir,
		Start: changed, Written: min(cache.Ran, now), Seen: now, Cases: len(keys),
	}
	if !slices.ContainsFunc(outcomes, func(o result.Outcome) bool { return o != stillListed }) {
		header.Start = max(header.Written, changed)
	}
	header.Order = header.Start
	writer = h.orEmptyRun(writer, cache, changed)
	if writer != nil {
		// The run continues the series of the last that wrote the cache, and probably took as long.
		header.Path, header.Environment, header.Order = writer.Report, writer.Environment, max(header.Order, writer.Order+1)
		header.Elapsed = min(writer.Written.Time().Sub(writer.began().Time()), 2*writer.Elapsed+time.Second)
	}
	if previous != nil {
		if previous.Path != "" && (writer == nil || writer.ended() < previous.Written) {
			// The last reading may have known a later writer.
			header.Path, header.Environment, header.Elapsed = previous.Path, previous.Environment, previous.Elapsed
		}
		header.Order = max(header.Order, previous.Order+1)
		if previous.Total == 0 {
			h.remove(previous)
		}
	}
	h.add(header, result.NewTestList(keys), outcomes)
}

// orEmptyRun is a cache's last known writer, or a later run that ended no test and so has no record.
func (h *History) orEmptyRun(writer *Record, cache *Cache, until result.Instant) *Record {
	for _, run := range h.emptyRuns {
		if run.began() <= until && disk.Within(cache.Rootdir, run.Report) && (writer == nil || run.began() > writer.began()) {
			writer = run
		}
	}
	return writer
}

func differences(cache *Cache, expected map[result.TestKey]bool) (keys []result.TestKey, outcomes []result.Outcome) {
	note := func(key result.TestKey, status result.Status) {
		keys, outcomes = append(keys, key), append(outcomes, result.Outcome(status)|result.FromCache)
	}
	listed, names := map[result.TestKey]bool{}, map[result.TestKey]bool{}
	for _, key := range cache.Listed() {
		listed[key], names[key.Unscoped()] = true, true
		switch {
		case expected[key], expected[key.Unscoped()]:
			note(key, result.Unknown)
		case key.Name == result.CollectionError:
			note(key, result.Error)
		default:
			note(key, result.Failed)
		}
	}
	collected := sync.OnceValue(func() map[result.TestKey]bool { return collectedNames(cache) })
	byHash := func(a, b result.TestKey) int { return cmp.Compare(a.Hash(), b.Hash()) }
	for _, key := range slices.SortedFunc(maps.Keys(expected), byHash) {
		switch {
		case listed[key]:
		case key.Ambiguous() && names[key.Unscoped()]:
			note(key, result.Unknown)
		// A cache that was emptied has lost its failures without running them, and has not seen those tests.
		case collected()[key.Unscoped()], key.Name == result.CollectionError && collected()[result.TestKey{File: key.Collector()}]:
			note(key, result.Passed)
		}
	}
	return keys, outcomes
}

// collectedNames has each test that pytest has seen, without its scope, and each file and folder that holds one.
func collectedNames(cache *Cache) map[result.TestKey]bool {
	names := map[result.TestKey]bool{}
	for _, key := range cache.Collected() {
		names[key.Unscoped()] = true
		for at := key.File; !names[result.TestKey{File: at}]; at = path.Dir(at) {
			names[result.TestKey{File: at}] = true
		}
	}
	return names
}

// doubtOldCases is for a cache that is read for the first time. pytest never drops a parameter
// id that has been removed, so one is not believed if the run had others of its function.
func (h *History) doubtOldCases(run *Record, keys []result.TestKey, outcomes []result.Outcome) {
	var functions map[result.TestKey]bool
	for i, key := range keys {
		if !outcomes[i].Failing() || !strings.HasSuffix(key.Name, "]") {
			continue
		}
		if functions == nil {
			functions = map[result.TestKey]bool{}
			for _, id := range run.Tests {
				functions[h.tests.keys[id].Function()] = true
			}
		}
		if functions[key.Function()] {
			outcomes[i] = stillListed
		}
	}
}
