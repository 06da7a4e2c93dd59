package find

import (
	"path/filepath"
	"strings"
)

// Labels names each path by the fewest trailing segments that no other path
// ends with, and by at least two. Segments are joined by slashes.
func Labels(paths []string) []string {
	open := map[string][]string{} // segments, by path
	for _, path := range paths {
		open[path] = strings.Split(filepath.ToSlash(path), "/")
	}
	chosen := make(map[string]string, len(open))
	for length := 2; len(open) > 0; length++ {
		uses := map[string]int{}
		for path, segments := range open {
			chosen[path] = strings.Join(segments[max(len(segments)-length, 0):], "/")
			uses[chosen[path]]++
		}
		for path, segments := range open {
			if uses[chosen[path]] == 1 || length >= len(segments) {
				delete(open, path)
			}
		}
	}
	labels := make([]string, len(paths))
	for i, path := range paths {
		labels[i] = chosen[path]
	}
	return labels
}
