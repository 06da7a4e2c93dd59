package page

// document is all that the page shows; web/data.js reads it. Whatever repeats
// is in it once, and referred to by index. Index 0 of each table means none.
type document struct {
	ID           string    `json:"id"` // under which the reader's settings are kept
	Title        string    `json:"title"`
	Exported     string    `json:"exported"`
	Facts        string    `json:"facts"`
	Duration     string    `json:"duration"`
	Partial      bool      `json:"partial,omitzero"`
	OnlyFailures bool      `json:"onlyFailures,omitzero"`
	Interrupted  bool      `json:"interrupted,omitzero"`
	Notice       *notice   `json:"notice,omitzero"`
	Problems     []string  `json:"problems"`
	Sources      []origin  `json:"sources"`
	Counters     []wording `json:"counters"`

	Lines    string   `json:"lines"`    // all that a search looks at, joined by newlines
	Messages [][]int  `json:"messages"` // as lines
	Pieces   []string `json:"pieces"`   // text that is not searched
	Files    []file   `json:"files"`
	Times    []moment `json:"times"` // oldest first
	Groups   []group  `json:"groups"`
	Cases    []record `json:"cases"`
	Slowest  []int    `json:"slowest"` // the timed cases
	Outline  []block  `json:"outline"`

	lines []string
}

// notice stands where the failures would.
type notice struct {
	State string `json:"state"`
	Title string `json:"title"`
	Text  string `json:"text"`
}

// origin is a live report or an explored root: what the page can be narrowed to.
type origin struct {
	Label    string    `json:"label"`
	Facts    string    `json:"facts"`
	Duration string    `json:"duration"`
	HTML     *file     `json:"html,omitzero"`
	Path     string    `json:"path,omitzero"` // only with HTML, for an editor to open it by
	Builds   []pastRun `json:"builds"`
}

type pastRun struct {
	Date    string `json:"date"`
	Failing int    `json:"failing"`
	Title   string `json:"title"`
}

// file is the target of a link, and the only place for an absolute path.
type file struct {
	Label string `json:"label"`
	Path  string `json:"path"`
	URL   string `json:"url"`
}

type moment struct {
	Text     string `json:"text"`
	Markdown string `json:"markdown"`
	OfFile   bool   `json:"ofFile,omitzero"`
}

// group is cases that are counted together. Group 0 is all of them.
type group struct {
	Kind   string `json:"kind"`
	Label  int    `json:"label"`           // a line
	Parent int    `json:"parent,omitzero"` // a file's type
	Source int    `json:"source,omitzero"` // a line: the text of its link
	File   int    `json:"file,omitzero"`
	Line   int    `json:"line,omitzero"`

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
type record [fieldCount]int

// The fields of a record, in the order in which web/data.js reads them.
const (
	fieldName = iota // lines
	fieldSource
	fieldBadge
	fieldSnippet
	fieldNotes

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
	fieldTrail
	fieldDuration
	fieldMarkdown
	fieldMarkdownRow

	fieldMicroseconds
	fieldTime
	fieldFile
	fieldLine
	fieldOrigin
	fieldTimeline // the origin whose builds the trail follows
	fieldReruns
	fieldNamesakes // how many cases before it have its file and name
	fieldCount
)

func (r *record) is(c counter) bool { return r[fieldFlags]&(1<<c) != 0 }

// table holds each value once. Its first is the zero value.
type table[T comparable] struct {
	values  []T
	indexes map[T]int
}

func newTable[T comparable]() *table[T] {
	var zero T
	return &table[T]{values: []T{zero}, indexes: map[T]int{zero: 0}}
}

func (t *table[T]) add(value T) int {
	index, known := t.indexes[value]
	if !known {
		index = len(t.values)
		t.indexes[value], t.values = index, append(t.values, value)
	}
	return index
}
