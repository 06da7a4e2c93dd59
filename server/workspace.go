package server

import (
	"slices"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/follow"
	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/snapshot"
)

const (
	section = "pytestReport"
	// settingsTimeout is how long the first load waits for the editor's settings.
	settingsTimeout = 500 * time.Millisecond
)

// editorSettings are the editor's part of the settings.
type editorSettings struct {
	initial jsontext.Value
	pushed  jsontext.Value    // it stands in where the editor cannot be asked or has no answer
	answers map[string][]byte // by folder
	asked   int               // numbers the requests, so that a late answer cannot overwrite a newer one
}

// askForSettings fetches our section for each folder, and follows the workspace with that.
func (s *server) askForSettings() {
	s.settings.asked++
	if !s.client.Workspace.Configuration || len(s.uris.folders) == 0 {
		s.configure()
		return
	}
	asked, folders := s.settings.asked, slices.Clone(s.uris.folders)
	var params protocol.ConfigurationParams
	for _, folder := range folders {
		params.Items = append(params.Items, protocol.ConfigurationItem{Section: new(section), ScopeURI: &folder.uri})
	}
	startWithout := time.AfterFunc(settingsTimeout, func() { s.post(s.configure) })
	inBackground(func() {
		var answers []jsontext.Value
		err := s.call(editorTimeout, protocol.ServerWorkspaceConfiguration, params, &answers)
		startWithout.Stop()
		s.post(func() {
			if asked != s.settings.asked {
				return
			}
			if err == nil && len(answers) == len(folders) {
				s.settings.answers = map[string][]byte{}
				for i, answer := range answers {
					if !slices.Contains([]string{"null", "{}", "[]"}, string(answer)) {
						s.settings.answers[folders[i].real] = answer
					}
				}
			}
			s.configure()
		})
	})
}

func (s *server) didChangeConfiguration(params *struct{ Settings jsontext.Value }) {
	// Some editors push the settings of every server.
	s.settings.pushed = nil
	if settings.AreOurs(params.Settings) {
		s.settings.pushed = params.Settings
	}
	s.askForSettings()
}

func (s *server) didChangeFolders(params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, folder := range params.Event.Removed {
		s.uris.removeFolder(folder.URI)
	}
	for _, folder := range params.Event.Added {
		s.uris.addFolder(folder.URI)
	}
	s.askForSettings()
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

func (s *server) overrides() settings.Overrides {
	return settings.Overrides{
		InitializationOptions: s.settings.initial, Editor: s.settings.pushed, Reports: s.Reports, Builds: s.Builds,
	}
}

// configure starts to follow the workspace, or tells the follower what has changed.
func (s *server) configure() {
	config := reportcore.Config{Editor: s.settings.answers, Overrides: s.overrides()}
	for _, folder := range s.uris.folders {
		config.Folders = append(config.Folders, folder.real)
	}
	if s.follower != nil {
		s.follower.Configure(config)
		return
	}
	flakyHints := !s.client.hasLenses()
	s.follower = follow.Start(config, follow.Listener{
		Loaded: func(loaded *snapshot.Snapshot) {
			prepared := prepare(loaded, flakyHints)
			s.post(func() { s.show(prepared) })
		},
		Began:     s.beginProgress,
		Cancelled: func() { s.post(s.loadCancelled) },
		Failed:    func(message string) { s.say(protocol.MessageTypeError, "%s", message) },
	})
}

func (s *server) refresh(args arguments) (any, error) {
	if args.Cancel {
		s.follower.StopExploring()
		return nil, nil
	}
	s.follower.Refresh()
	// A test's own Refresh action is about the workspace, so it leaves the roots outside alone.
	if args.Test == "" && (args.Explore == nil || *args.Explore) {
		s.follower.Explore(reportcore.Exploring{Root: args.Root, Category: args.Category})
	}
	return nil, nil
}
