package server

import (
	"path/filepath"
	"slices"

	"github.com/sourcegraph/jsonrpc2"

	"pytest-report-lsp/reportcore/settings"
	"pytest-report-lsp/reportcore/system/disk"
)

type editSettingsParams struct {
	Action, Path, NewPath string
	Folders               []struct {
		URI    string
		Scopes []settings.Scope
	}
}

type settingEdit struct {
	Folder string `json:"folder"`
	Scope  string `json:"scope"`
	Key    string `json:"key"`
	Value  any    `json:"value"`
}

type editSettingsAnswer struct {
	Edits   []settingEdit `json:"edits"`
	Path    string        `json:"path"`
	Reports []string      `json:"reports"`
}

// editSettings answers pytestReport/editSettings with what the editor should write, and where.
func (s *server) editSettings(params *editSettingsParams) (any, error) {
	if s.view == nil {
		return s.answerOrWarn(nil, errStillReading)
	}
	answer := editSettingsAnswer{Edits: []settingEdit{}, Reports: []string{}}
	var folders []settings.Editing
	for _, folder := range params.Folders {
		if len(folder.Scopes) == 0 {
			return nil, rpcError(jsonrpc2.CodeInvalidParams, "a folder needs its scopes")
		}
		editing := settings.Editing{Folder: s.uris.path(folder.URI), Scopes: folder.Scopes}
		for _, loaded := range s.view.Folders {
			if loaded.Path == editing.Folder {
				editing.InForce = loaded.Loaded
			}
		}
		folders, answer.Reports = append(folders, editing), append(answer.Reports, editing.InForce.Reports...)
	}
	var change func(settings.Editing) (settings.Edit, error)
	old, path := params.Path, s.picked(params.Path)
	switch params.Action {
	case "none":
		return answer, nil
	case "addRoot":
		change = func(e settings.Editing) (settings.Edit, error) { return e.ReplaceRoot("", path) }
	case "changeRoot", "removeRoot":
		change = func(e settings.Editing) (settings.Edit, error) { return e.ReplaceRoot(old, s.picked(params.NewPath)) }
	case "setReport":
		change = func(e settings.Editing) (settings.Edit, error) { return e.SetReport(path) }
	case "clearReports":
		change = settings.Editing.ClearReports
	}
	if change == nil || len(folders) == 0 || params.Action != "clearReports" && path == "" ||
		(params.Action == "changeRoot") != filepath.IsAbs(params.NewPath) {
		return nil, rpcError(jsonrpc2.CodeInvalidParams, "the action %q is unknown, or lacks a folder or an absolute path",
			params.Action)
	}
	for _, i := range foldersToEdit(folders, old, path) {
		edit, err := change(folders[i])
		if err != nil {
			return s.answerOrWarn(nil, err)
		}
		answer.Edits = append(answer.Edits, settingEdit{params.Folders[i].URI, edit.Scope, edit.Key, edit.Value})
	}
	answer.Path = path
	return answer, nil
}

// picked spells a path from the editor's file dialog as the server does.
func (s *server) picked(path string) string {
	if !filepath.IsAbs(path) {
		return ""
	}
	if slices.ContainsFunc(s.uris.folders, func(f folder) bool { return disk.Within(filePath(f.uri), path) }) {
		return s.uris.path(disk.URI(path))
	}
	return filepath.Clean(path)
}

// foldersToEdit chooses the folders to edit: those that have the root, else the one
// that holds the path, else the first. With no path, they are those with reports.
func foldersToEdit(folders []settings.Editing, root, path string) (chosen []int) {
	holder := 0
	for i, f := range folders {
		if path == "" && len(f.InForce.Reports) > 0 ||
			slices.ContainsFunc(f.InForce.TestRoots, func(r settings.TestRoot) bool { return r.Path == root }) {
			chosen = append(chosen, i)
		}
		if disk.Within(f.Folder, path) {
			holder = i
		}
	}
	if chosen == nil {
		return []int{holder}
	}
	return chosen
}
