package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// File is a run as it was read from a report.
type File struct {
	Report string // its lasting name
	Path   string
	Stamp  disk.Stamp
	Run    *result.Run
	// Elsewhere is set for a file that is known not to be about the project's own checkout.
	Elsewhere bool
	// Reread gives the whole run, where Run has only names and statuses.
	Reread func() *result.Run

	names, content uint64
}

// Digest readies a file for import. It touches no History, so many can be readied at once.
func (f *File) Digest() { f.names, f.content = digest(f.Run, len(f.Run.Cases)) }

// Names is a digest of the names of the run's tests.
func (f *File) Names() uint64 { return f.names }

// digest covers a run's first cases: their names alone, and all that tells one run of them from another.
func digest(run *result.Run, cases int) (names, content uint64) {
	suite, suiteHash := "", uint64(0)
	for i := range run.Cases[:cases] {
		c := &run.Cases[i]
		if c.Suite != suite {
			suite, suiteHash = c.Suite, xxhash.Sum64String(c.Suite)
		}
		names = result.Mix(names, suiteHash*31+xxhash.Sum64String(c.Name))
		if c.Extra != nil && c.Extra.Class != "" {
			names = result.Mix(names, xxhash.Sum64String(c.Extra.Class))
		}
		detail := uint64(result.OutcomeOf(c))
		if run.Naming != result.PytestPath {
			// XML has no date, or one too coarse to tell two runs apart.
			detail += uint64(c.Duration)<<8 + uint64(len(c.Message))<<44
		}
		content = result.Mix(content+1, detail)
	}
	return names + uint64(run.Naming), result.Mix(names, content)
}

// id has the file's time for a report with no date, which can return to earlier content and is then a new run.
func (f *File) id() uint64 {
	id := result.Mix(result.Mix(xxhash.Sum64String(f.Report), f.content), uint64(cmp.Or(result.At(f.Run.Start), result.At(f.Stamp.Modified))))
	if f.Run.Unfinished {
		id++ // Its end may yet come, with no other result.
	}
	return id
}

func (f *File) header() store.Header {
	header := store.Header{
		Report: f.Report, Format: f.Run.Format, Naming: f.Run.Naming, Environment: f.Run.Environment,
		Start: result.At(f.Run.Start), Elapsed: elapsed(f.Run), Seen: result.At(clock.Now()),
		Size: f.Stamp.Size, Content: f.content, Cases: len(f.Run.Cases), Elsewhere: f.Elsewhere,
		Interrupted: f.Run.Interrupted || f.Run.Unfinished, Unfinished: f.Run.Unfinished, Subset: f.Run.Subset,
	}
	header.Written = min(result.At(f.Stamp.Modified), header.Seen)
	header.ID = f.id()
	if f.Path != f.Report {
		header.Path = f.Path
	}
	return header
}

// arrival allows for file times that lag the clock by a tick.
func (f *File) arrival() result.Instant {
	return result.At(disk.Arrival(f.Path)).Add(10 * time.Millisecond)
}

// Plan has a resolver work out the file's tests ahead of its import. Like Digest, it touches no History.
func (f *File) Plan(resolver *resolve.Resolver) result.TestList { return resolver.Plan(f.Run, f.names) }

// Has reports whether a file's run is known.
func (h *History) Has(file *File) bool { return h.byID[file.id()] != nil }

// Find returns the record of the run that a report holds now, or nil if it has to be imported or has no tests.
func (h *History) Find(file *File) *Record {
	header, newest := file.header(), h.newest(file.Report)
	record := h.byID[header.ID]
	if record == nil && newest != nil && (newest.isUpgraded(header) || header.Start == 0 && newest.Content == header.Content && newest.Path == header.Path) {
		record = newest
	}
	// An earlier report that has been put back is the latest news again.
	if record != nil && record != newest && file.arrival() > newest.Seen {
		h.move(record, h.placeOf(file, newest.Order+1))
	}
	if len(file.Run.Cases) == 0 {
		record = nil
		if header.Naming != result.Foreign && !header.Elsewhere {
			put(&h.emptyRuns, file.Report, &Record{Header: header})
		}
	}
	h.hold(file.Report, record)
	return record
}

// placeOf puts a file after every run that was known before the file came, whatever its clock says.
func (h *History) placeOf(file *File, order result.Instant) result.Instant {
	came, latest := file.arrival(), order
	for report, records := range h.byReport {
		for _, record := range slices.Backward(records) {
			if record.Order < order {
				break
			}
			if record.Seen < came || report == file.Report {
				latest = max(latest, record.Order+1)
			}
		}
	}
	return latest
}

// Import adds the run that a report holds now. caches are pytest's, as they are now.
func (h *History) Import(file *File, resolver *resolve.Resolver, caches []*Cache) *Record {
	draft := &Record{Header: file.header()}
	draft.Elsewhere, draft.Arrived = draft.Elsewhere || draft.wasCopied(file.Run), result.At(disk.Arrival(file.Path))
	if newest := h.newest(file.Report); newest != nil && newest.Start == draft.Start && newest.Path == draft.Path && newest.Cases <= draft.Cases {
		if _, sofar := digest(file.Run, newest.Cases); sofar == newest.Content || newest.Unfinished {
			h.remove(newest) // It was this run, read before it had ended.
		}
	}
	draft.Order = h.placeOf(file, draft.began())
	cache := draft.noteCache(file.Run, resolver.Rootdir(), caches)
	record := h.addRun(draft, resolver.Run(file.Run, file.names, h.evidence(draft, cache)))
	record.failures = failuresOf(file.Run, record)
	record.noteFacts(file.Run)
	h.hold(file.Report, record)
	return record
}

// hold notes the record that a report has on disk, which is its current one whatever else is stored.
func (h *History) hold(report string, record *Record) {
	var id uint64
	if record != nil {
		id = record.ID
	}
	if h.onDisk[report] != id {
		put(&h.onDisk, report, id)
		h.Revision++
	}
}

// ImportEarlier adds a run from before current, the one that its report holds now. That is nil if it has no tests.
func (h *History) ImportEarlier(file *File, resolver *resolve.Resolver, caches []*Cache, current *Record) {
	// Without its durations, only a very long gap shows that a file was copied.
	const longestRun = 12 * time.Hour
	draft := &Record{Header: file.header()}
	draft.Order, draft.Elsewhere = draft.began(), draft.Elsewhere || draft.Written > draft.began().Add(longestRun)
	if current != nil {
		draft.Order, draft.Elsewhere = min(draft.Order, current.Order-1), draft.Elsewhere || current.Elsewhere && draft.wasCopied(file.Run)
	}
	if h.byID[draft.ID] != nil || draft.Order < h.Since(file.Report) {
		return
	}
	run := file.Run
	if file.Reread != nil && resolver.NeedsMessages(run, file.names) {
		if whole := file.Reread(); whole != nil && len(whole.Cases) == len(run.Cases) {
			run = whole
		}
	}
	draft.noteCache(run, resolver.Rootdir(), caches)
	record := h.addRun(draft, resolver.Run(run, file.names, nil))
	record.reread = file.Reread
	record.noteFacts(run)
	if file.Reread == nil {
		record.failures = failuresOf(run, record)
	}
}

func (h *History) addRun(draft *Record, results resolve.Results) *Record {
	draft.Attempts, draft.Code.Read = results.Attempts, draft.Code.Read || draft.Elsewhere
	record := h.add(draft.Header, results.TestList, results.Outcomes)
	record.Open = record.Failing > 0
	return record
}

func failuresOf(run *result.Run, record *Record) store.Failures {
	failures := make(store.Failures, record.Failing)
	for i, c := range run.Tests(record.Attempts) {
		if record.Outcomes[i].Failing() {
			failures[i] = store.Failure{Suite: c.Suite, Message: c.Message, Duration: c.Duration, Retries: c.Retries, Extra: c.Extra}
		}
	}
	return failures
}

// Earlier says of a file whether it need not be read: the run in it is known already, or forgotten.
func (h *History) Earlier(report string) (known func(path string, start result.Instant, size int64) bool) {
	type file struct {
		path  string
		start result.Instant
		size  int64
	}
	files := map[file]bool{}
	for _, record := range h.byReport[report] {
		files[file{"", record.Start, record.Size}] = true
		files[file{record.Path, 0, record.Size}] = true
	}
	return func(path string, start result.Instant, size int64) bool {
		return files[file{"", start, size}] || files[file{path, 0, size}] || start < h.Since(report)
	}
}

// Since is the time before which the user has had a report's runs forgotten.
func (h *History) Since(report string) result.Instant {
	return h.forgotten[reportDigest(report)].History
}

// Settle ends the imports of a report. It keeps the messages of the failures that are their tests' last results, and no others.
func (h *History) Settle(report string) {
	records := h.byReport[report]
	first := slices.IndexFunc(records, func(r *Record) bool { return r.Open && r.Tests != nil })
	if first < 0 {
		return
	}
	explainSpikes(records)
	seen, lastList := h.newTestSet(), uint64(0)
	for _, record := range slices.Backward(records[first:]) {
		if record.Open && record.Tests != nil && !h.keptOpen[record] && !record.hasFailureBesides(seen) {
			record.Open, record.failures = false, nil
			h.change().Close = append(h.unsaved.Close, record.ID)
		} else if record.Open && record.reread != nil {
			if run := record.reread(); run != nil && len(run.Cases) == record.Cases {
				record.failures = failuresOf(run, record)
			}
		}
		record.reread = nil
		if record.List != lastList && record.Tests != nil {
			for _, id := range record.Tests {
				seen.add(id)
			}
			lastList = record.List
		}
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
