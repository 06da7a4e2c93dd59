package page

import (
	"bufio"
	"bytes"
	"strconv"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
)

// document is all that the page shows; web/data.js reads it. Whatever repeats
// is in it once, and referred to by index. Index 0 of each table means none.
type document struct {
	ID           string           `json:"id"` // under which the reader's settings are kept
	Title        string           `json:"title"`
	Exported     string           `json:"exported"`
	Facts        string           `json:"facts"`
	Duration     string           `json:"duration"`
	Partial      bool             `json:"partial,omitzero"`
	OnlyFailures bool             `json:"onlyFailures,omitzero"`
	Interrupted  bool             `json:"interrupted,omitzero"`
	Outcome      snapshot.Outcome `json:"outcome"`
	Caveats      string           `json:"caveats"`  // why the counts are not the whole truth
	RunNotes     []string         `json:"runNotes"` // how a run failed or died
	Notice       *notice          `json:"notice,omitzero"`
	Problems     []string         `json:"problems"`
	Sources      []origin         `json:"sources"`
	Series       []series         `json:"series"`
	Counters     []wording        `json:"counters"`

	// NoChanges stands for the counts of changes where nothing was compared.
	NoChanges string `json:"noChanges"`

	Lines        string    `json:"lines"`  // all that a search looks at, joined by newlines
	Messages     [][]int32 `json:"-"`      // as lines; see writeNumbers
	Pieces       []string  `json:"pieces"` // text that is not searched
	Files        []file    `json:"files"`
	Times        []moment  `json:"times"` // oldest first
	Durations    []string  `json:"durations"`
	Microseconds []int64   `json:"microseconds"` // of each of the durations
	Groups       []group   `json:"groups"`
	Cases        []record  `json:"-"`       // see writeNumbers
	Slowest      []int32   `json:"slowest"` // the timed cases
	Outline      []block   `json:"outline"`

	lines []string
}

// notice stands where the failures would.
type notice struct {
	State string `json:"state"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// origin is a live report, an explored root or one of its reports: what the page can be narrowed to.
type origin struct {
	Label    string `json:"label"`
	Facts    string `json:"facts"`
	Duration string `json:"duration"`
	HTML     *file  `json:"html,omitzero"`
	Path     string `json:"path,omitzero"` // only with HTML, for an editor to open it by
	Series   int32  `json:"series"`        // of its last run
	Root     *int32 `json:"root,omitzero"` // the origin that holds an explored report
}

// series is the runs of one environment, oldest first. A CI build is one run, whatever its shards.
type series struct {
	Name string    `json:"name"` // empty where there is only one
	Runs []pastRun `json:"runs"`
}

type pastRun struct {
	Order   result.Instant `json:"order"`
	Build   string         `json:"build,omitzero"`
	Number  string         `json:"number,omitzero"` // of its build, if that is short
	Name    string         `json:"name"`            // its build, and its date
	Failing int            `json:"failing"`
	Partial bool           `json:"partial,omitzero"`
	Title   string         `json:"title"`
}

// file is the target of a link, and the only place for an absolute path. In an export it has only a label.
type file struct {
	Label string `json:"label"`
	Path  string `json:"path,omitzero"`
	URL   string `json:"url,omitzero"`
}

type moment struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown"`
	OfFile   bool   `json:"ofFile,omitzero"`
}

// group is cases that are counted together. Group 0 is all of them.
type group struct {
	Kind   string `json:"kind"`
	Label  int32  `json:"label"`           // a line
	Parent int32  `json:"parent,omitzero"` // a file's type
	Source int32  `json:"source,omitzero"` // a line: the text of its link
	File   int32  `json:"file,omitzero"`
	Line   int32  `json:"line,omitzero"`

	whole string // tells apart errors whose labels were cut to the same text
}

// The kinds of group.
const (
	byType        = "type"
	byFailureType = "failureType"
	byFile        = "file"
	byCause       = "cause"
)

// record is one case.
type record [fieldCount]int32

// The fields of a record, in the order in which web/data.js reads them.
const (
	fieldName = iota // lines
	fieldSource
	fieldBadge
	fieldSnippet
	fieldNotes
	fieldBuild

	fieldFlags   // the counters that count it
	fieldMessage // one of the messages

	fieldSuite // groups
	fieldType
	fieldFailureType
	fieldCause

	fieldStatus // pieces
	fieldVerdict
	fieldTrend
	fieldEvidence
	fieldHistory
	fieldMarkdown
	fieldMarkdownRow

	fieldDuration
	fieldTime
	fieldFile
	fieldLine
	fieldOrigin
	fieldReruns
	fieldSameName // how many cases before it have its file and name
	fieldCount
)

func (r *record) is(c counter) bool { return r[fieldFlags]&(1<<c) != 0 }

// writeNumbers writes a member of a JSON object that is a list of lists, several times faster than reflection does.
func writeNumbers(out *bufio.Writer, name string, count int, list func(i int) []int32) {
	_, _ = out.WriteString(`"` + name + `":[`)
	var text []byte
	for i := range count {
		if text = text[:0]; i > 0 {
			text = append(text, ',')
		}
		text = append(text, '[')
		for _, number := range list(i) {
			if uint32(number) < 10 {
				text = append(text, '0'+byte(number), ',')
			} else {
				text = append(strconv.AppendInt(text, int64(number), 10), ',')
			}
		}
		text = append(bytes.TrimSuffix(text, []byte(",")), ']')
		_, _ = out.Write(text)
	}
	_, _ = out.WriteString("],")
}

// table holds each value once. Its first is the zero value.
type table[T comparable] struct {
	values  []T
	indexes map[T]int32
}

func newTable[T comparable](room int) *table[T] {
	return &table[T]{values: make([]T, 1, 1+room), indexes: make(map[T]int32, room)}
}

func (t *table[T]) add(value T) int32 {
	if value == t.values[0] {
		return 0
	}
	index, known := t.indexes[value]
	if !known {
		index = int32(len(t.values))
		t.indexes[value], t.values = index, append(t.values, value)
	}
	return index
}
