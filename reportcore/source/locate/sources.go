package locate

import "pytest-report-lsp/reportcore/source"

// Enclosing finds the declaration around a line of one version of a file, and the same in another.
type Enclosing func(s *Sources, before, now *source.File, line int) (was, is Site, found bool)

// Sources are one state of the source files, with what has been worked out about them.
// They are not safe for concurrent use.
type Sources struct {
	// Projects are the folders above which no configuration is looked for.
	Projects []string
	source.Edits

	lookup    source.Lookup
	enclosing Enclosing
	changed   map[[2]Site]bool // whether two versions of a declaration differ
	memory    []any            // one value of each type
}

// NewSources reads its files through lookup.
func NewSources(lookup source.Lookup, enclosing Enclosing) *Sources {
	return &Sources{Edits: source.Edits{}, lookup: lookup, enclosing: enclosing, changed: map[[2]Site]bool{}}
}

// File returns the current version of a file, or nil.
func (s *Sources) File(path string) *source.File {
	if path == "" {
		return nil
	}
	return s.lookup(path)
}

// Remembered returns the value of a type that a language keeps for as long as the Sources last.
func Remembered[T any](s *Sources, create func() T) T {
	for _, value := range s.memory {
		if kept, ok := value.(T); ok {
			return kept
		}
	}
	value := create()
	s.memory = append(s.memory, value)
	return value
}
