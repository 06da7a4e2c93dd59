package server

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	protocol "github.com/tliron/glsp/protocol_3_16"

	"pytest-report-lsp/reportcore"
	"pytest-report-lsp/reportcore/system/disk"
)

// editorTimeout is how long the editor may take to answer a request that needs no person.
const editorTimeout = 10 * time.Second

type registrationSupport struct {
	DynamicRegistration    bool
	RelativePatternSupport bool
}

// client is the capabilities that matter here. glsp's own type knows only
// LSP 3.16, and refuses some of what newer editors send.
type client struct {
	Workspace struct {
		Configuration          bool
		CodeLens               struct{ RefreshSupport bool }
		DidChangeConfiguration registrationSupport
		DidChangeWatchedFiles  registrationSupport
	}
	TextDocument struct {
		CodeLens           *struct{}
		CodeAction         struct{ CodeActionLiteralSupport *struct{} }
		Hover              struct{ ContentFormat []protocol.MarkupKind }
		PublishDiagnostics struct{ RelatedInformation bool }
	}
	Window struct {
		WorkDoneProgress bool
		ShowMessage      *struct{}
		ShowDocument     struct{ Support bool }
	}
	Experimental struct{ PytestReportRerun bool }
}

func (c *client) hasLenses() bool { return c.TextDocument.CodeLens != nil }

type initializeParams struct {
	Capabilities          jsontext.Value
	ClientInfo            struct{ Name string }
	InitializationOptions jsontext.Value
	ProcessID             int
	RootURI               string
	RootPath              string
	WorkspaceFolders      []protocol.WorkspaceFolder
}

func (s *server) initialize(params *initializeParams) (any, error) {
	// A capability of the wrong type, such as Lua's [] for {}, reads as absent.
	_ = json.Unmarshal(params.Capabilities, &s.client, wire)
	if params.ClientInfo.Name == "helix" {
		s.client.Window.ShowDocument.Support = true // It does, and does not say so.
	}
	s.stage, s.settings.initial = running, params.InitializationOptions
	whenProcessEnds(params.ProcessID, s.stop)
	for _, folder := range params.WorkspaceFolders {
		s.uris.addFolder(folder.URI)
	}
	if len(s.uris.folders) == 0 && params.RootURI != "" {
		s.uris.addFolder(params.RootURI)
	} else if len(s.uris.folders) == 0 && params.RootPath != "" {
		s.uris.addFolder(disk.URI(params.RootPath))
	}

	s.uris.implied = len(s.uris.folders) == 0

	var ids []string
	for _, command := range slices.Sorted(maps.Keys(commands)) {
		ids = append(ids, string(command))
	}
	return protocol.InitializeResult{
		ServerInfo: &protocol.InitializeResultServerInfo{Name: reportcore.Name, Version: &s.Version},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.SaveOptions{},
			},
			HoverProvider:          true,
			CodeActionProvider:     true,
			CodeLensProvider:       &protocol.CodeLensOptions{ResolveProvider: new(false)},
			ExecuteCommandProvider: &protocol.ExecuteCommandOptions{Commands: ids},
			Workspace: &protocol.ServerCapabilitiesWorkspace{WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{
				Supported: new(true), ChangeNotifications: &protocol.BoolOrString{Value: true},
			}},
		},
	}, nil
}

func (s *server) initialized(*jsontext.Value) {
	s.askForSettings()

	var registrations []protocol.Registration
	if s.client.Workspace.DidChangeConfiguration.DynamicRegistration {
		registrations = append(registrations, protocol.Registration{
			ID: "settings", Method: protocol.MethodWorkspaceDidChangeConfiguration,
		})
	}
	// Only editors with their own recursive watcher have relative patterns. Others would watch every folder for us.
	if files := s.client.Workspace.DidChangeWatchedFiles; files.DynamicRegistration && files.RelativePatternSupport {
		var watchers []protocol.FileSystemWatcher
		for _, name := range reportcore.ReportNames() {
			watcher := protocol.FileSystemWatcher{GlobPattern: "**/" + name}
			// A wildcard fits many other files, and a report is followed by our own watcher once it is known.
			if strings.Contains(name, "*") {
				watcher.Kind = new(protocol.WatchKindCreate)
			}
			watchers = append(watchers, watcher)
		}
		registrations = append(registrations, protocol.Registration{
			ID: "reports", Method: protocol.MethodWorkspaceDidChangeWatchedFiles,
			RegisterOptions: protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: watchers},
		})
	}
	if len(registrations) > 0 {
		inBackground(func() {
			_ = s.call(editorTimeout, protocol.ServerClientRegisterCapability,
				protocol.RegistrationParams{Registrations: registrations}, nil)
		})
	}
}

func (s *server) exit(*jsontext.Value) { s.stop() }

func (s *server) shutdown(*jsontext.Value) (any, error) {
	s.stage = shutDown
	return nil, nil
}
