package history

import (
	"encoding/binary"
	"errors"

	"pytest-report-lsp/reportcore/result"
)

// Document is a History as the store writes it. docs/store.md describes it.
type Document struct {
	Since  Instant         `json:"since,omitzero"`
	Marks  map[string]Mark `json:"marks,omitempty"`
	Suites []suiteDocument `json:"suites"`
	Builds []buildDocument `json:"builds"`
}

// suiteDocument is a stretch of the list of tests, which IDs index.
type suiteDocument struct {
	Suite     string   `json:"suite"`
	Ordinal   int32    `json:"ordinal,omitzero"`
	FirstSeen Instant  `json:"firstSeen"`
	Names     []string `json:"names"`
}

type buildDocument struct {
	Content  uint64         `json:"content,string"`
	Start    Instant        `json:"start"`
	Size     int64          `json:"size,omitzero"`
	Edited   bool           `json:"edited,omitzero"`
	Total    int            `json:"total"`
	Failing  int            `json:"failing"`
	Results  []byte         `json:"results"`
	Failures map[ID]Failure `json:"failures,omitempty"`
	Claims   map[ID]Claim   `json:"claims,omitempty"`
}

var errDamaged = errors.New("damaged history")

// Document returns the history in its stored form.
func (h *History) Document() Document {
	document := Document{Since: h.Since, Marks: h.Marks}
	var stretch *suiteDocument
	for _, test := range h.names.tests {
		if stretch == nil || stretch.Suite != test.Suite || stretch.Ordinal != test.Ordinal || stretch.FirstSeen != test.firstSeen {
			document.Suites = append(document.Suites, suiteDocument{Suite: test.Suite, Ordinal: test.Ordinal, FirstSeen: test.firstSeen})
			stretch = &document.Suites[len(document.Suites)-1]
		}
		stretch.Names = append(stretch.Names, test.Name)
	}
	for _, b := range h.Builds {
		document.Builds = append(document.Builds, buildDocument{
			Content: b.Content, Start: b.Start, Size: b.Size, Edited: b.Edited, Total: b.Total, Failing: b.Failing,
			Results: packResults(b), Failures: b.Failures, Claims: b.Claims,
		})
	}
	return document
}

// History checks a stored document and returns what it holds, fit to be merged.
func (d Document) History() (*History, error) {
	h := &History{Since: d.Since, Marks: d.Marks}
	for _, stretch := range d.Suites {
		for _, name := range stretch.Names {
			h.names.tests = append(h.names.tests, test{Key: Key{stretch.Suite, name, stretch.Ordinal}, firstSeen: stretch.FirstSeen})
		}
	}
	for _, b := range d.Builds {
		build := Build{
			Content: b.Content, Start: b.Start, Size: b.Size, Edited: b.Edited, Total: b.Total, Failing: b.Failing,
			Failures: b.Failures, Claims: b.Claims,
		}
		if !build.unpackResults(b.Results, h.Len()) || !keysBelow(b.Failures, h.Len()) || !keysBelow(b.Claims, h.Len()) {
			return nil, errDamaged
		}
		h.Builds = append(h.Builds, build)
	}
	return h, nil
}

// packResults writes one signed varint a test: 16 times the step from the ID
// that would come next, plus the outcome. In run order that is one byte.
func packResults(b Build) []byte {
	packed := make([]byte, 0, len(b.Tests))
	next := ID(0)
	for i, id := range b.Tests {
		packed = binary.AppendVarint(packed, int64(id-next)<<4|int64(b.Outcomes[i]))
		next = id + 1
	}
	return packed
}

func (b *Build) unpackResults(packed []byte, tests int) bool {
	b.Tests, b.Outcomes = make([]ID, 0, len(packed)), make([]Outcome, 0, len(packed))
	for id := int64(0); len(packed) > 0; id++ {
		value, size := binary.Varint(packed)
		id += value >> 4
		outcome := Outcome(value & 15)
		if size <= 0 || id < 0 || id >= int64(tests) || outcome.Status() > result.XFailed {
			return false
		}
		b.Tests, b.Outcomes, packed = append(b.Tests, ID(id)), append(b.Outcomes, outcome), packed[size:]
	}
	return true
}

func keysBelow[V any](values map[ID]V, tests int) bool {
	for id := range values {
		if id < 0 || int(id) >= tests {
			return false
		}
	}
	return true
}
