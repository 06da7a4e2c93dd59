package track

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"weak"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// What one zip may hold, with the zips inside it. Only what is unpacked counts towards the size.
const (
	maxZipEntries  = 50_000
	maxZipExpanded = disk.MaxReport
)

var (
	errTooMany   = fmt.Errorf("the zip is refused: it holds more than %d files", maxZipEntries)
	errTooLarge  = fmt.Errorf("the zip is refused: its reports expand to more than %d MiB", maxZipExpanded>>20)
	errTooDeep   = errors.New("the zip is refused: it holds a zip within a zip within a zip")
	errNoReports = errors.New("the zip holds no report")
)

func isZip(name string) bool { return strings.EqualFold(filepath.Ext(name), ".zip") }

// member is a file in a zip.
type member struct {
	name string // from the outermost zip, with slashes
	file *zip.File
}

// listZip lists the files that have a report's name, in a zip and in the zips directly inside it. It goes
// by the sizes that the zip states, and archive/zip fails any reading that goes beyond one of those.
func listZip(data io.ReaderAt, size int64) ([]member, error) {
	var l zipListing
	if err := l.add(data, size, ""); err != nil {
		return nil, err
	}
	return l.members, nil
}

type zipListing struct {
	members  []member
	entries  int
	expanded uint64
}

func (l *zipListing) add(data io.ReaderAt, size int64, within string) error {
	archive, err := zip.NewReader(data, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return fmt.Errorf("the zip is damaged or cut short: %w", err)
	}
	l.entries += len(archive.File)
	if l.entries > maxZipEntries {
		return errTooMany
	}
	var inner []member
	for _, file := range archive.File {
		name := strings.ReplaceAll(file.Name, `\`, "/")
		if !filepath.IsLocal(name) || strings.Index(name, ":/") == 1 {
			return fmt.Errorf("the zip is refused: it names a path outside itself, %.200q", file.Name)
		}
		m := member{path.Join(within, name), file}
		switch {
		case !file.Mode().IsRegular(), slices.Contains(strings.Split(name, "/"), "__MACOSX"):
			continue
		case isZip(name) && within != "":
			return errTooDeep
		case isZip(name):
			inner = append(inner, m)
		case format.TakesName(path.Base(name)):
			l.members = append(l.members, m)
		case format.MayBeUnread(name): // Only its start is unpacked.
			l.members = append(l.members, m)
			continue
		default:
			continue
		}
		if file.UncompressedSize64 > maxZipExpanded-l.expanded {
			return errTooLarge
		}
		l.expanded += file.UncompressedSize64
	}
	for _, m := range inner {
		if err := l.add(&innerZip{file: m.file}, int64(m.file.UncompressedSize64), m.name); err != nil {
			return fmt.Errorf("%.200s: %w", m.name, err)
		}
	}
	return nil
}

// unpack returns the whole of a file that listZip has let through.
func unpack(file *zip.File) ([]byte, error) {
	content, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	// A size that is only stated earns little memory in advance.
	const trusted = 16 << 20
	data := bytes.NewBuffer(make([]byte, 0, min(file.UncompressedSize64, trusted)+bytes.MinRead))
	if _, err := data.ReadFrom(content); err != nil {
		return nil, fmt.Errorf("the zip is damaged, or misstates this file's size: %w", err)
	}
	return data.Bytes(), nil
}

// innerZip reads a zip inside a zip. It lets go of the unpacked bytes between uses, as a folder has hundreds.
type innerZip struct {
	file     *zip.File
	mu       sync.Mutex
	unpacked weak.Pointer[bytes.Reader]
}

func (z *innerZip) ReadAt(buffer []byte, offset int64) (int, error) {
	z.mu.Lock()
	defer z.mu.Unlock()
	reader := z.unpacked.Value()
	if reader == nil {
		data, err := unpack(z.file)
		if err != nil {
			return 0, err
		}
		reader = bytes.NewReader(data)
		z.unpacked = weak.Make(reader)
	}
	return reader.ReadAt(buffer, offset)
}

// fileOnDisk reads a file without keeping it open, so that its owner can always replace it.
type fileOnDisk string

func (path fileOnDisk) ReadAt(buffer []byte, offset int64) (int, error) {
	file, _, err := disk.Open(string(path))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.ReadAt(buffer, offset)
}

// noteUnread tells of the test reports in a folder or a zip that no reader takes, so that they never pass unseen.
func (s *search) noteUnread(top string) {
	unread := find.UnreadIn(top)
	for _, holder := range slices.Sorted(maps.Keys(s.previewsNow)) {
		if disk.Within(top, holder) {
			unread = append(unread, s.previewsNow[holder].unread...)
		}
	}
	for _, file := range unread {
		s.Problems, s.Missing = append(s.Problems, result.Line(file.Path+": "+file.Reason)), true
	}
}
