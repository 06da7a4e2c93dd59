package settings

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// value is something the user wrote, and where. Each conversion reports a
// value of the wrong kind as a problem, and is then not ok.
type value struct {
	loader              *loader
	source, prefix, key string
	author              author
	data                any
}

func (v value) problem(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	v.loader.report(fold(v.key)+message, fmt.Sprintf("%s: %s%s: %s", v.source, v.prefix, v.key, message))
}

func (v value) unknown() { v.problem("unknown key") }

func (v value) expected(kind string) {
	v.problem("expected %s, got %.80s", kind, asJSON(v.data))
}

func (v value) child(suffix string, data any) value {
	v.key, v.data = v.key+suffix, data
	return v
}

func (v value) table() (table, bool) {
	fields, ok := asTable(v.data)
	if !ok {
		v.expected("a table")
	}
	return fields, ok
}

func (v value) boolean() (bool, bool) {
	flag, ok := v.data.(bool)
	if !ok {
		v.expected("true or false")
	}
	return flag, ok
}

// count converts a whole number from 1 to most.
func count(most int) func(value) (int, bool) {
	return func(v value) (int, bool) {
		number, _ := v.data.(float64)
		if whole, ok := v.data.(int64); ok {
			number = float64(whole)
		}
		if number < 1 || number > float64(most) || number != math.Trunc(number) {
			v.expected(fmt.Sprintf("a whole number from 1 to %d", most))
			return 0, false
		}
		return int(number), true
	}
}

func (v value) text() (string, bool) {
	text, ok := v.data.(string)
	if !ok {
		v.expected("a string")
	}
	return text, ok
}

// filled converts a string that is not blank.
func (v value) filled() (string, bool) {
	text, _ := v.data.(string)
	if strings.TrimSpace(text) == "" {
		v.expected("a string that is not empty")
		return "", false
	}
	return text, true
}

// path converts a path to an absolute one.
func (v value) path() (string, bool) {
	path, ok := v.filled()
	if !ok {
		return "", false
	}
	if rest, found := strings.CutPrefix(path, "${workspaceFolder}"); found {
		return filepath.Clean(v.loader.folder + rest), true
	}
	if path[0] == '~' && (len(path) == 1 || os.IsPathSeparator(path[1])) {
		home, err := os.UserHomeDir()
		if err != nil {
			v.problem("cannot expand ~: %v", err)
			return "", false
		}
		return filepath.Join(home, path[1:]), true
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path), true
	}
	return filepath.Join(v.loader.folder, path), true
}

// pattern converts a regular expression.
func (v value) pattern() (string, bool) {
	pattern, ok := v.text()
	if _, err := regexp.Compile(pattern); err != nil {
		v.problem("the pattern `%s` is refused: %s", pattern, strings.TrimPrefix(err.Error(), "error parsing regexp: "))
		return "", false
	}
	return pattern, ok
}

// listOf converts a list, or one item standing for a list, and leaves out bad
// items. It is not ok when all are bad, so that a weaker source still holds.
func listOf[T any](convert func(value) (T, bool)) func(value) ([]T, bool) {
	return func(v value) (converted []T, ok bool) {
		items := v.items()
		for _, item := range items {
			if one, ok := convert(item); ok {
				converted = append(converted, one)
			}
		}
		return converted, len(converted) > 0 || len(items) == 0
	}
}

func (v value) items() (items []value) {
	if fields, ok := v.data.(map[string]any); ok && len(fields) == 0 {
		return nil // Lua's empty list
	}
	list, ok := v.data.([]any)
	if !ok {
		return []value{v}
	}
	for i, item := range list {
		items = append(items, v.child(fmt.Sprintf("[%d]", i), item))
	}
	return items
}

// record reads the fields of one table in a list.
type record struct {
	value
	unread table
	usable bool
}

func (v value) record() *record {
	fields, ok := v.table()
	return &record{v, fields, ok}
}

// need says what becomes of a record when one of its fields is bad or absent.
type need int

const (
	optional need = iota // the record does without it
	exact                // it may be absent, but a bad one would change what the record matches
	required
)

func read[T any](r *record, name string, need need, into *T, convert func(value) (T, bool)) {
	fields := r.unread.take(name)
	if _, isTable := asTable(r.data); isTable && len(fields) == 0 && need == required {
		r.problem("%s is missing", name)
		r.usable = false
	}
	for _, f := range fields {
		if converted, ok := convert(r.child("."+f.name, f.value)); ok {
			*into = converted
		} else if need != optional {
			r.usable = false
		}
	}
}

// finish names the fields that nobody read, and reports whether the record can be used.
func (r *record) finish() bool {
	for _, f := range r.unread {
		r.child("."+f.name, f.value).unknown()
	}
	return r.usable
}
