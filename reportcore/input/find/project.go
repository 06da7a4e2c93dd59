package find

import (
	"context"
	"maps"
	"os"
	"path/filepath"

	"pytest-report-lsp/reportcore/input/pytestconfig"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
)

// projectFolder is a folder in which pytest may be run, as it is now.
type projectFolder struct {
	Folder
	looks      map[string]Listing // of the conventional folders that it has
	configured []configured
	unread     []Passed // configuration files
}

func readFolder(path string) Folder {
	entries, err := disk.ReadDir(path)
	return Folder{Path: path, Entries: entries, Err: err}
}

// readProjects does most of a search's reading at once, as a workspace can have hundreds of projects.
func (f *finder) readProjects(roots []string, discovering bool) []projectFolder {
	projects := make([]projectFolder, len(roots))
	err := parallel.Each(context.Background(), parallel.Cores, len(roots), func(_ *struct{}, i int) {
		p := &projects[i]
		p.Folder = readFolder(roots[i])
		p.readConfiguration()
		if discovering {
			p.lookInConventionalFolders(f.listedReports)
		}
	})
	if err != nil {
		panic(err)
	}
	return projects
}

func (p *projectFolder) lookInConventionalFolders(known map[string]bool) {
	p.looks = map[string]Listing{p.Path: listFolder(p.Folder, known)}
	for _, name := range conventionalFolders {
		if has(p.Entries, name) {
			folder := filepath.Join(p.Path, name)
			p.looks[folder] = listFolder(readFolder(folder), known)
		}
	}
}

// readConfiguration reads all of a project's configuration files, since pytest -c can choose any of them.
func (p *projectFolder) readConfiguration() {
	for _, name := range pytestconfig.Files {
		if !has(p.Entries, name) {
			continue
		}
		path := filepath.Join(p.Path, name)
		named, err := readConfig(path)
		if err != nil {
			p.unread = append(p.unread, Passed{path, "its pytest configuration was not read: " + err.Error()})
		}
		p.configured = append(p.configured, named...)
	}
	words, _ := pytestconfig.Split(os.Getenv(addoptsVariable)) // pytest itself refuses bad quoting.
	for kind, path := range pathOptions(words) {
		if path != "" {
			p.configured = append(p.configured, configured{target(kind), path, addoptsVariable})
		}
	}
}

// project takes a project's reports and caches.
func (f *finder) project(p projectFolder, discovering bool) {
	root := p.Path
	if p.Err != nil && root == f.folder {
		f.problem(root, disk.Cause(p.Err).Error(), "workspace folder")
	}
	f.watch(root)
	if discovering {
		f.conventional(p)
	}
	for _, file := range p.unread {
		f.pass(file.Path, file.Reason)
	}

	cache := configured{target: cacheTarget, path: CacheFolder}
	for _, c := range p.configured {
		if c.target == cacheTarget {
			cache = c
		} else if discovering {
			f.configuredReport(root, c)
		}
	}
	// The watch on a subproject sees its usual cache appear.
	if root == f.folder || cache.path != CacheFolder || has(p.Entries, CacheFolder) {
		lastFailed := filepath.Join(cache.resolve(root))
		f.cache(root, filepath.Join(lastFailed, "..", "..", ".."), discovering)
		f.watch(filepath.Dir(lastFailed))
	}
	for _, folder := range environmentCaches(root, p.Entries) {
		if f.cache(root, folder, discovering); disk.Exists(folder) {
			f.watch(filepath.Dir(filepath.Join(folder, lastFailedFile)))
		}
	}
}

// cache takes what one of a project's cache folders holds.
func (f *finder) cache(root, folder string, discovering bool) {
	if discovering {
		f.logsIn(folder)
	}
	lastFailed := filepath.Join(folder, lastFailedFile)
	if f.found.CacheRoots[lastFailed] == "" &&
		(disk.IsFile(lastFailed) || disk.IsFile(filepath.Join(filepath.Dir(lastFailed), SessionEnd))) {
		f.found.CacheRoots[lastFailed] = root
	}
}

// conventional takes the reports that lie directly in the usual folders, the plugin's first.
func (f *finder) conventional(p projectFolder) {
	maps.Copy(f.looks, p.looks)
	var looks []Listing
	for _, name := range conventionalFolders {
		folder := filepath.Join(p.Path, name)
		look, present := p.looks[folder]
		// The watch on a subproject sees the others appear.
		if p.Path == f.folder || present {
			f.watch(folder)
		}
		if present {
			f.offer(Candidate{Path: filepath.Join(folder, jsonReport), Origin: byConvention})
			looks = append(looks, look)
		}
	}
	for _, look := range looks {
		f.takeListed(f.folder, look, byConvention)
	}
}
