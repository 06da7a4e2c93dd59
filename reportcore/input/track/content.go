package track

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"path/filepath"
	"time"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/format/htmlreporter"
	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// InputName stands for standard input where a path is shown.
const InputName = "(standard input)"

// content is where a report's bytes are: in a file of its own, in a zip, or in memory.
type content struct {
	holder  string // the file on disk; empty for standard input
	member  *zip.File
	input   []byte
	refusal error // why the zip at holder is not read
}

func (c content) stat() (disk.Stamp, error) {
	if c.holder == "" {
		return disk.Stamp{Modified: clock.Now()}, c.refusal
	}
	stamp, err := disk.Stat(c.holder)
	if err == nil {
		err = c.refusal
	}
	return stamp, err
}

func (c content) whole(buffer []byte) (data []byte, stamp disk.Stamp, err error) {
	if c.member == nil && c.holder != "" && c.refusal == nil {
		return disk.ReadInto(buffer, c.holder, disk.MaxReport)
	}
	if stamp, err = c.stat(); err != nil || c.member == nil {
		return bytes.Clone(c.input), stamp, err
	}
	data, err = unpack(c.member)
	return data, stamp, err
}

// part returns as much of the start, or of the end, as it takes to recognise or date a report.
func (c content) part(end bool) []byte {
	var reader io.ReadCloser
	var size int64
	var err error
	if c.member != nil {
		reader, err = c.member.Open()
		size = int64(c.member.UncompressedSize64)
	} else {
		var stamp disk.Stamp
		reader, stamp, err = disk.Open(c.holder)
		size = stamp.Size
	}
	if err != nil {
		return nil
	}
	defer reader.Close()
	if seeker, can := reader.(io.Seeker); end && can {
		_, _ = seeker.Seek(max(0, size-format.HeadSize), io.SeekStart)
	} else if end {
		_, _ = io.CopyN(io.Discard, reader, size-format.HeadSize)
	}
	part := make([]byte, min(size, format.HeadSize))
	n, _ := io.ReadFull(reader, part)
	return part[:n]
}

// preview is what a short look says of a report.
type preview struct {
	content
	path  string
	stamp disk.Stamp     // of its holder
	start result.Instant // zero when it is not known
}

// look reports whether the file may be a report, and dates it. One that cannot be read may be.
func (g *preview) look() bool {
	head := g.part(false)
	if len(head) > 0 && errors.Is(format.Recognise(head), result.ErrNotReport) {
		return false
	}
	g.start = result.At(format.StartIn(head))
	if g.start == 0 && htmlreporter.Recognise(head) {
		g.start = result.At(format.StartIn(g.part(true)))
		// Any JSON starts like a report, so one with no date and another name has to show that it is one.
		if g.start == 0 && filepath.Base(g.path) != htmlreporter.Files && !htmlreporter.RecogniseShard(head) {
			data, _, _ := g.whole(nil)
			_, err := format.Read(data)
			return !errors.Is(err, result.ErrNotReport)
		}
	}
	return true
}

// filePreview are the reports in one file: itself, or those in a zip.
type filePreview struct {
	stamp   disk.Stamp
	reports []preview
	unread  []find.Passed // in a zip
}

func previewsOf(file wanted, stamp disk.Stamp) (reports []preview, unread []find.Passed) {
	whole := preview{content: file.content, path: file.Path, stamp: stamp}
	var members []member
	switch {
	case file.holder == "":
		members, whole.refusal = listZip(bytes.NewReader(file.input), int64(len(file.input)))
	case isZip(file.Path):
		members, whole.refusal = listZip(fileOnDisk(file.Path), stamp.Size)
	case !whole.look() && !file.Named:
		return nil, nil
	default:
		return []preview{whole}, nil
	}
	if whole.refusal != nil {
		return []preview{whole}, nil
	}
	for _, m := range members {
		g := preview{
			content: content{holder: file.holder, member: m.file}, path: filepath.Join(file.Path, m.name), stamp: stamp,
		}
		if format.TakesName(filepath.Base(g.path)) && g.look() {
			reports = append(reports, g)
		} else if why := find.WhyUnread(g.part(false)); why != "" {
			unread = append(unread, find.Passed{Path: g.path, Reason: why})
		}
	}
	return reports, unread
}

// open puts each zip's reports in its place, dates the files, and drops those that are no reports.
// It looks only at the files that have changed since the last search.
func (s *search) open(files []wanted) (reports []wanted) {
	looks, indexes := make([]filePreview, len(files)), make([]int, len(files))
	for i := range indexes {
		indexes[i] = i
	}
	inParallel(indexes, func(_ *struct{}, i int) {
		stamp, err := files[i].stat()
		looks[i] = s.previews[files[i].Path]
		if !disk.IsMissing(err) && !looks[i].stamp.Vouches(stamp) {
			looks[i].stamp = stamp
			looks[i].reports, looks[i].unread = previewsOf(files[i], stamp)
		} else if disk.IsMissing(err) {
			looks[i] = filePreview{}
		}
	}, func(i int, err error) {
		looks[i].reports = []preview{{path: files[i].Path, content: content{holder: files[i].holder, refusal: err}}}
	})
	for i, file := range files {
		s.previewsNow[file.Path] = looks[i]
		for _, g := range looks[i].reports {
			report := file
			report.Path, report.LastingName = g.path, g.path
			report.content, report.listed, report.start = g.content, g.stamp, g.start
			report.Named = true // It looks like a report, so it must not be passed over quietly.
			reports = append(reports, report)
		}
	}
	return reports
}

// openZips puts the reports of each zip that was named in its place.
func (s *search) openZips(files []wanted) (reports []wanted) {
	for _, file := range files {
		if !isZip(file.Path) && !bytes.HasPrefix(file.input, []byte("PK")) {
			reports = append(reports, file)
		} else if inside := s.open([]wanted{file}); len(inside) > 0 {
			s.noteUnread(file.Path)
			reports = append(reports, inside...)
		} else {
			file.refusal, file.Named = errNoReports, true
			reports = append(reports, file)
		}
	}
	return reports
}

func fileAt(candidate find.Candidate, folder settings.Folder, read func([]byte) (*result.Run, error)) wanted {
	return wanted{Candidate: candidate, Folder: folder, read: read, content: content{holder: candidate.Path}}
}

// standardInput is the report that was piped in, if one was.
func (s *search) standardInput(folder settings.Folder) []wanted {
	if s.Input == nil {
		return nil
	}
	path := filepath.Join(folder.Path, InputName)
	candidate := find.Candidate{Path: path, LastingName: path, Origin: "standard input", Named: true}
	return []wanted{{Candidate: candidate, Folder: folder, read: format.Read, content: content{input: s.Input}}}
}

// IsPacked reports whether the report has no file of its own.
func (w *wanted) IsPacked() bool { return w.holder != w.Path }

func withoutMerged(files []wanted) []wanted {
	return layout.WithoutMerged(files, func(file wanted) string { return file.Path }, func(file wanted) time.Time {
		if file.Build != nil {
			return time.Time{}
		}
		stamp, _ := file.stat()
		return stamp.Modified
	})
}
