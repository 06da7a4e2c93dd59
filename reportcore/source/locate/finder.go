package locate

import "pytest-report-lsp/reportcore/source"

// Enclosing finds the declaration around a line of one version of a file, and the same in another.
type Enclosing func(f *Finder, before, now *source.File, line int) (was, is Site, found bool)

// A Finder is one state of the sources, with what has been worked out about it. It is not safe for concurrent use.
type Finder struct {
	// Projects are the folders above which no configuration is looked for.
	Projects []string
	source.Edits

	lookup    source.Lookup
	enclosing Enclosing
	changed   map[[2]Site]bool // whether two versions of a declaration differ
	memory    []any            // one value of each type
}

// NewFinder returns a Finder on these sources.
func NewFinder(lookup source.Lookup, enclosing Enclosing) *Finder {
	return &Finder{Edits: source.Edits{}, lookup: lookup, enclosing: enclosing, changed: map[[2]Site]bool{}}
}

// File returns the current version of a file, or nil.
func (f *Finder) File(path string) *source.File {
	if path == "" {
		return nil
	}
	return f.lookup(path)
}

// Remembered returns the value of a type that a language keeps for as long as the Finder lasts.
func Remembered[T any](f *Finder, create func() T) T {
	for _, value := range f.memory {
		if kept, ok := value.(T); ok {
			return kept
		}
	}
	value := create()
	f.memory = append(f.memory, value)
	return value
}
