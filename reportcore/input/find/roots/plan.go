// Package roots lists the reports under the folders of test_roots, each with its place in the tree.
package roots

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/plain"
)

// Root is one configured folder of reports.
type Root struct {
	Path     string
	Label    string // ready to show, with "(category) " where that is due
	Category string // of the pre_paths entry that recognises the folder itself
	// Grouped roots go under a line for their category. Plan puts them side by side.
	Grouped bool
	Missing bool // no folder is at Path
	// Unrecognised is set when no pre_paths entry fits the folder or one directly in it.
	Unrecognised bool
	Live         bool // inside the workspace folder
	// Implied is set when Path is the workspace folder, standing in for test_roots.
	Implied bool

	// Unasked is set when the project's own settings or links lead outside the workspace to this root.
	// It is explored only when the user asks for it by its path.
	Unasked bool

	workspace string // its real path
	shapes    []shape
	suites    []suite
	places    []place // as Plan found them
}

// Plan lists the roots in the order of the tree. It looks at each folder and
// at most at its direct sub folders, and opens no file.
func Plan(s settings.Settings, folder string) []Root {
	configured, implied := s.TestRoots, len(s.TestRoots) == 0
	if implied {
		if len(s.TestSuites) == 0 {
			return nil
		}
		configured = []settings.TestRoot{{Path: folder}}
	}
	shapes, suites := compileShapes(s.PrePaths), compileSuites(s.TestSuites)
	workspace := disk.Real(folder)
	var drafts []draft
	for _, entry := range configured {
		path := filepath.Clean(entry.Path)
		if slices.ContainsFunc(drafts, func(d draft) bool { return d.Path == path }) {
			continue
		}
		found, live := recognise(path, shapes), disk.Within(workspace, disk.Real(path))
		drafts = append(drafts, draft{written: entry.Name, self: found.self, Root: Root{
			Path: path, Category: found.self.category, Implied: implied,
			Missing: found.missing, Unrecognised: !found.missing && len(found.places) == 0,
			Live: live, Unasked: !live && (s.FromProject(entry.Path) || disk.Within(folder, path)), workspace: workspace,
			shapes: shapes, suites: suites, places: found.places,
		}})
	}
	return arrange(drafts, s.GroupRootFoldersByCategory)
}

// draft is a root before its label and position, which depend on the others.
type draft struct {
	Root
	written string // the name in the settings
	self    match
}

func arrange(drafts []draft, grouping bool) []Root {
	members, first := map[string]int{}, map[string]int{}
	for i, d := range slices.Backward(drafts) {
		members[d.Category]++
		first[d.Category] = i
	}
	lines := make([][]Root, len(drafts))
	for i, d := range drafts {
		d.Grouped = grouping && d.Category != "" && members[d.Category] > 1
		d.Label = d.written
		if d.Label == "" {
			self := d.self
			self.label = distinguishingParents(d.Path, drafts) + self.label
			// Under grouping, the category is said once: by its line, or else by its one root.
			self.showCategory = grouping && !d.Grouped || !grouping && self.showCategory
			d.Label = self.String()
		}
		if d.Grouped {
			i = first[d.Category]
		}
		lines[i] = append(lines[i], d.Root)
	}
	return slices.Concat(lines...)
}

// distinguishingParents is the fewest parent folders, each with its slash, that
// tell path from the other roots that are labelled by the same folder name.
func distinguishingParents(path string, drafts []draft) string {
	paths := []string{path}
	for _, other := range drafts {
		if other.written == "" {
			paths = append(paths, other.Path)
		}
	}
	ending := plain.PathEndings(paths, 1)[0]
	return ending[:strings.LastIndexByte(ending, '/')+1]
}

// Mapping is a digest of the settings that decide what a file's cases are.
func (r Root) Mapping() string {
	var text []byte
	for _, s := range r.suites {
		text = fmt.Appendf(text, "%q", s.TestSuite)
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}

// Relabel gives a position from an earlier listing the labels that its folders have now.
func (r Root) Relabel(at Position) Position {
	if i := slices.IndexFunc(r.places, func(p place) bool { return p.PrePath.Path == at.PrePath.Path }); i >= 0 {
		at.Folder, at.PrePath = r.places[i].Folder, r.places[i].PrePath
	}
	return at
}
