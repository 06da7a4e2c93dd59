package server

import (
	"path/filepath"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/locate/source"
)

// document is a file that is open in the editor.
type document struct {
	uri    string
	buffer *source.Buffer
}

// lookup lets open buffers win over the disk. The result does not follow later
// edits, and is safe on any goroutine.
func (s *server) lookup() source.Lookup {
	open := make(map[string]source.Lookup, len(s.documents))
	for path, document := range s.documents {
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
	for path, document := range s.documents {
		if document.uri == uri {
			return path
		}
	}
	path := s.uris.path(uri)
	if s.view != nil && path != "" {
		return sameFile(path, s.view.Files())
	}
	return path
}

func (s *server) didOpen(params *protocol.DidOpenTextDocumentParams) {
	uri := params.TextDocument.URI
	if len(s.uris.folders) == 0 && filePath(uri) != "" {
		// The editor has opened a lone file.
		s.uris.addFolder(fileURI(locate.ProjectOf(filepath.Dir(filePath(uri)))))
		s.configure()
	}
	path := s.pathOf(uri)
	if path == "" {
		return
	}
	s.open(path, uri, params.TextDocument.Text)
	s.textChanged(path)
	if s.follower != nil {
		s.follower.Opened()
	}
}

func (s *server) open(path, uri, text string) {
	s.documents[path] = &document{uri: uri, buffer: source.NewBuffer(path, text)}
	s.uris.spellings[path] = uri
}

type didChangeParams struct {
	TextDocument   protocol.TextDocumentIdentifier
	ContentChanges []struct {
		Range *protocol.Range
		Text  string
	}
}

func (s *server) didChange(params *didChangeParams) {
	path := s.pathOf(params.TextDocument.URI)
	document := s.documents[path]
	if document == nil {
		return
	}
	for _, change := range params.ContentChanges {
		file := document.buffer.Current()
		start, end := 0, len(file.Text)
		if change.Range != nil {
			start, end = offsetOf(file, change.Range.Start), offsetOf(file, change.Range.End)
		}
		document.buffer.Set(file.Text[:start] + change.Text + file.Text[max(start, end):])
	}
	s.textChanged(path)
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) {
	if path := s.pathOf(params.TextDocument.URI); path != "" && s.follower != nil {
		s.follower.Saved(path)
	}
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) {
	path := s.pathOf(params.TextDocument.URI)
	delete(s.documents, path)
	if s.view != nil {
		s.view.Sources.Reread(path)
	}
	s.textChanged(path)
}
