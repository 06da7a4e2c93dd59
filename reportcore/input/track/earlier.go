package track

import (
	"context"
	"sync"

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
	inParallel(reports, func(_ *struct{}, r *Report) { r.archive.list(r.Path, r.File.Run.Archived, r.Earlier) },
		(*Report).fail)
	archives := make([]*archive, len(reports))
	for i, r := range reports {
		archives[i] = &r.archive
	}
	dateAll(archives...)
}

// ResetArchive has the earlier builds offered again, for another history.
func (r *Report) ResetArchive() { r.archive = archive{} }

// HasArchive reports whether ScanArchives found any earlier build.
func (r *Report) HasArchive() bool { return len(r.archive.files) > 0 }

// Unread lists the earlier builds in the window that are not known.
func (r *Report) Unread(known func(path string, start result.Instant, size int64) bool) (files []Earlier) {
	for _, file := range r.archive.inWindow(result.At(r.File.Run.Start), r.Folder.History.MaxBuilds) {
		if !file.done && !known(file.path, file.start, file.stamp.Size) {
			files = append(files, Earlier{file, r})
		}
	}
	return files
}

// Skim reads files in parallel, and hands those that have tests to take, one at a time.
func Skim(ctx context.Context, files []Earlier, take func(*Report, *File)) {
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
		earlier := NewFile(r.LastingName, file.path, file.stamp, run)
		earlier.Elsewhere = r.File.Elsewhere
		if file.json {
			earlier.Path, earlier.skimmed = r.LastingName, file.archived
		}
		mu.Lock()
		defer mu.Unlock()
		take(r, earlier)
	}, Earlier.fail)
}
