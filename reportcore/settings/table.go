package settings

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// field is a key, as the user spelt it, and its decoded value.
type field struct {
	name  string
	value any
}

// table is a list and not a map, since one key has several spellings.
type table []field

// fold gives the spelling under which keys are compared.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// asTable lists the fields of a decoded table. A null is the same as no field.
func asTable(data any) (fields table, ok bool) {
	switch data := data.(type) {
	case nil:
		return nil, true
	case []any: // Lua has one spelling for an empty list and an empty table.
		return nil, len(data) == 0
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(data)) {
			if data[name] != nil {
				fields = append(fields, field{name, data[name]})
			}
		}
		return fields, true
	}
	return nil, false
}

// take removes and returns the fields with this name.
func (t *table) take(name string) (taken table) {
	name = fold(name)
	*t = slices.DeleteFunc(*t, func(f field) bool {
		matches := fold(f.name) == name
		if matches {
			taken = append(taken, f)
		}
		return matches
	})
	return taken
}

// section removes and returns what is nested under a name or written as name.key.
func (l *loader) section(source string, t *table, name string) (inside table) {
	for _, f := range t.take(name) {
		nested, _ := l.value(layer{source: source}, f).table()
		inside = append(inside, nested...)
	}
	*t = slices.DeleteFunc(*t, func(f field) bool {
		head, rest, _ := strings.Cut(f.name, ".")
		matches := fold(head) == fold(name)
		if matches {
			inside = append(inside, field{rest, f.value})
		}
		return matches
	})
	return inside
}
