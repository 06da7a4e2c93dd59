package timeline

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/system/plain"
)

const maxNameWords = 6

// A name is shown unquoted in Markdown, so it is made only of words and what joins them.
var nameWord = plain.Regexp(`[\pL\pN]{1,40}(?:\.\d{1,3}\b)?`)

// SeriesNames calls each series by its environment, or else by what tells its report's path from the others.
// The maps are by series, and paths have slashes.
func SeriesNames(paths, environments map[int]string) map[int]string {
	words, names := map[int][]string{}, map[int]string{}
	for series, path := range paths {
		words[series] = nameWord().FindAllString(path, -1)
	}
	for series, phrase := range plain.ShortestDistinct(words, 1, false) {
		if environment := nameWord().FindAllString(environments[series], maxNameWords); environment != nil {
			names[series] = strings.Join(environment, "-")
		} else {
			names[series] = spell(paths[series], max(phrase.From, phrase.To-maxNameWords), phrase.To)
		}
	}
	return names
}

// spell writes some of a path's words. A dash replaces whatever joins them, but for a slash or an extension's dot.
func spell(path string, from, to int) (name string) {
	spans := nameWord().FindAllStringIndex(path, -1)[from:to]
	for i, span := range spans {
		word := path[span[0]:span[1]]
		if i > 0 {
			joint := path[spans[i-1][1]:span[0]]
			isExtension := joint == "." && slices.Contains([]string{"xml", "json", "jsonl"}, word)
			if joint != "/" && !isExtension {
				joint = "-"
			}
			name += joint
		}
		name += word
	}
	return name
}
