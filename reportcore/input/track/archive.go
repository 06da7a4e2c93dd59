package track

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/format/htmlreporter"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// maxPartialRuns bounds the archives beyond the window that are read in search of full runs.
const maxPartialRuns = 500

// minReach is how many bytes of archives are too few to be worth leaving unread.
const minReach = 4 << 20

// archive is a report's earlier builds on disk: the plugin's archive folder,
// and the older files of a dated series.
type archive struct {
	files []*archived // oldest first
}

type archived struct {
	path  string
	json  bool
	stamp disk.Stamp
	start result.Instant
	err   error
	done  bool // history has had it
	empty bool // it has no tests
}

func archiveFolder(report string) string { return filepath.Join(filepath.Dir(report), "archive") }

func archiveFiles(report string) (paths []string) {
	dir := archiveFolder(report)
	if !disk.IsFolder(dir) {
		return nil
	}
	entries, _ := disk.ReadDir(dir)
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), ".json") {
			paths = append(paths, dir+string(filepath.Separator)+entry.Name())
		}
	}
	return paths
}

// list finds the files, which dateAll then puts in order.
func (a *archive) list(report string, hasFolder bool, earlier []string) {
	paths := earlier
	if hasFolder {
		paths = append(archiveFiles(report), earlier...)
	}
	known := make(map[string]*archived, len(a.files))
	for _, file := range a.files {
		known[file.path] = file
	}
	files := make([]*archived, len(paths))
	for i, path := range paths {
		if files[i] = known[path]; files[i] == nil {
			files[i] = &archived{path: path, json: hasFolder}
		}
	}
	a.files = files
}

// dateAll dates the files that are new or changed.
func dateAll(archives ...*archive) {
	var files []*archived
	for _, a := range archives {
		files = append(files, a.files...)
	}
	inParallel(files, (*archiveReader).date, (*archived).fail)
	for _, a := range archives {
		slices.SortStableFunc(a.files, func(a, b *archived) int { return cmp.Compare(a.start, b.start) })
	}
}

// date finds a build's own start time. Its file's name has that of the next build.
func (r *archiveReader) date(f *archived) {
	if f.start != 0 {
		if now, _ := disk.Stat(f.path); f.stamp.Same(now) {
			return
		}
	}
	file, stamp, err := disk.Open(f.path)
	if f.stamp, f.start, f.err, f.done = stamp, result.At(stamp.Modified), err, false; err != nil {
		return
	}
	var tail [htmlreporter.TailSize]byte
	n, _ := file.ReadAt(tail[:], max(0, stamp.Size-htmlreporter.TailSize))
	_ = file.Close()
	if start := htmlreporter.StartInTail(tail[:n]); !start.IsZero() {
		f.start = result.At(start)
	} else if f.json {
		r.skim(f)
	}
}

func (f *archived) fail(err error) { f.err = err }

// contains reports whether the run that started at this time has been moved to the archive.
func (a *archive) contains(report string, earlier []string, start time.Time) bool {
	a.list(report, true, earlier)
	dateAll(a)
	return slices.ContainsFunc(a.files, func(f *archived) bool { return f.start == result.At(start) })
}

// inWindow lists the newest files, back to a window of full runs, which are known by their size. A window
// of partial runs would leave the other tests with no past. It reads about as much as the full ones would take.
func (a *archive) inWindow(current result.Instant, window int) (files []*archived) {
	var fullSize int64
	for _, file := range a.files {
		if file.err == nil {
			fullSize = max(fullSize, file.stamp.Size*3/4)
		}
	}
	runs, fullRuns, room, previous := 1, 1, max(fullSize*int64(window), minReach), current
	for _, file := range slices.Backward(a.files) {
		if file.err != nil {
			continue
		}
		if file.start != previous && file.start != current {
			if runs >= window && (fullRuns >= window || room <= 0) || runs >= window+maxPartialRuns {
				break
			}
			if runs++; file.stamp.Size >= fullSize {
				fullRuns++
			}
		}
		files, previous, room = append(files, file), file.start, room-file.stamp.Size
	}
	return files
}

// EarlierBuilds counts the distinct readable builds since a time, other than the current one.
func (r *Report) EarlierBuilds(since result.Instant) (count int) {
	current, previous := result.At(r.File.Run.Start), result.Instant(0)
	for _, file := range r.archive.files {
		if file.err == nil && !file.empty && file.start >= since && file.start != previous && file.start != current {
			count, previous = count+1, file.start
		}
	}
	return count
}

// UnreadableArchives has a line for each earlier build that cannot be read.
func (r *Report) UnreadableArchives() (lines []string) {
	for _, file := range r.archive.files {
		if file.err != nil {
			lines = append(lines, result.Line(filepath.Base(file.path)+": "+file.err.Error()))
		}
	}
	return lines
}

func (f *archived) read() (*result.Run, error) {
	data, _, err := disk.Read(f.path, disk.MaxReport)
	if err != nil {
		return nil, err
	}
	return format.Read(data)
}

// archiveReader is one worker's buffers.
type archiveReader struct {
	text    disk.TextReader
	skimmer htmlreporter.Skimmer
}

// skim returns nil for a file that cannot be read, and notes why in it.
func (r *archiveReader) skim(f *archived) (run *result.Run) {
	if !f.json {
		run, f.err = f.read()
	} else if text, err := r.text.Read(f.path, disk.MaxReport); err != nil {
		f.err = err
	} else {
		run, f.err = r.skimmer.Skim(text)
	}
	if f.err == nil && !run.Start.IsZero() {
		f.start = result.At(run.Start)
	}
	return run
}
