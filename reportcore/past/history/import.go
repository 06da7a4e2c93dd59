package history

import (
	"cmp"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/input/track"
	"pytest-report-lsp/reportcore/past/resolve"
	"pytest-report-lsp/reportcore/past/store"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/clock"
)

// idOf has the file's time for a report with no date, which can return to earlier content and is then a new run.
func (h *History) idOf(file *track.File) uint64 {
	date := cmp.Or(result.At(file.Run.Start), result.At(file.Stamp.Modified))
	id := result.Mix(result.Mix(h.Digest(file.Report), file.Content), uint64(date))
	if file.Run.Unfinished {
		id++ // Its end may yet come, with no other result.
	}
	return id
}

// Describe gives the record of a file as far as the file alone tells. It has no results, and is not in the history.
func (h *History) Describe(file *track.File) *Record {
	run, now := file.Run, result.At(clock.Now())
	header := store.Header{
		ID: h.idOf(file), Report: file.Report, Format: run.Format, Naming: run.Naming, Environment: run.Environment,
		Start: result.At(run.Start), Elapsed: elapsed(run), Written: min(result.At(file.Stamp.Modified), now), Seen: now,
		Size: file.Stamp.Size, Content: file.Content, Cases: len(run.Cases), Elsewhere: file.Elsewhere,
		Interrupted: run.Interrupted || run.Unfinished, Unfinished: run.Unfinished, Subset: run.Subset,
		Deselected: run.Deselected, Run: run.ID, Commit: run.Commit, Failure: run.Failure,
	}
	if file.Path != file.Report {
		header.Path = file.Path
	}
	return &Record{Header: header}
}

// clockTick is how far file times can lag the clock.
const clockTick = 10 * time.Millisecond

// Find returns the record of the run that a report holds now, or nil if it has to be added or has no tests.
func (h *History) Find(file *track.File) *Record {
	if len(file.Run.Cases) == 0 {
		return nil
	}
	now, newest := h.Describe(file), h.Newest(file.Report)
	record := h.byID[now.ID]
	if record == nil && newest != nil {
		onlyTouched := now.Start == 0 && newest.Content == now.Content && newest.Path == now.Path
		if onlyTouched || newest.isUpgraded(now.Header) {
			record = newest
		}
	}
	// An earlier report that has been put back is the latest news again.
	if record != nil && record != newest {
		if came, onDisk := file.Arrival(); onDisk && came.Add(clockTick) > newest.Seen {
			h.move(record, h.placeOf(file.Report, came, newest.Order+1))
		}
	}
	return record
}

// DraftCurrent describes the run that a report holds now, and gives it its place.
func (h *History) DraftCurrent(file *track.File) *Record {
	draft := h.Describe(file)
	draft.Elsewhere, draft.Order = draft.Elsewhere || draft.wasCopied(file.Run), draft.Began()
	newest := h.Newest(file.Report)
	if newest != nil && newest.Start == draft.Start && newest.Path == draft.Path && newest.Cases <= draft.Cases {
		if _, sofar := track.Digest(file.Run, newest.Cases); sofar == newest.Content || newest.Unfinished {
			h.Remove(newest) // It was this run, read before it had ended.
		}
	}
	// A file that was replaced after it was read goes by its own clock, as another process may have stored the next.
	if came, onDisk := file.Arrival(); onDisk {
		draft.Arrived, draft.Order = came, h.placeOf(file.Report, came, draft.Order)
	}
	return draft
}

// DraftEarlier describes a run from before current, which is nil if the report has no tests now.
// It is nil for a run that is known already, or forgotten.
func (h *History) DraftEarlier(file *track.File, current *Record) *Record {
	// Without its durations, only a very long gap shows that a file was copied.
	const longestRun = 12 * time.Hour
	draft := h.Describe(file)
	draft.Order, draft.Elsewhere = draft.Began(), draft.Elsewhere || draft.Written > draft.Began().Add(longestRun)
	if current != nil {
		draft.Order = min(draft.Order, current.Order-1)
		draft.Elsewhere = draft.Elsewhere || current.Elsewhere && draft.wasCopied(file.Run)
	}
	if h.byID[draft.ID] != nil || draft.Order < h.Since(file.Report) {
		return nil
	}
	return draft
}

// AddRun keeps a draft with its results.
func (h *History) AddRun(draft *Record, run *result.Run, results resolve.Results) *Record {
	draft.Attempts, draft.Code.Read = results.Attempts, draft.Code.Read || draft.Elsewhere
	record := h.Add(draft.Header, results.TestList, results.Outcomes)
	record.Open = record.Failing > 0
	record.SetMessages(run)
	return record
}

// Hold notes the record that a report has on disk, or nil. That is its current one, whatever else is stored.
func (h *History) Hold(report string, record *Record) {
	var id uint64
	if record != nil {
		id = record.ID
	}
	if h.onDisk[report] != id {
		put(&h.onDisk, report, id)
		h.Revision++
	}
}

// placeOf puts a report's file after every run that was known before the file came, whatever its clock says.
func (h *History) placeOf(own string, came, order result.Instant) result.Instant {
	latest := order
	for report, records := range h.byReport {
		for _, record := range slices.Backward(records) {
			if record.Order < order {
				break
			}
			if record.Seen < came.Add(clockTick) || report == own {
				latest = max(latest, record.Order+1)
			}
		}
	}
	return latest
}

func failuresOf(run *result.Run, record *Record) store.Failures {
	failures := make(store.Failures, record.Failing)
	for i, c := range run.Tests(record.Attempts) {
		if record.Outcomes[i].Failing() {
			failures[i] = store.Failure{
				Suite: c.Suite, Message: c.Message, Duration: c.Duration, Retries: c.Retries, Extra: c.Extra,
			}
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
	return h.forgotten[h.Digest(report)].History
}
