package server

import (
	"fmt"
	"strings"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/snapshot"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/desktop"
	"pytest-report-lsp/server/pagecache"
)

func (s *server) copyError(args arguments) (any, error) {
	return s.copy(args, "error", func(test *snapshot.Test) string { return result.Coloured(test.Message) })
}

func (s *server) copyPlainError(args arguments) (any, error) {
	return s.copy(args, "error", func(test *snapshot.Test) string { return result.Plain(test.Message) })
}

func (s *server) copyMarkdown(args arguments) (any, error) {
	return s.copy(args, "Markdown", s.view.CaseMarkdown)
}

func (s *server) copy(args arguments, what string, textOf func(*snapshot.Test) string) (any, error) {
	test, err := s.test(args)
	if err != nil {
		return nil, err
	}
	text, name := textOf(test), view.Cut(test.Name, 80)
	if strings.TrimSpace(text) == "" { // Only an error can be.
		return nil, fmt.Errorf("%s for %s, so nothing was copied", view.NoMessage, name)
	}
	return s.copied(args, text, "the "+what+" of "+name), nil
}

// copied returns a text and, unless the client will do that, puts it where it can be pasted.
func (s *server) copied(args arguments, text, what string) string {
	if !args.Client {
		workspace := pagecache.Of(s.view)
		inBackground(func() { s.deliver(text, what, workspace) })
	}
	return text
}

// deliver tries each way to copy in turn, and says which it used.
func (s *server) deliver(text, what string, workspace pagecache.Workspace) {
	fallback := workspace.Path("copied.txt")
	if desktop.Copy(text) == nil {
		s.say(protocol.MessageTypeInfo, "Copied %s to the clipboard.", what)
	} else if desktop.CopyThroughTerminal(text) == nil {
		s.say(protocol.MessageTypeInfo, "Sent %s to the terminal (OSC 52), which copies it if it allows that.", what)
	} else if err := workspace.Write(fallback, []byte(result.Plain(text))); err != nil {
		s.say(protocol.MessageTypeError, "No clipboard was found, and %s could not be written: %s", what, err)
	} else {
		s.showDocument(protocol.ShowDocumentParams{URI: disk.URI(fallback), TakeFocus: new(true)})
		s.say(protocol.MessageTypeWarning, "No clipboard was found, so %s is in a document: %s", what, fallback)
	}
}
