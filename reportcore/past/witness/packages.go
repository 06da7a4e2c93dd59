package witness

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/system/disk"
)

// Packages is a digest of the names and versions of the installed packages. Zero means that they are not known.
type Packages uint64

// PackageChange is a package that differs between two runs. Its JSON form is a public interface.
type PackageChange struct {
	Name string `json:"name"`
	From string `json:"from"` // empty if it was not installed
	To   string `json:"to"`
}

// installed gives each package's version. Installers name its folder of metadata NAME-VERSION.dist-info.
func installed(folders []string) map[string]string {
	versions := map[string]string{}
	for _, folder := range slices.Backward(folders) { // An earlier folder hides a later one.
		entries, _ := disk.ReadDir(folder)
		for _, entry := range entries {
			extension := filepath.Ext(entry.Name())
			parts := strings.Split(strings.TrimSuffix(entry.Name(), extension), "-")
			if len(parts) >= 2 && (extension == ".dist-info" || extension == ".egg-info") {
				versions[strings.ToLower(strings.ReplaceAll(parts[0], "_", "-"))] = parts[1]
			}
		}
	}
	return versions
}

func digestOf(versions map[string]string) (digest Packages) {
	for name, version := range versions {
		digest += Packages(xxhash.Sum64String(name + " " + version))
	}
	return digest
}

func packagesName(digest Packages) string { return fmt.Sprintf("packages-%016x", uint64(digest)) }

// NotePackages fills in a note's packages from its site folders, and keeps their list once for all runs that share it.
func (n *Notes) NotePackages(note *Note) error {
	versions := installed(note.SiteFolders)
	note.Packages = digestOf(versions)
	if name := packagesName(note.Packages); note.Packages != 0 && !disk.IsFile(n.path(name)) {
		return n.save(name, versions)
	}
	return nil
}

// PackagesNow are those that are now installed where a run's were.
func (n *Note) PackagesNow() Packages { return digestOf(installed(n.SiteFolders)) }

// PackageChanges lists, by name, how two sets of packages differ. It is empty unless both are known.
func (n *Notes) PackageChanges(from, to Packages) (changes []PackageChange) {
	if n == nil || from == 0 || to == 0 || from == to {
		return nil
	}
	before, after := n.list(from), n.list(to)
	if before == nil || after == nil {
		return nil
	}
	both := maps.Clone(before)
	maps.Copy(both, after)
	for _, name := range slices.Sorted(maps.Keys(both)) {
		if before[name] != after[name] {
			changes = append(changes, PackageChange{name, before[name], after[name]})
		}
	}
	return changes
}

func (n *Notes) list(digest Packages) map[string]string {
	if versions := n.lists[digest]; versions == nil && n.load(packagesName(digest), &versions) {
		n.lists[digest] = versions
	}
	return n.lists[digest]
}
