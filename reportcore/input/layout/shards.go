package layout

import (
	"path/filepath"
	"slices"
	"time"

	"pytest-report-lsp/reportcore/input/format/htmlreporter"
)

// WithoutMerged drops the plugin's shard files where the report that they were merged into is there too. A shard that
// ran again after the merge is news.
// written gives the zero time for a file in a build, whose download has lost its time.
func WithoutMerged[File any](files []File, pathOf func(File) string, written func(File) time.Time) []File {
	merged := map[string]File{}
	for _, file := range files {
		if folder, name := filepath.Split(pathOf(file)); name == htmlreporter.Files {
			merged[filepath.Clean(folder)] = file
		}
	}
	return slices.DeleteFunc(files, func(file File) bool {
		if filepath.Base(pathOf(file)) != htmlreporter.ShardFiles {
			return false
		}
		whole, found := merged[filepath.Join(pathOf(file), "..", "..", "..")]
		return found && !written(file).After(written(whole))
	})
}
