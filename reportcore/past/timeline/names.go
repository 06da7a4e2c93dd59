package timeline

import (
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/past/witness"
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

// With begins the name of a series that only its options tell from the others.
const With = "with "

// NameVariants adds to the names of witnessed series their interpreters, where two would share a name,
// and their options.
func NameVariants(names map[int]string, runs Runs) {
	notes, interpreters, distinct := map[int]*witness.Note{}, map[string]map[string]bool{}, map[string]bool{}
	for _, run := range runs {
		name, isShown := names[run.Series]
		if !isShown {
			continue
		}
		if distinct[name] = true; run.Witness != nil {
			if notes[run.Series] = run.Witness; interpreters[name] == nil {
				interpreters[name] = map[string]bool{}
			}
			interpreters[name][run.Witness.Interpreter] = true
		}
	}
	for series, note := range notes {
		name, severalInterpreters := names[series], len(interpreters[names[series]]) > 1
		if folder := filepath.Base(note.Interpreter); severalInterpreters && folder != name {
			name += " " + onlyWords(folder)
		}
		if options := With + onlyWords(note.Options.Label); note.Options.Key != "" &&
			(severalInterpreters || len(distinct) > 1) {
			name += " " + options
		} else if note.Options.Key != "" {
			name = options
		}
		names[series] = name
	}
}

// onlyWords leaves out what Markdown could take for more than text.
func onlyWords(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" -.=", r) {
			return r
		}
		return ' '
	}, text)
}
