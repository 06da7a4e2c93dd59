package find

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

// longestGap bounds how long a run can take between archiving output.json and
// writing the next. After that, the run has died.
const longestGap = 10 * time.Minute

// reportsSetting takes the files, folders and globs that the user listed.
func (f *finder) reportsSetting(s settings.Settings) (missing []Passed, anyExists bool) {
	for _, path := range s.Reports {
		f.asked = !s.FromProject(path)
		path = filepath.Clean(path)
		f.entry = path
		var reason string
		switch {
		case disk.IsFolder(path):
			anyExists = true
			reason = f.namedFolder(path)
		case !disk.Exists(path) && strings.ContainsAny(beyondExisting(path), "*?[{"):
			reason = f.namedGlob(path)
			anyExists = anyExists || reason == ""
		default:
			reason = f.namedFile(path)
			anyExists = anyExists || reason == ""
		}
		if reason != "" {
			missing = append(missing, Passed{path, reason})
		}
	}
	f.entry, f.asked = "", false
	return missing, anyExists
}

// namedFile, like its two siblings, returns why nothing was found, or "".
func (f *finder) namedFile(path string) (reason string) {
	f.watch(filepath.Dir(path))
	if f.offer(Candidate{Path: path, Origin: bySetting, Named: true}) {
		return ""
	}
	if isRotating(path) {
		f.pass(path, "moved to the archive; the next is not written yet")
		return ""
	}
	if filepath.Ext(path) == "" {
		f.watch(path) // It may come as a folder.
	}
	if _, err := os.Stat(path); err != nil {
		return disk.Cause(err).Error()
	}
	return ""
}

// isRotating reports whether the plugin has archived a report and not yet
// ended that run, whose last act is to write the HTML.
func isRotating(report string) bool {
	if filepath.Base(report) != jsonReport {
		return false
	}
	archived := modified(filepath.Join(filepath.Dir(report), archiveFolder))
	if clock.Since(archived) > longestGap {
		return false
	}
	pages := oldestFirst(htmlFiles(filepath.Dir(report)))
	return len(pages) > 0 && archived.After(modified(pages[len(pages)-1]))
}

func (f *finder) namedFolder(folder string) (reason string) {
	if !f.asked && f.isOutside(disk.Real(folder)) {
		return errOutside.Error()
	}
	entries, err := disk.ReadDir(folder)
	if err != nil {
		f.watch(folder)
		return disk.Cause(err).Error()
	}
	var entered []string
	s := listTree(context.Background(), folder, maxEntries, func(folder string) { entered = append(entered, folder) })
	// A report that was copied here may have been given another name.
	for _, entry := range entries {
		name := entry.Name()
		if path := filepath.Join(folder, name); format.TakesExtension(name) && !format.TakesName(name) &&
			!IsTemporary(name) && Sniff(path) == nil {
			s.Reports = append(s.Reports, path)
		}
	}
	// A folder of downloaded artifacts has only zips.
	if len(s.Reports) == 0 {
		for _, entry := range entries {
			if hasExtension(entry.Name(), ".zip") {
				s.Reports = append(s.Reports, filepath.Join(folder, entry.Name()))
			}
		}
	}
	before := f.offered
	f.watchNewest(folder, entered, settingWatches)
	f.takeListed(folder, s, bySetting)
	f.noteUnread(folder)
	if f.offered == before && !isRotating(filepath.Join(folder, jsonReport)) {
		return "no report in this folder"
	}
	return ""
}

func (f *finder) namedGlob(path string) (reason string) {
	pattern := beyondExisting(path)
	g, err := f.glob(strings.TrimSuffix(path, pattern), filepath.ToSlash(pattern), !f.asked)
	if err != nil {
		return err.Error()
	}
	f.watchNewest(g.base, g.read, settingWatches)
	if g.bounded || len(g.matches) > maxOpened {
		f.bounded(path)
	}
	before, searched := f.offered, ""
	var s Listing
	for _, match := range g.matches[:min(len(g.matches), maxOpened)] {
		switch {
		case disk.IsFolder(match):
			if searched == "" || !disk.Within(searched, match) {
				f.namedFolder(match)
				searched = match
			}
		case IsTemporary(filepath.Base(match)):
		default:
			f.noteUnread(match)
			if err := Sniff(match); err == nil || hasExtension(match, ".zip") || errors.Is(err, fs.ErrPermission) {
				s.Reports = append(s.Reports, match)
			} else {
				s.Others = append(s.Others, Passed{match, err.Error()})
			}
		}
	}
	f.takeListed(g.base, s, bySetting)
	rotating := func(folder string) bool { return isRotating(filepath.Join(folder, jsonReport)) }
	if f.offered == before && !slices.ContainsFunc(g.read, rotating) {
		return "no report matches"
	}
	return ""
}

// beyondExisting is the end of a path, after its longest start that is a
// folder. A bracket in the name of an existing folder is no wildcard.
func beyondExisting(path string) string {
	folder := filepath.Dir(path)
	for !disk.IsFolder(folder) && filepath.Dir(folder) != folder {
		folder = filepath.Dir(folder)
	}
	return strings.TrimLeft(strings.TrimPrefix(path, folder), string(filepath.Separator))
}
