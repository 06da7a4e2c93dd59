package plain

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

func TestShortestDistinctTakesTheFirstPhraseThatNoOtherListHas(t *testing.T) {
	lists := map[string][]string{}
	want := map[string]Phrase{
		"ci linux old xml": {1, 3}, "ci linux new xml": {2, 3}, "ci mac old xml": {1, 2}, "ci xml": {0, 2},
		"ci": {0, 1}, "": {0, 0}, "win win ci": {0, 1},
	}
	for text := range want {
		lists[text] = strings.Fields(text)
	}
	if got := ShortestDistinct(lists, 1, false); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestPathEndingsComparesOnlyEndings(t *testing.T) {
	got := PathEndings([]string{"/w/a/out", "/w/b/out", "/w/a", "/w/a"}, 1)
	if want := []string{"a/out", "b/out", "a", "a"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
