package fakeeditor

import (
	"embed"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Profile is a real editor whose capabilities and answers are imitated.
type Profile string

// The editors that can be imitated.
const (
	Neovim Profile = "neovim"
	Helix  Profile = "helix"
	VSCode Profile = "vscode"
	Eglot  Profile = "eglot"
)

// Profiles lists every Profile.
var Profiles = []Profile{Neovim, Helix, VSCode, Eglot}

//go:embed profiles/*.json
var recorded embed.FS

// initializeParams returns the clientInfo and capabilities that the editor really sends.
func (p Profile) initializeParams() (object, error) {
	data, err := recorded.ReadFile("profiles/" + string(p) + ".json")
	if err != nil {
		return nil, fmt.Errorf("there is no editor profile %q", p)
	}
	var params object
	err = json.Unmarshal(data, &params)
	return params, err
}

// refuses reports whether the editor answers a request that others accept with an error.
func (p Profile) refuses(method string) bool {
	switch method {
	case "workspace/codeLens/refresh", "workspace/inlayHint/refresh":
		return p == Helix || p == Eglot
	case "window/showMessageRequest":
		return p == Helix
	}
	return false
}

// answer records a request from the server, and returns the function that makes
// its result. That runs off the reading goroutine, because Choose may block.
func (e *Editor) answer(method string, params jsontext.Value) (result func() any, err error) {
	if e.options.Profile.refuses(method) || slices.Contains(e.options.Unable, method) {
		return nil, errMethodNotFound
	}
	var value any
	switch method {
	case "workspace/configuration":
		value, err = e.settingsFor(params)
	case "window/showMessageRequest":
		var prompt Message
		err = recordAs(e, params, func(s *State, m Message) { prompt, s.Prompts = m, append(s.Prompts, m) })
		return func() any { return e.choose(prompt) }, err
	case "window/showDocument":
		value = object{"success": true}
		err = recordAs(e, params, func(s *State, d ShownDocument) { s.Shown = append(s.Shown, d) })
	case "client/registerCapability":
		err = recordAs(e, params, func(s *State, r registrations) { s.Registrations = append(s.Registrations, r.Added...) })
	case "client/unregisterCapability":
		err = recordAs(e, params, func(s *State, r registrations) {
			s.Registrations = slices.DeleteFunc(slices.Clone(s.Registrations), r.removes)
		})
	case "workspace/codeLens/refresh":
		e.record(func(s *State) { s.LensRefreshes++ })
	case "window/workDoneProgress/create", "workspace/inlayHint/refresh":
	default:
		err = errMethodNotFound
	}
	return func() any { return value }, err
}

type registrations struct {
	Added   []Registration `json:"registrations"`
	Removed []Registration `json:"unregisterations"` // LSP's own spelling
}

func (r registrations) removes(held Registration) bool {
	return slices.ContainsFunc(r.Removed, func(removed Registration) bool { return removed.ID == held.ID })
}

func (e *Editor) choose(prompt Message) any {
	if e.options.Choose != nil {
		if title := e.options.Choose(prompt); title != "" {
			return MessageAction{title}
		}
	}
	return nil
}

func (e *Editor) settingsFor(params jsontext.Value) ([]any, error) {
	var request struct {
		Items []struct {
			Section string `json:"section"`
			Scope   string `json:"scopeUri"`
		} `json:"items"`
	}
	if err := json.Unmarshal(params, &request); err != nil {
		return nil, err
	}
	e.mutex.Lock()
	defer e.mutex.Unlock()
	values := make([]any, len(request.Items))
	for i, item := range request.Items {
		if e.options.Profile == Eglot && strings.Contains(item.Section, ".") {
			continue
		}
		values[i] = e.configuration
		for folder, own := range e.options.FolderConfiguration {
			if URI(folder) == item.Scope {
				values[i] = own
			}
		}
		for key := range strings.FieldsFuncSeq(item.Section, func(r rune) bool { return r == '.' }) {
			table, _ := values[i].(map[string]any)
			values[i] = table[key]
		}
	}
	return values, nil
}

// Configure replaces the editor's settings and tells the server, as that editor
// does: VS Code sends no settings, and only to a server that has registered.
func (e *Editor) Configure(settings map[string]any) error {
	const method = "workspace/didChangeConfiguration"
	e.mutex.Lock()
	e.configuration = settings
	registered := e.state.Registered(method)
	e.mutex.Unlock()
	switch {
	case e.options.Profile != VSCode:
		return e.Notify(method, object{"settings": settings})
	case registered:
		return e.Notify(method, object{"settings": nil})
	}
	return nil
}
