package track

import (
	"context"
	"slices"
	"sync"

	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/result"
)

// Earlier is an archived file that history lacks.
type Earlier struct {
	*archived
	report *Report
}

// Cost is the size of a file that takes as long to read in full.
func (e Earlier) Cost() int64 {
	const skimmingGain = 4
	if e.json {
		return e.stamp.Size / skimmingGain
	}
	return e.stamp.Size
}

// ScanArchives looks for the reports' earlier builds.
func ScanArchives(reports []*Report) {
	reports = slices.DeleteFunc(slices.Clone(reports), func(r *Report) bool {
		return r.File.Run.Archived && len(r.Earlier) == 0 && r.archive.isSettled(r.Path)
	})
	inParallel(reports, func(_ *struct{}, r *Report) { r.archive.list(r.Path, r.File.Run.Archived, r.Earlier) }, (*Report).fail)
	archives := make([]*archive, len(reports))
	for i, r := range reports {
		archives[i] = &r.archive
	}
	dateAll(archives...)
}

// ResetArchive has the earlier builds offered again, for another history.
func (r *Report) ResetArchive() { r.archive = archive{} }

// Unread lists the earlier builds in the window that a history lacks.
func (r *Report) Unread(h *history.History) (files []Earlier) {
	if len(r.archive.files) == 0 {
		return nil
	}
	known := h.Earlier(r.LastingName)
	for _, file := range r.archive.inWindow(result.At(r.File.Run.Start), r.Folder.History.MaxBuilds) {
		if !file.done && !known(file.path, file.start, file.stamp.Size) {
			files = append(files, Earlier{file, r})
		}
	}
	return files
}

// Skim reads files in parallel, and hands those that have tests to take, one at a time.
func Skim(ctx context.Context, files []Earlier, take func(*Report, *history.File)) {
	var mu sync.Mutex
	inParallel(files, func(reader *archiveReader, file Earlier) {
		if ctx.Err() != nil {
			return
		}
		file.done = true
		run, r := reader.skim(file.archived), file.report
		if file.empty = run != nil && len(run.Cases) == 0; run == nil || file.empty {
			return
		}
		earlier := &history.File{Report: r.LastingName, Path: file.path, Stamp: file.stamp, Run: run, Elsewhere: r.File.Elsewhere}
		if file.json {
			earlier.Path, earlier.Reread = r.LastingName, file.whole
		}
		earlier.Digest()
		mu.Lock()
		defer mu.Unlock()
		take(r, earlier)
	}, Earlier.fail)
}
