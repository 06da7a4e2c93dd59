package roots

import (
	"cmp"
	"io/fs"
	"path/filepath"
	"slices"

	"pytest-report-lsp/reportcore/input/format/mapped"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

// shape is an entry of pre_paths.
type shape struct {
	settings.Shape
	name, path pattern
	described  bool // it has a pre path other than "."
}

func compileShapes(entries []settings.Shape) []shape {
	if len(entries) == 0 {
		entries = []settings.Shape{{}}
	}
	shapes := make([]shape, len(entries))
	for i, entry := range entries {
		if len(entry.PrePaths) == 0 {
			entry.PrePaths = []settings.PrePath{{Path: ".", Plain: true}}
		}
		shapes[i] = shape{
			Shape: entry, name: compile(cmp.Or(entry.Name, "(?s).*")), path: compile(cmp.Or(entry.Path, "(?s).*")),
			described: slices.ContainsFunc(entry.PrePaths, func(p settings.PrePath) bool { return below(".", p.Path) != "." }),
		}
	}
	return shapes
}

// match is what a shape makes of a folder's name.
type match struct {
	label, category string
	showCategory    bool
}

func (m match) String() string {
	if m.showCategory && m.category != "" {
		return "(" + m.category + ") " + m.label
	}
	return m.label
}

// place is a pre path that exists: a folder where a walk starts.
type place struct {
	Folder, PrePath Level
}

// layout is what a root holds, as far as folders tell.
type layout struct {
	missing bool
	self    match // the root's own name, when only its sub folders or nothing is recognised
	places  []place
}

// recognise tries the described shapes on root, then on its sub folders, then
// every shape on root. A catch-all tried earlier would hide the sub folders.
func recognise(root string, shapes []shape) layout {
	found := layout{self: match{label: filepath.Base(root)}, missing: !disk.IsFolder(root)}
	if found.missing {
		return found
	}
	described := slices.DeleteFunc(slices.Clone(shapes), func(s shape) bool { return !s.described })
	if self, places := firstFit(root, described); places != nil {
		return layout{self: self, places: places}
	}
	if len(described) > 0 {
		found.places = subFolderPlaces(root, described)
	}
	if found.places == nil {
		if self, places := firstFit(root, shapes); places != nil {
			return layout{self: self, places: places}
		}
	}
	return found
}

func subFolderPlaces(root string, shapes []shape) []place {
	entries, _ := disk.ReadDir(root) // Exploring says why a root cannot be listed.
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return mapped.CompareLabels(a.Name(), b.Name()) })
	var all []place
	for _, entry := range entries {
		if entry.Type().IsRegular() || checkout.Dependencies.Covers(entry.Name()) {
			continue
		}
		sub, places := firstFit(filepath.Join(root, entry.Name()), shapes)
		for _, p := range places {
			p.Folder.Label = sub.String()
			all = append(all, p)
		}
	}
	return all
}

// firstFit finds the first shape that matches folder and has a pre path in it.
func firstFit(folder string, shapes []shape) (match, []place) {
	for _, s := range shapes {
		label, named := s.name.capture(filepath.Base(folder))
		if _, located := s.path.capture(filepath.ToSlash(folder)); !named || !located {
			continue
		}
		var places []place
		for _, prePath := range s.PrePaths {
			level := Level{Label: prePath.Name, Path: below(folder, prePath.Path)}
			if level.Label == "" && !prePath.Plain && level.Path != folder {
				level.Label = filepath.Base(level.Path)
			}
			if disk.IsFolder(level.Path) {
				places = append(places, place{Folder: Level{Path: folder}, PrePath: level})
			}
		}
		if places != nil {
			return match{label, s.Category, s.ShowCategory}, places
		}
	}
	return match{}, nil
}
