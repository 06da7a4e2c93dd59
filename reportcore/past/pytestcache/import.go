package pytestcache

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/input/format/lastfailed"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// expected is what a cache would list at some time if only the known runs had written it, and the last of those.
func (c *Cache) expected(at result.Instant) (listed map[result.TestKey]bool, lastWriter *history.Record) {
	failing, since := make([]bool, len(c.history.Keys())), result.Instant(0)
	for _, last := range slices.Backward(c.history.Records(c.Path)) {
		if last.Start <= at && last.Tests != nil {
			for i, id := range last.Tests {
				failing[id] = !last.Outcomes[i].Passing()
			}
			since = last.Start
			break
		}
	}
	for _, lastWriter = range c.writers(at) {
		// The last reading of the cache has what earlier runs left.
		if lastWriter.Began() > since {
			for i, id := range lastWriter.Tests {
				failing[id] = lastWriter.Outcomes[i].Failing()
			}
		}
	}
	listed = map[result.TestKey]bool{}
	for id, isListed := range failing {
		if isListed {
			listed[c.history.Keys()[id]] = true
		}
	}
	return listed, lastWriter
}

// Import records how a cache differs from what the known runs would have left in it:
// a test that has entered the list has failed, and one that has left it no longer does.
// emptyRuns are those that ended no test, and so have no record.
func (c *Cache) Import(emptyRuns []*history.Record) {
	now, previous := result.At(clock.Now()), c.history.Newest(c.Path)
	changed := min(c.changed, now)
	if previous != nil {
		changed = max(changed, previous.Start)
	}
	expected, writer := c.expected(changed)
	keys, outcomes := c.differences(expected, writer)
	header := store.Header{
		ID: c.id(), Report: c.Path, Format: lastfailed.Name, Naming: result.PytestPath, Rootdir: c.Rootdir,
		Start: changed, Written: min(c.Ran, now), Seen: now, Cases: len(keys),
	}
	if !slices.ContainsFunc(outcomes, func(o result.Outcome) bool { return o != result.StillListed }) {
		header.Start = max(header.Written, changed)
	}
	header.Order = header.Start
	for _, run := range emptyRuns {
		if run.Began() <= changed && disk.Within(c.Rootdir, run.Report) && (writer == nil || run.Began() > writer.Began()) {
			writer = run
		}
	}
	if writer != nil {
		// The run continues the series of the last that wrote the cache, and probably took as long.
		header.Path, header.Environment, header.Order = writer.Report, writer.Environment, max(header.Order, writer.Order+1)
		header.Elapsed = min(writer.Written.Time().Sub(writer.Began().Time()), 2*writer.Elapsed+time.Second)
	}
	if previous != nil {
		if previous.Path != "" && (writer == nil || writer.Ended() < previous.Written) {
			// The last reading may have known a later writer.
			header.Path, header.Environment, header.Elapsed = previous.Path, previous.Environment, previous.Elapsed
		}
		header.Order = max(header.Order, previous.Order+1)
		if previous.Total == 0 {
			c.history.Remove(previous)
		}
	}
	c.history.Add(header, result.NewTestList(keys), outcomes)
}

// differences lists what the cache has, and what it has lost. writer is the last known run to write it, or nil.
func (c *Cache) differences(
	expected map[result.TestKey]bool, writer *history.Record,
) ([]result.TestKey, []result.Outcome) {
	var keys []result.TestKey
	var outcomes []result.Outcome
	note := func(key result.TestKey, status result.Status) {
		keys, outcomes = append(keys, key), append(outcomes, result.Outcome(status)|result.FromCache)
	}
	listed, names := map[result.TestKey]bool{}, map[result.TestKey]bool{}
	for _, key := range c.listed() {
		listed[key], names[key.Unscoped()] = true, true
	}
	for _, key := range c.listed() {
		broken := result.TestKey{File: key.File, Name: result.CollectionError}
		switch {
		case expected[key], expected[key.Unscoped()]:
			note(key, result.Unknown)
		case key.Name == result.CollectionError:
			note(key, result.Error)
		// When a file can be collected again, pytest lists all of its tests. That says nothing if the run has a report,
		// or only collected.
		case expected[broken] && !listed[broken] && min(c.changed, c.tested) <= c.lastSeen(writer):
			note(key, result.Unknown)
		default:
			note(key, result.Failed)
		}
	}
	byHash := func(a, b result.TestKey) int { return cmp.Compare(a.Hash(), b.Hash()) }
	for _, key := range slices.SortedFunc(maps.Keys(expected), byHash) {
		switch {
		case listed[key]:
		case key.Ambiguous() && names[key.Unscoped()]:
			note(key, result.Unknown)
		case c.hasRun(key, writer):
			note(key, result.Passed)
		}
	}
	return keys, outcomes
}

// hasRun reports whether a test left the list by running, and not because the cache was emptied.
func (c *Cache) hasRun(key result.TestKey, writer *history.Record) bool {
	collected := c.collected()
	if collected[key.Unscoped()] ||
		key.Name == result.CollectionError && collected[result.TestKey{File: key.Collector()}] {
		return true
	}
	// Under xdist, pytest notes nothing as collected. But to empty the cache, it makes its folders anew.
	return len(collected) == 0 && c.hasList && c.created <= c.lastSeen(writer)
}

// lastSeen is the end of the last session that is known already. writer is the last with a report, or nil.
func (c *Cache) lastSeen(writer *history.Record) (end result.Instant) {
	if previous := c.history.Newest(c.Path); previous != nil {
		end = previous.Written
	}
	if writer != nil {
		end = max(end, writer.Ended())
	}
	return end
}
