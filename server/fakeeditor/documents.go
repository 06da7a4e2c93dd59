package fakeeditor

import (
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf16"
)

// document is an open buffer.
type document struct {
	text    string
	version int
}

// URI returns the file URI of an absolute path.
func URI(path string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// Path makes a path absolute against the first workspace folder.
func (e *Editor) Path(path string) string {
	if filepath.IsAbs(path) || len(e.options.Folders) == 0 {
		return path
	}
	return filepath.Join(e.options.Folders[0], path)
}

// URI returns the URI under which the editor knows a file.
func (e *Editor) URI(path string) string { return URI(e.Path(path)) }

func (e *Editor) identifier(path string) object { return object{"uri": e.URI(path)} }

// Open opens a file with the text that it has on disk.
func (e *Editor) Open(path string) error {
	text, err := os.ReadFile(e.Path(path))
	if err != nil {
		return err
	}
	return e.OpenText(path, strings.TrimPrefix(string(text), "\uFEFF"))
}

// OpenText opens a buffer with the given text.
func (e *Editor) OpenText(path, text string) error {
	e.editing.Lock()
	defer e.editing.Unlock()
	e.documents[e.Path(path)] = &document{text: text, version: 1}
	language := "plaintext"
	if filepath.Ext(path) == ".py" {
		language = "python"
	}
	return e.Notify("textDocument/didOpen", object{
		"textDocument": object{"uri": e.URI(path), "languageId": language, "version": 1, "text": text},
	})
}

func (e *Editor) withDocument(path string, use func(*document) error) error {
	e.editing.Lock()
	defer e.editing.Unlock()
	d, open := e.documents[e.Path(path)]
	if !open {
		return fmt.Errorf("%s is not open", path)
	}
	return use(d)
}

// Edit replaces a range of a buffer, and sends that as an incremental change.
func (e *Editor) Edit(path string, replaced Range, text string) error {
	return e.withDocument(path, func(d *document) error {
		d.text = d.text[:offset(d.text, replaced.Start)] + text + d.text[offset(d.text, replaced.End):]
		return e.changedDocument(path, d, object{"range": replaced, "text": text})
	})
}

// SetText replaces a whole buffer, and sends that as a full change.
func (e *Editor) SetText(path, text string) error {
	return e.withDocument(path, func(d *document) error {
		d.text = text
		return e.changedDocument(path, d, object{"text": text})
	})
}

func (e *Editor) changedDocument(path string, d *document, change object) error {
	d.version++
	return e.Notify("textDocument/didChange", object{
		"textDocument":   object{"uri": e.URI(path), "version": d.version},
		"contentChanges": []object{change},
	})
}

// Save writes a buffer to disk and tells the server.
func (e *Editor) Save(path string) error {
	return e.withDocument(path, func(d *document) error {
		if err := os.WriteFile(e.Path(path), []byte(d.text), 0o644); err != nil {
			return err
		}
		return e.Notify("textDocument/didSave", object{"textDocument": e.identifier(path)})
	})
}

// Close closes a buffer without saving it.
func (e *Editor) Close(path string) error {
	return e.withDocument(path, func(*document) error {
		delete(e.documents, e.Path(path))
		return e.Notify("textDocument/didClose", object{"textDocument": e.identifier(path)})
	})
}

// offset finds a position in text. One past the end of a line is that line's end.
func offset(text string, position Position) int {
	var at Position
	for i, r := range text {
		lineEnd := r == '\n' || r == '\r'
		switch {
		case r == '\n' && i > 0 && text[i-1] == '\r':
		case at.Line == position.Line && (at.Character >= position.Character || lineEnd):
			return i
		case lineEnd:
			at = Position{Line: at.Line + 1}
		default:
			at.Character += utf16.RuneLen(r)
		}
	}
	return len(text)
}

// FileEvent is what happened to a watched file.
type FileEvent int

// The kinds of FileEvent.
const (
	Created FileEvent = iota + 1
	Changed
	Deleted
)

// WatchedFile sends workspace/didChangeWatchedFiles. The fake editor watches nothing itself.
func (e *Editor) WatchedFile(path string, event FileEvent) error {
	return e.Notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.URI(path), "type": event}}})
}

// ChangeFolders adds and removes workspace folders, given as absolute paths.
func (e *Editor) ChangeFolders(added, removed []string) error {
	return e.Notify("workspace/didChangeWorkspaceFolders", object{
		"event": object{"added": workspaceFolders(added), "removed": workspaceFolders(removed)},
	})
}

func workspaceFolders(paths []string) []object {
	folders := make([]object, len(paths))
	for i, path := range paths {
		folders[i] = object{"uri": URI(path), "name": filepath.Base(path)}
	}
	return folders
}
