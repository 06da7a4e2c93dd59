package reportcore

import (
	"path/filepath"
	"strings"

	"pytest-report-lsp/reportcore/input/find/roots"
	"pytest-report-lsp/reportcore/past/history"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/disk"
)

// lookUp finds the sources that an exploration's reports name, and their builds. It is nil for nil.
func lookUp(e *roots.Exploration, folders []snapshot.Folder) *snapshot.Exploration {
	if e == nil {
		return nil
	}
	found := &snapshot.Exploration{Exploration: e, Sources: map[snapshot.SourceName]string{}, Builds: map[string]string{}}
	for _, report := range e.Reports {
		if _, build, _ := history.BuildIn(e.Path, report.Path); build != "" {
			found.Builds[report.Path] = filepath.Base(build)
		}
		name := snapshot.SourceName{Folder: filepath.Dir(report.Path)}
		for i := 0; report.Run != nil && i < len(report.Run.Cases); i++ {
			name.Spelt = snapshot.SourceOf(report.Run, &report.Run.Cases[i])
			if _, known := found.Sources[name]; !known && name.Spelt != "" {
				found.Sources[name] = findSource(name, e.Path, folders)
			}
		}
	}
	return found
}

// findSource looks from the report's folder up to its root, then in the workspace. It is empty when there is no such file.
func findSource(name snapshot.SourceName, root string, folders []snapshot.Folder) string {
	path := filepath.FromSlash(strings.ReplaceAll(name.Spelt, `\`, "/"))
	var candidates []string
	// To touch a share that a report names would be to connect to it.
	if filepath.IsAbs(path) && len(filepath.VolumeName(path)) <= len("C:") {
		candidates = append(candidates, filepath.Clean(path))
	}
	for folder, below := name.Folder, ""; folder != below && disk.Within(root, folder); folder, below = filepath.Dir(folder), folder {
		candidates = append(candidates, filepath.Join(folder, path))
	}
	for _, folder := range folders {
		candidates = append(candidates, filepath.Join(folder.Path, path))
	}
	for _, candidate := range candidates {
		if disk.IsFile(candidate) {
			return candidate
		}
	}
	return ""
}
