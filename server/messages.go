package server

import (
	"fmt"
	"slices"
	"strings"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore/view"
)

// say shows one line. VS Code would make "[text](command:…)" in a path or name a link.
func (s *server) say(kind protocol.MessageType, format string, args ...any) {
	s.notify(protocol.ServerWindowShowMessage, protocol.ShowMessageParams{
		Type: kind, Message: inert(fmt.Sprintf(format, args...)),
	})
}

func inert(text string) string { return strings.ReplaceAll(view.Name(text), "](", "] (") }

// ask has the user pick an option, and then calls chosen on the event loop.
// An editor that cannot ask, as Helix cannot, gets the fallback.
func (s *server) ask(question string, options []string, fallback int, chosen func(int)) {
	if s.client.Window.ShowMessage == nil {
		chosen(fallback)
		return
	}
	params := protocol.ShowMessageRequestParams{Type: protocol.MessageTypeInfo, Message: inert(question)}
	for _, option := range options {
		params.Actions = append(params.Actions, protocol.MessageActionItem{Title: option})
	}
	inBackground(func() {
		var answer protocol.MessageActionItem
		err := s.call(time.Hour, protocol.ServerWindowShowMessageRequest, params, &answer)
		if i := slices.Index(options, answer.Title); err == nil && i >= 0 {
			s.post(func() { chosen(i) })
		}
	})
}
