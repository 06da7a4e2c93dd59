// Package layout says what the paths of reports mean: which files are one report over time, which are shards of one
// series, and which are in builds. Its functions touch no disk.
package layout

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

var (
	// A date with any time of day, or seconds or milliseconds since 1970.
	changingPart = sync.OnceValue(func() *regexp.Regexp {
		const date = `(?:19|20)\d\d[-_.]?(?:0[1-9]|1[0-2])[-_.]?(?:[0-2]\d|3[01])`
		const clock = `(?:[Tt_ .-]?[0-2]\d[-:_.h]?[0-5]\d(?:[-:_.m]?[0-5]\d)?(?:[.,_-]?\d{3,9})?Z?)?`
		return regexp.MustCompile(`(^|\D)(?:` + date + clock + `|[12]\d{9}(?:\.?\d{3,9})?)(\D|$)`)
	})
	shardNumber = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)((?:^|[^a-z])(?:shard|split|group|part|chunk)(?:s/|[-_. /])?)` +
			`\d+(?:[-_.]?of[-_.]?\d+|-\d+\b)?`)
	})
)

// LastingName is a report's path without a time stamp, which changes from run to run.
// Only what is below the folder is looked at.
func LastingName(folder, path string) string {
	return replaceBelow(folder, path, changingPart, "$1*$2")
}

// SeriesName is a path without a time stamp, and without a shard's number.
func SeriesName(folder, path string) string {
	path, _, _ = strings.Cut(path, repeatMark)
	return replaceBelow(folder, LastingName(folder, path), shardNumber, "$1*")
}

// replaced remembers names, as every load asks for those of all reports, and the patterns are slow.
var replaced struct {
	sync.Mutex
	names map[[3]string]string
}

const maxReplaced = 50_000

func replaceBelow(folder, path string, pattern func() *regexp.Regexp, with string) string {
	below := strings.TrimPrefix(path, folder)
	if !strings.ContainsAny(below, "0123456789") {
		return path
	}
	replaced.Lock()
	defer replaced.Unlock()
	key := [3]string{folder, path, with}
	if name, known := replaced.names[key]; known {
		return name
	} else if len(replaced.names)%maxReplaced == 0 {
		replaced.names = map[[3]string]string{}
	}
	name := filepath.ToSlash(below)
	// A match takes the character after it, which the next may need before it.
	for pattern().MatchString(name) {
		name = pattern().ReplaceAllString(name, with)
	}
	replaced.names[key] = path[:len(path)-len(below)] + filepath.FromSlash(name)
	return replaced.names[key]
}

// SharedWords counts the words of one path that another has too. Those that both end in count twice.
func SharedWords(a, b string) (count int) {
	words, others := wordsOf(a), wordsOf(b)
	for _, word := range others {
		if slices.Contains(words, word) {
			count++
		}
	}
	for i := 1; i <= min(len(words), len(others)) && words[len(words)-i] == others[len(others)-i]; i++ {
		count++
	}
	return count
}
