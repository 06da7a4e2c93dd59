package plain

import (
	"path/filepath"
	"slices"
	"strings"
)

// A Phrase is words[From:To] of a list of words.
type Phrase struct{ From, To int }

// ShortestDistinct finds, in each list, the fewest words in a row that no other list has, or else takes them all.
// A phrase has at least fewest words. With atEnd, only the phrases that end a list are compared.
func ShortestDistinct[K comparable](lists map[K][]string, fewest int, atEnd bool) map[K]Phrase {
	chosen := make(map[K]Phrase, len(lists))
	for length := fewest; len(chosen) < len(lists); length++ {
		owners := map[string]int{} // how many lists have each phrase
		phrases := make(map[K][]string, len(lists))
		for key, words := range lists {
			phrases[key] = phrasesOf(words, length, atEnd)
			for phrase := range SetOf(phrases[key]) {
				owners[phrase]++
			}
		}
		for key, words := range lists {
			if _, done := chosen[key]; done {
				continue
			}
			if i := slices.IndexFunc(phrases[key], func(phrase string) bool { return owners[phrase] == 1 }); i >= 0 {
				to := len(words) - len(phrases[key]) + i + 1
				chosen[key] = Phrase{to - length, to}
			} else if length >= len(words) {
				chosen[key] = Phrase{0, len(words)}
			}
		}
	}
	return chosen
}

// phrasesOf lists the phrases of one length, from left to right.
func phrasesOf(words []string, length int, atEnd bool) (phrases []string) {
	for to := length; to <= len(words); to++ {
		if !atEnd || to == len(words) {
			phrases = append(phrases, strings.Join(words[to-length:to], "/"))
		}
	}
	return phrases
}

// PathEndings names each path by its shortest distinct ending of at least fewest segments, joined by slashes.
func PathEndings(paths []string, fewest int) []string {
	segments := make(map[string][]string, len(paths))
	for _, path := range paths {
		segments[path] = strings.Split(filepath.ToSlash(path), "/")
	}
	chosen, endings := ShortestDistinct(segments, fewest, true), make([]string, len(paths))
	for i, path := range paths {
		endings[i] = strings.Join(segments[path][chosen[path].From:], "/")
	}
	return endings
}
