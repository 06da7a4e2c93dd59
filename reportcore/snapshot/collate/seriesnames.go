package collate

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pytest-report-lsp/reportcore/past/history"
)

// A name is shown unquoted in Markdown, so it is made only of words and what joins them.
var (
	nameWord    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[\pL\pN]{1,40}(?:\.\d{1,3}\b)?`) })
	plainJoints = []string{"/", "-"}
	extensions  = []string{"xml", "json", "jsonl"}
)

// nameSeries calls each series on show by its environment, or else by what tells its report's path from the others.
func (x *collator) nameSeries() {
	paths, environments := map[int]string{}, map[int]string{}
	for run, session := range x.Sessions {
		if x.owners[run] == nil {
			continue
		}
		series := x.Runs[run].Series
		for _, record := range session.Records {
			environments[series] = cmp.Or(record.Environment, environments[series])
		}
		paths[series] = session.Records[0].Continues()
	}
	if len(paths) < 2 {
		return
	}
	words := map[int][]string{}
	for series, path := range paths {
		paths[series] = filepath.ToSlash(strings.TrimPrefix(history.SeriesName(x.Scope.Root, path), x.Scope.Root))
		words[series] = nameWord().FindAllString(paths[series], -1)
	}
	names, phrases := map[int]string{}, phrases{words: words}
	for series, path := range paths {
		const longest = 6
		if own := nameWord().FindAllString(environments[series], longest); own != nil {
			names[series] = strings.Join(own, "-")
			continue
		}
		from, to := phrases.distinct(series)
		names[series] = spell(path, max(from, to-longest), to)
	}
	for run := range x.Runs {
		x.Runs[run].SeriesName = names[x.Runs[run].Series]
	}
}

// phrases are the words in a row that the paths of series have.
type phrases struct {
	words  map[int][]string
	owners []map[string]int // by count of words less one: the only series that has a phrase, or -1
}

// distinct finds the fewest words in a row that only one series has, or else takes them all.
func (p *phrases) distinct(series int) (from, to int) {
	own := p.words[series]
	for count := 1; count < len(own); count++ {
		if count > len(p.owners) {
			p.owners = append(p.owners, p.ownersOf(count))
		}
		for from := range len(own) - count + 1 {
			if p.owners[count-1][strings.Join(own[from:from+count], " ")] == series {
				return from, from + count
			}
		}
	}
	return 0, len(own)
}

func (p *phrases) ownersOf(count int) map[string]int {
	owners := map[string]int{}
	for series, words := range p.words {
		for from := 0; from+count <= len(words); from++ {
			phrase := strings.Join(words[from:from+count], " ")
			if owner, known := owners[phrase]; known && owner != series {
				owners[phrase] = -1
			} else {
				owners[phrase] = series
			}
		}
	}
	return owners
}

// spell writes some of a path's words.
func spell(path string, from, to int) (name string) {
	spans := nameWord().FindAllStringIndex(path, -1)[from:to]
	for i, span := range spans {
		word := path[span[0]:span[1]]
		if i > 0 {
			joint := path[spans[i-1][1]:span[0]]
			if isExtension := joint == "." && slices.Contains(extensions, word); !isExtension && !slices.Contains(plainJoints, joint) {
				joint = "-"
			}
			name += joint
		}
		name += word
	}
	return name
}
