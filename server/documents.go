package server

import (
	"maps"
	"path/filepath"
	"slices"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/disk"
)

// document is a file that is open in the editor.
type document struct {
	uri, path string
	buffer    *source.Buffer
}

// documents can hold one file twice, under a link's name and its own. Its marks
// then go to the one that was opened or edited last.
type documents struct {
	byURI, byPath map[string]*document
	// closed has the files that were saved and closed since the snapshot read them.
	closed map[string]*source.File
}

func newDocuments() documents {
	return documents{byURI: map[string]*document{}, byPath: map[string]*document{}, closed: map[string]*source.File{}}
}

func (s *server) open(uri, path, text string) {
	s.close(uri)
	s.documents.byURI[uri] = &document{uri: uri, path: path, buffer: lang.NewBuffer(path, text)}
	s.prefer(s.documents.byURI[uri])
}

func (s *server) prefer(d *document) { s.documents.byPath[d.path], s.uris.spellings[d.path] = d, d.uri }

func (s *server) close(uri string) {
	closed := s.documents.byURI[uri]
	delete(s.documents.byURI, uri)
	if closed == nil || s.documents.byPath[closed.path] != closed {
		return
	}
	delete(s.documents.byPath, closed.path)
	// Marks that are on show stay under the URI that they have.
	if _, shown := s.publisher.published[closed.path]; !shown {
		delete(s.uris.spellings, closed.path)
	}
	for _, other := range s.documents.byURI {
		if other.path == closed.path {
			s.prefer(other)
		}
	}
}

// matchOpenFiles is for new results, which may know a file that was opened before them by another name.
func (s *server) matchOpenFiles() (renamed bool) {
	for _, document := range slices.Collect(maps.Values(s.documents.byURI)) {
		if known := sameFile(document.path, s.view.Files()); known != document.path {
			s.open(document.uri, known, document.buffer.Current().Text)
			renamed = true
		}
	}
	return renamed
}

// rereadClosed notes which of these files are no longer as the snapshot has them.
func (s *server) rereadClosed(paths ...string) {
	for _, path := range paths {
		if file, differs := s.view.Sources.Newer(path); differs {
			s.documents.closed[path] = file
		} else {
			delete(s.documents.closed, path)
		}
	}
}

// lookup lets open buffers win over the disk. The result does not follow later
// edits, and is safe on any goroutine.
func (s *server) lookup() source.Lookup {
	open := make(map[string]source.Lookup, len(s.documents.byPath))
	for path, file := range s.documents.closed {
		open[path] = func(string) *source.File { return file }
	}
	for path, document := range s.documents.byPath {
		open[path] = document.buffer.Frozen()
	}
	disk := s.view.Sources
	return func(path string) *source.File {
		if buffer := open[path]; buffer != nil {
			return buffer(path)
		}
		return disk.Get(path)
	}
}

// pathOf finds the path under which a URI's results are kept.
func (s *server) pathOf(uri string) string {
	if document := s.documents.byURI[uri]; document != nil {
		return document.path
	}
	path := s.uris.path(uri)
	if s.view != nil && path != "" {
		return sameFile(path, s.view.Files())
	}
	return path
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	uri := params.TextDocument.URI
	spelt := filePath(uri)
	if spelt == "" {
		return
	}
	if s.uris.implied && s.uris.holder(spelt) == nil && len(s.uris.folders) < maxImpliedFolders {
		s.uris.addFolder(disk.URI(checkout.TestRootOf(filepath.Dir(spelt))))
		s.askForSettings()
	}
	path := s.pathOf(uri)
	s.open(uri, path, params.TextDocument.Text)
	if sent := s.publisher.published[path]; sent.closedSince {
		s.publisher.published[path] = publication{uri: sent.uri}
	}
	s.textChanged(path)
	if s.follower != nil {
		s.follower.Opened()
	}
}

type didChangeParams struct {
	TextDocument   protocol.TextDocumentIdentifier
	ContentChanges []struct {
		Range *protocol.Range
		Text  string
	}
}

func (s *server) didChange(params *didChangeParams) {
	document := s.documents.byURI[params.TextDocument.URI]
	if document == nil {
		return
	}
	for _, change := range params.ContentChanges {
		document.buffer.Set(edited(document.buffer.Current(), change.Range, change.Text))
	}
	s.prefer(document)
	s.textChanged(document.path)
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) {
	if path := s.pathOf(params.TextDocument.URI); path != "" && s.follower != nil {
		s.follower.Saved(path)
	}
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	document := s.documents.byURI[params.TextDocument.URI]
	if document == nil {
		return
	}
	s.close(document.uri)
	if sent, shown := s.publisher.published[document.path]; shown {
		sent.closedSince = true
		s.publisher.published[document.path] = sent
	}
	if s.view != nil {
		s.rereadClosed(document.path)
	}
	s.textChanged(document.path)
}
