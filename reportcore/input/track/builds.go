package track

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"pytest-report-lsp/reportcore/input/find"
	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/input/format"
	"pytest-report-lsp/reportcore/input/layout"
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

// maxBuildEntries bounds the files and folders that are listed in a folder of builds.
const maxBuildEntries = 500_000

// Builds are those of one folder, oldest first. Only the files of the last are Reports.
type Builds struct {
	Pattern string // a build's path with a * for its name
	Folder  settings.Folder
	All     []*layout.Build
	Dropped []string // environments whose reports are not missed

	files map[*layout.Build][]wanted
}

// Newest is the build that is current.
func (b *Builds) Newest() *layout.Build { return b.All[len(b.All)-1] }

// Window is how many of the last builds count.
func (b *Builds) Window() int {
	if !b.Folder.History.Enabled {
		return 1
	}
	return b.Folder.History.MaxBuilds
}

// listBuilds lists the reports in the folders that the builds setting names.
func (s *search) listBuilds(folder settings.Folder, byPattern map[string]*Builds) (files []wanted) {
	for _, entry := range folder.Builds {
		top := disk.Real(entry)
		confined := folder.FromProject(entry)
		entries, err := disk.ReadDir(top)
		if confined && !disk.Within(folder.Path, top) {
			entries, err = nil, errors.New("a project's own settings cannot read builds outside the workspace; "+
				"name them with --builds or in your own settings")
		} else {
			s.Watched = append(s.Watched, top)
		}
		var found []wanted
		walker := find.Walker{Limit: maxBuildEntries, Skip: checkout.Samples}
		complete := err != nil || walker.Run(s.ctx, top, func(f find.Folder) func() bool {
			return func() bool {
				found = append(found, buildFilesIn(f, f.Path == top, confined, folder)...)
				return true
			}
		})
		found = s.open(found)
		switch {
		case err != nil:
			err = disk.Cause(err)
		case !complete:
			err = fmt.Errorf("the search for builds ended at its bound of %d files", maxBuildEntries)
		case len(found) == 0:
			err = errors.New("no build in this folder has a report")
		}
		if err != nil {
			s.Problems = append(s.Problems, result.Line(fmt.Sprintf("%s: %s (builds setting)", entry, err)))
			s.Missing = true
			continue
		}
		builds := &Builds{Pattern: filepath.Join(top, "*"), Folder: folder}
		byPattern[builds.Pattern], files = builds, append(files, found...)
		for _, child := range entries {
			path := filepath.Join(top, child.Name())
			if !slices.ContainsFunc(s.LeftOut, func(file string) bool { return disk.Within(path, file) }) {
				builds.All = append(builds.All, newBuild(top, path))
			}
		}
	}
	return files
}

// buildFilesIn lists a folder's zips and files with a report's name. A file that is a build itself can have any name.
func buildFilesIn(f find.Folder, anyName, confined bool, folder settings.Folder) (files []wanted) {
	add := func(path string, refusal error) {
		file := fileAt(find.Candidate{Path: path, LastingName: path, Origin: "builds setting"}, folder, format.Read)
		file.refusal = refusal
		files = append(files, file)
	}
	if f.Err != nil && !disk.IsMissing(f.Err) {
		add(f.Path, disk.Cause(f.Err))
	}
	for _, entry := range f.Entries {
		name, path := entry.Name(), filepath.Join(f.Path, entry.Name())
		named := isZip(name) || format.TakesName(name) || anyName && format.TakesExtension(name)
		if !entry.IsDir() && !find.IsTemporary(name) && named &&
			(entry.Type().IsRegular() || !confined || disk.Within(folder.Path, disk.Real(path))) {
			add(path, nil)
		}
	}
	return files
}

func newBuild(parent, path string) *layout.Build {
	name := filepath.ToSlash(path[len(strings.TrimSuffix(parent, string(filepath.Separator)))+1:])
	if isZip(name) || format.TakesExtension(name) {
		name = strings.TrimSuffix(name, filepath.Ext(name))
	}
	return &layout.Build{Path: path, Name: result.Line(name)}
}

// byBuild takes the files that are in builds, whether the settings or their folders' names say so.
// Of those it leaves only each newest build's, under their lasting names.
func (s *search) byBuild(folder settings.Folder, project string, files []wanted) (reports []wanted) {
	byPattern, byPath := map[string]*Builds{}, map[string]*layout.Build{}
	filesOf := map[*layout.Build][]wanted{}
	inBuilds, mappings := s.listBuilds(folder, byPattern), map[string]wanted{}
	for _, builds := range byPattern {
		for _, build := range builds.All {
			byPath[build.Path] = build
		}
	}
	buildOf := func(path string) *layout.Build {
		for byPath[path] == nil && path != filepath.Dir(path) {
			path = filepath.Dir(path)
		}
		return byPath[path]
	}
	var undated, unnamed []wanted
	for _, file := range files {
		if buildOf(file.Path) == nil {
			unnamed = append(unnamed, file)
		} else if file.UnderRoot {
			mappings[file.Path] = file
		}
	}
	for _, file := range unnamed {
		parent, path, pattern := layout.BuildIn(cmp.Or(file.top, project), file.Path)
		if path == "" && file.refusal != nil {
			parent, path, pattern = layout.BuildIn(project, filepath.Join(file.Path, "refused"))
		}
		// A dated path in pytest's own configuration is of runs on this machine.
		if path == "" || file.LastingName != file.Path {
			reports = append(reports, file)
			continue
		}
		if byPattern[pattern] == nil {
			byPattern[pattern] = &Builds{Pattern: pattern, Folder: folder}
		}
		if byPath[path] == nil {
			byPath[path] = newBuild(parent, path)
			byPattern[pattern].All = append(byPattern[pattern].All, byPath[path])
		}
		if file.IsPacked() || file.refusal != nil {
			inBuilds = append(inBuilds, file)
		} else {
			undated = append(undated, file)
		}
	}
	for _, file := range append(inBuilds, s.open(undated)...) {
		if mapping, found := mappings[file.Path]; found {
			file.read, file.UnderRoot = mapping.read, true
		}
		file.Build = buildOf(file.Path)
		if file.Build != nil {
			filesOf[file.Build] = append(filesOf[file.Build], file)
		}
	}
	for _, pattern := range slices.Sorted(maps.Keys(byPattern)) {
		builds := byPattern[pattern]
		builds.files, builds.Dropped = filesOf, s.Dropped
		builds.arrange()
		if len(builds.All) > 0 && !slices.ContainsFunc(s.Builds, func(b *Builds) bool { return b.Pattern == pattern }) {
			newest := builds.Newest()
			s.Builds, s.Watched = append(s.Builds, builds), append(s.Watched, filepath.Dir(newest.Path))
			reports = append(reports, filesOf[newest]...)
			if disk.IsFolder(newest.Path) {
				s.Watched = append(s.Watched, newest.Path)
			}
			s.dropFromRoots(builds)
			if slices.ContainsFunc(folder.Builds, func(named string) bool { return disk.Within(disk.Real(named), pattern) }) {
				s.noteUnread(newest.Path)
			}
		}
	}
	return withoutMerged(reports)
}

// arrange names the builds' files, and puts the builds in order.
func (b *Builds) arrange() {
	shapes := map[string]bool{}
	for _, build := range b.All {
		b.nameFiles(build)
		if len(build.Files) > 0 {
			shapes[layout.ShapeOf(build.Name)] = true
		}
	}
	// A build that left no report at all is told from any other folder by its name.
	b.All = slices.DeleteFunc(b.All, func(build *layout.Build) bool {
		return len(build.Files) == 0 &&
			(!shapes[layout.ShapeOf(build.Name)] || !isZip(build.Path) && !disk.IsFolder(build.Path))
	})
	b.All = layout.InOrder(b.All)
}

func (b *Builds) nameFiles(build *layout.Build) {
	files := withoutMerged(b.files[build])
	slices.SortFunc(files, func(x, y wanted) int { return strings.Compare(x.Path, y.Path) })
	for i := range files {
		file := &files[i]
		file.LastingName, file.Earlier = build.Add(b.Pattern, file.Path, file.listed, file.start), nil
	}
	b.files[build] = files
}

// dropFromRoots leaves a root only the newest build's files to show.
func (s *search) dropFromRoots(builds *Builds) {
	older := map[string]bool{}
	for _, build := range builds.All[:len(builds.All)-1] {
		for _, file := range build.Files {
			older[file.Path] = true
		}
	}
	for i := range s.Roots {
		s.Roots[i].Files = slices.DeleteFunc(slices.Clone(s.Roots[i].Files),
			func(f roots.File) bool { return older[f.Path] })
	}
}

// ReadEarlier reads, in parallel, the files of the earlier builds in the window that are not known.
// It hands them to take one at a time, and returns a line for each that cannot be read.
func (b *Builds) ReadEarlier(
	ctx context.Context, known func(layout.BuildFile) bool, take func(*layout.Build, *File),
) (problems []string) {
	var unread []*wanted
	window := b.All[max(0, len(b.All)-b.Window()):]
	for _, build := range window[:len(window)-1] {
		for i, file := range build.Files {
			if !known(file) {
				unread = append(unread, &b.files[build][i])
			}
		}
	}
	var mu sync.Mutex
	failed := func(file *wanted, err error) {
		mu.Lock()
		defer mu.Unlock()
		problems = append(problems, result.Line(file.Path+": "+err.Error()))
	}
	inParallel(unread, func(_ *struct{}, file *wanted) {
		if ctx.Err() != nil {
			return
		}
		data, stamp, err := file.whole(nil)
		var run *result.Run
		if err == nil {
			run, err = file.read(data)
		}
		if err != nil {
			failed(file, err)
		} else if len(run.Cases) > 0 {
			earlier := NewFile(file.LastingName, file.Path, stamp, run)
			mu.Lock()
			defer mu.Unlock()
			take(file.Build, earlier)
		}
	}, failed)
	slices.Sort(problems)
	return problems
}

// Lacking stands for a report that the newest build should have and has not.
func (b *Builds) Lacking(name, why string) *Report {
	newest := b.Newest()
	candidate := find.Candidate{Path: newest.PathOf(b.Pattern, name), LastingName: name, Origin: "an earlier build",
		Named: true}
	return &Report{wanted: wanted{Candidate: candidate, Folder: b.Folder, Build: newest}, Problem: errors.New(why)}
}
