package fakeeditor

import (
	"time"

	"github.com/go-json-experiment/json/jsontext"
)

// Position counts lines and UTF-16 units from 0.
type Position struct {
	Line      int `json:"line"`
	Character int `json:"character"`
}

// Range excludes its End.
type Range struct {
	Start Position `json:"start"`
	End   Position `json:"end"`
}

// Location is a range in a file.
type Location struct {
	URI   string `json:"uri"`
	Range Range  `json:"range"`
}

// The severities of a Diagnostic. The first three are also the types of a Message.
const (
	Error = iota + 1
	Warning
	Information
	Hint
)

// Diagnostic is one mark in a file.
type Diagnostic struct {
	Range    Range     `json:"range"`
	Severity int       `json:"severity"`
	Code     any       `json:"code,omitzero"`
	Source   string    `json:"source"`
	Message  string    `json:"message"`
	Tags     []int     `json:"tags,omitzero"`
	Related  []Related `json:"relatedInformation,omitzero"`
	Data     any       `json:"data,omitzero"`
}

// Related is another place that a Diagnostic points to.
type Related struct {
	Location Location `json:"location"`
	Message  string   `json:"message"`
}

// Publish is one textDocument/publishDiagnostics.
type Publish struct {
	At          time.Time    `json:"-"`
	URI         string       `json:"uri"`
	Version     *int         `json:"version"`
	Diagnostics []Diagnostic `json:"diagnostics"`
}

// Status is one pytestReport/status.
type Status struct {
	At        time.Time `json:"-"`
	State     string    `json:"state"`
	Summary   Summary   `json:"summary"`
	Text      string    `json:"text"`
	Tooltip   string    `json:"tooltip"`
	Reports   []Report  `json:"reports"`
	Exploring string    `json:"exploring"`
}

// Summary is the counts in a Status, and in the command line's JSON.
type Summary struct {
	Total   int `json:"total"`
	Passed  int `json:"passed"`
	Failed  int `json:"failed"`
	Errors  int `json:"errors"`
	Skipped int `json:"skipped"`
	XPassed int `json:"xpassed"`
	XFailed int `json:"xfailed"`
	Reruns  int `json:"reruns"`
	Carried int `json:"carried"`

	Stale bool `json:"stale"`
}

// Report is one that selectReport accepts.
type Report struct {
	Path     string `json:"path"`
	Label    string `json:"label"`
	Format   string `json:"format"`
	HTML     string `json:"html"`
	Selected bool   `json:"selected"`
}

// Message is shown or logged. Only a prompt has Actions.
type Message struct {
	Type    int             `json:"type"`
	Text    string          `json:"message"`
	Actions []MessageAction `json:"actions"`
}

// MessageAction is one choice in a prompt.
type MessageAction struct {
	Title string `json:"title"`
}

// Progress is one $/progress.
type Progress struct {
	Token any `json:"token"`
	Value struct {
		Kind        string `json:"kind"`
		Title       string `json:"title"`
		Message     string `json:"message"`
		Cancellable bool   `json:"cancellable"`
	} `json:"value"`
}

// ShownDocument is one window/showDocument.
type ShownDocument struct {
	URI       string `json:"uri"`
	External  bool   `json:"external"`
	TakeFocus bool   `json:"takeFocus"`
	Selection *Range `json:"selection"`
}

// Registration is a capability that the server registered while running.
type Registration struct {
	ID      string         `json:"id"`
	Method  string         `json:"method"`
	Options jsontext.Value `json:"registerOptions"`
}

// Request is one from the server. Refused says that it was answered with an error.
type Request struct {
	Method  string
	Params  jsontext.Value
	Refused bool
}

// Notification is one that State has no other list for, such as pytestReport/page.
type Notification struct {
	Method string
	Params jsontext.Value
}

// Command is what a lens or action runs.
type Command struct {
	Title     string `json:"title"`
	Command   string `json:"command"`
	Arguments []any  `json:"arguments"`
}

// Lens is a code lens.
type Lens struct {
	Range   Range   `json:"range"`
	Command Command `json:"command"`
}

// Action is a code action.
type Action struct {
	Title       string       `json:"title"`
	Kind        string       `json:"kind"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	Command     Command      `json:"command"`
}

// Hover is the answer to textDocument/hover.
type Hover struct {
	Contents struct {
		Kind  string `json:"kind"`
		Value string `json:"value"`
	} `json:"contents"`
	Range *Range `json:"range"`
}
