package discover

import (
	"path/filepath"
	"strings"
)

// Labels names each path by the fewest trailing segments that no other path
// ends with, and by at least two. Segments are joined by slashes.
func Labels(paths []string) []string {
	open := map[string][]string{} // segments, by path
	for _, path := range paths {
		open[path] = strings.Split(filepath.ToSlash(spoken(path)), "/")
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

// spoken calls one of the plugin's logs after its environment. Its file's name is long, and is another at each run.
func spoken(path string) string {
	cache, inFolder := strings.CutSuffix(filepath.Dir(path), filepath.FromSlash("/"+logFolder))
	match := logName().FindStringSubmatch(filepath.Base(path))
	if !inFolder || match == nil {
		return path
	}
	return filepath.Join(filepath.Dir(cache), "pytest ("+strings.TrimSuffix(match[1][1:], ".jsonl")+")")
}
