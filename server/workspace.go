package server

import (
	"encoding/json"
	"time"

	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
)

const (
	section = "pytestReport"
	// settingsPatience is how long the first load waits for the editor's settings.
	settingsPatience = 500 * time.Millisecond
)

// editorSettings are the editor's part of the settings.
type editorSettings struct {
	initial, current json.RawMessage
	asked            int // numbers the requests, so that a late answer cannot overwrite a newer one
}

// askForSettings fetches our section, and follows the workspace with it.
// pushed stands in when the editor cannot be asked or has no answer.
func (s *server) askForSettings(pushed json.RawMessage) {
	if !s.client.Workspace.Configuration {
		s.settings.current = pushed
		s.configure()
		return
	}
	s.settings.asked++
	asked, item := s.settings.asked, protocol.ConfigurationItem{Section: new(section)}
	if len(s.uris.folders) > 0 {
		item.ScopeURI = new(s.uris.folders[0].uri)
	}
	impatience := time.AfterFunc(settingsPatience, func() { s.post(s.configure) })
	go func() {
		var answers []json.RawMessage
		err := s.call(patience, protocol.ServerWorkspaceConfiguration, protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{item}}, &answers)
		impatience.Stop()
		if err == nil && len(answers) == 1 && string(answers[0]) != "null" && (pushed == nil || string(answers[0]) != "{}") {
			pushed = answers[0]
		}
		s.post(func() {
			if asked == s.settings.asked {
				s.settings.current = pushed
				s.configure()
			}
		})
	}()
}

func (s *server) didChangeConfiguration(params *struct{ Settings json.RawMessage }) {
	// Some editors push the settings of every server.
	if !settings.AreOurs(params.Settings) {
		params.Settings = nil
	}
	s.askForSettings(params.Settings)
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, folder := range params.Event.Removed {
		s.uris.removeFolder(folder.URI)
	}
	for _, folder := range params.Event.Added {
		s.uris.addFolder(folder.URI)
	}
	s.configure()
}

func (s *server) didChangeFiles(params *protocol.DidChangeWatchedFilesParams) {
	var paths []string
	for _, change := range params.Changes {
		if path := s.uris.path(change.URI); path != "" {
			paths = append(paths, path)
		}
	}
	if s.follower != nil {
		s.follower.Changed(paths)
	}
}

// configure starts to follow the workspace, or tells the follower what has changed.
func (s *server) configure() {
	config := reportcore.Config{Overrides: settings.Overrides{
		InitializationOptions: s.settings.initial, Editor: s.settings.current, Reports: s.Reports,
	}}
	for _, folder := range s.uris.folders {
		config.Folders = append(config.Folders, folder.real)
	}
	if s.follower != nil {
		s.follower.Configure(config)
		return
	}
	flakyHints := s.wantsFlakyHints()
	s.follower = reportcore.Follow(config, reportcore.Listener{
		Loaded: func(loaded *snapshot.Snapshot) {
			prepared := prepare(loaded, flakyHints)
			s.post(func() { s.show(prepared) })
		},
		Began:     s.beginProgress,
		Cancelled: func() { s.post(s.loadCancelled) },
		Failed:    func(message string) { s.say(protocol.MessageTypeError, "%s", message) },
	})
}
