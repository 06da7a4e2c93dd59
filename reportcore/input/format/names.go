package format

import (
	"path"
	"slices"
	"strings"
	"sync"
)

// Files lists the patterns for the names that reports have, such as "*.xml".
var Files = sync.OnceValue(func() (patterns []string) {
	for _, r := range byteReaders {
		patterns = append(patterns, r.files)
	}
	for _, r := range xmlReaders {
		patterns = append(patterns, r.files)
	}
	return slices.Compact(patterns)
})

// TakesName reports whether a file with this base name may be a report.
func TakesName(name string) bool {
	return TakesExtension(name) && slices.ContainsFunc(Files(), func(pattern string) bool {
		matched, _ := path.Match(pattern, strings.ToLower(name))
		return matched
	})
}

// TakesExtension reports whether a file may be a report that was given another name.
func TakesExtension(name string) bool {
	extension := path.Ext(name)
	return slices.ContainsFunc(Files(), func(pattern string) bool {
		return strings.EqualFold(path.Ext(pattern), extension)
	})
}
