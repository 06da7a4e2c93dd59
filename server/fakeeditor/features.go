package fakeeditor

import "context"

// Lenses asks for a file's code lenses.
func (e *Editor) Lenses(ctx context.Context, path string) (lenses []Lens, err error) {
	err = e.Call(ctx, "textDocument/codeLens", object{"textDocument": e.identifier(path)}, &lenses)
	return lenses, err
}

// Hover asks for the hover at a position. It is nil when there is none.
func (e *Editor) Hover(ctx context.Context, path string, at Position) (hover *Hover, err error) {
	err = e.Call(ctx, "textDocument/hover", object{"textDocument": e.identifier(path), "position": at}, &hover)
	return hover, err
}

// Actions asks for the code actions at a position. As Helix it names no
// diagnostics; otherwise, those on that line.
func (e *Editor) Actions(ctx context.Context, path string, at Position) (actions []Action, err error) {
	var onLine []Diagnostic
	for _, d := range e.Diagnostics(path) {
		if e.options.Profile != Helix && d.Range.Start.Line <= at.Line && at.Line <= d.Range.End.Line {
			onLine = append(onLine, d)
		}
	}
	err = e.Call(ctx, "textDocument/codeAction", object{
		"textDocument": e.identifier(path),
		"range":        Range{at, at},
		"context":      object{"diagnostics": onLine},
	}, &actions)
	return actions, err
}

// Execute runs a command by its full id, and decodes its result unless that is nil.
// For a lens or an action, pass c.Command and c.Arguments.
func (e *Editor) Execute(ctx context.Context, command string, result any, arguments ...any) error {
	params := object{"command": command}
	if len(arguments) > 0 {
		params["arguments"] = arguments
	}
	return e.Call(ctx, "workspace/executeCommand", params, result)
}
