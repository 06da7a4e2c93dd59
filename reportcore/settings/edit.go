package settings

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

// userScope is the one scope that applies to every project.
const userScope = "user"

// Scope is what an editor's user has written at one level of its settings.
type Scope struct {
	Scope    string
	Settings map[string]any // by section
}

// Edit is a value for an editor to write. Nil removes the key.
type Edit struct {
	Scope, Key string
	Value      any
}

// Editing works out how a folder's lists change. It writes nothing itself.
type Editing struct {
	Folder  string
	InForce Loaded
	Scopes  []Scope // strongest first; never empty
}

// writtenList is a list as the user wrote it, so that the entries that stay keep their form.
type writtenList struct {
	scope, key string
	items      []any
}

const (
	rootsKey       = "test_roots"
	editorRootsKey = editorSection + ".testRoots"
	editorReports  = editorSection + "." + reportsKey
)

// lists finds what each scope has for a setting under any of its names, strongest first.
func (e Editing) lists(names ...string) (lists []writtenList) {
	for _, section := range append([]string{editorSection}, oldSections...) {
		for _, scope := range e.Scopes {
			fields, _ := asTable(scope.Settings[section])
			for _, name := range names {
				for _, f := range slices.Backward(fields.take(name)) {
					list := writtenList{scope: scope.Scope, key: section + "." + f.name}
					for _, item := range (value{data: f.value}).items() {
						list.items = append(list.items, item.data)
					}
					lists = append(lists, list)
				}
			}
		}
	}
	return lists
}

// setInFile refuses a setting that comes from a TOML file, which the editor's value would hide.
func (e Editing) setInFile(key string) error {
	for _, entry := range e.InForce.InForce {
		if entry.Key == key && filepath.Ext(entry.Source) == ".toml" && entry.Value != "[]" {
			return fmt.Errorf("%s is set in %s, so change it there", key, entry.Source)
		}
	}
	return nil
}

// respelt refuses a spelling of our key that the editor does not know, and so cannot write.
func respelt(lists []writtenList, key string) error {
	if len(lists) > 0 && lists[0].key != key && strings.HasPrefix(lists[0].key, editorSection+".") {
		return fmt.Errorf("rename %s to %s in the editor's settings first", lists[0].key, key)
	}
	return nil
}

// names tells whether an entry of test_roots, in any form, stands for a path.
func (e Editing) names(path string) func(item any) bool {
	return func(item any) bool {
		scratch := &loader{folder: e.Folder, authors: map[string]author{}, reported: map[string]bool{}}
		root, ok := value{loader: scratch, data: item}.testRoot()
		return ok && root.Path == path
	}
}

// portable makes a path inside the folder relative, as such settings are often committed.
func (e Editing) portable(path, scope string) string {
	if scope == userScope {
		return path
	}
	return (&loader{folder: e.Folder}).relative(path)
}

// ReplaceRoot adds a root if old is empty, removes one if path is, and otherwise changes one.
func (e Editing) ReplaceRoot(old, path string) (Edit, error) {
	lists := e.lists(rootsKey)
	if err := errors.Join(e.setInFile(rootsKey), respelt(lists, editorRootsKey)); err != nil {
		return Edit{}, err
	}
	// A list in the user's settings hides the roots of every project, so none is started there.
	edit := Edit{Scope: e.Scopes[0].Scope, Key: editorRootsKey}
	var items []any
	if len(lists) > 0 {
		if items = slices.Clone(lists[0].items); lists[0].key == edit.Key && len(items) > 0 {
			edit.Scope = lists[0].scope
		}
	}
	if len(items) == 0 && len(e.InForce.TestSuites) > 0 && e.Folder != "" {
		if old == e.Folder && path == "" {
			return Edit{}, errors.New("the workspace is the root because test_suites is set and test_roots is not")
		}
		items = []any{"."}
	}
	at := slices.IndexFunc(items, e.names(old))
	switch {
	case old != "" && at < 0:
		return Edit{}, fmt.Errorf("the editor's settings have no root at %s", old)
	case path == "" || old != path && slices.ContainsFunc(items, e.names(path)):
		items = slices.DeleteFunc(items, e.names(old))
	case old == "":
		items = append(items, map[string]any{"path": e.portable(path, edit.Scope)})
	default:
		entry := map[string]any{}
		written, _ := items[at].(map[string]any)
		maps.Copy(entry, written)
		maps.DeleteFunc(entry, func(key string, _ any) bool { return fold(key) == "path" })
		entry["path"], items[at] = e.portable(path, edit.Scope), entry
	}
	// An empty list is written only to keep a weaker one from bringing the root back.
	if len(items) > 0 || edit.Scope != userScope && slices.ContainsFunc(lists, func(list writtenList) bool {
		return (list.scope != edit.Scope || list.key != edit.Key) && slices.ContainsFunc(list.items, e.names(old))
	}) {
		edit.Value = items
	}
	return edit, nil
}

// SetReport makes one report the folder's only one.
func (e Editing) SetReport(path string) (Edit, error) {
	scope := e.Scopes[0].Scope
	return Edit{scope, editorReports, []any{e.portable(path, scope)}}, respelt(e.lists(reportsKey), editorReports)
}

// ClearReports removes the folder's own list, which lets a TOML file speak again. Any other list is overridden.
func (e Editing) ClearReports() (Edit, error) {
	edit := Edit{Scope: e.Scopes[0].Scope, Key: editorReports}
	if e.setInFile(reportsKey) != nil ||
		slices.ContainsFunc(e.lists(reportsKey, oldReportsKey), func(list writtenList) bool {
			return list.scope != edit.Scope || list.key != edit.Key
		}) {
		edit.Value = []any{}
	}
	return edit, respelt(e.lists(reportsKey), editorReports)
}
