package outline

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"pytest-report-lsp/reportcore/system/plain"
)

// Table is the values from which a declaration makes its tests' names.
type Table struct {
	values, words func() map[string]bool
}

// NewTable returns a table that holds just these values.
func NewTable(values []string) *Table {
	return &Table{
		values: sync.OnceValue(func() map[string]bool { return plain.SetOf(values) }),
		words:  sync.OnceValue(func() map[string]bool { return plain.SetOf(wordsIn(values...)) }),
	}
}

// Has reports whether a value is in the table.
func (t *Table) Has(value string) bool { return t.values()[value] }

// couldFill reports whether the table could have made the parts of a generated name. Where one value
// ends and the next begins is not certain, so it is enough that each word is in some value.
func (t *Table) couldFill(name string, parts []string) bool {
	// A placeholder that its row does not fill is left as it is, or printed as a missing value.
	if slices.ContainsFunc(parts, func(part string) bool {
		return strings.ContainsAny(part, "%$") || part == "undefined" || part == "NaN"
	}) {
		return true
	}
	if len(parts) == 1 {
		return t.Has(parts[0]) || t.Has(strings.Trim(parts[0], `"'`))
	}
	return !slices.ContainsFunc(wordsIn(parts...), func(word string) bool {
		return !t.words()[word] && !slices.Contains(wordsIn(name), word)
	})
}

func wordsIn(texts ...string) []string {
	return strings.FieldsFunc(strings.Join(texts, " "), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}
