// Package plain holds the small helpers that several packages share. It knows nothing of tests or reports.
package plain

import (
	"regexp"
	"sync"
)

// Regexp compiles a pattern when it is first used, so that no start of the program pays for all of them.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// SetOf is true for each of the items.
func SetOf[T comparable](items []T) map[T]bool {
	set := make(map[T]bool, len(items))
	for _, item := range items {
		set[item] = true
	}
	return set
}

// Memo returns the value under a key, and computes it first if the map has none.
func Memo[K comparable, V any](known map[K]V, key K, compute func() V) V {
	value, found := known[key]
	if !found {
		value = compute()
		known[key] = value
	}
	return value
}
