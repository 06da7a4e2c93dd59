package view

import (
	"pytest-report-lsp/reportcore/source/locate"
)

// Command is something that the user can ask for.
type Command string

// The commands. Their ids are a public interface.
const (
	CopyError        Command = "pytestReport.copyError"
	CopyPlainError   Command = "pytestReport.copyPlainError"
	CopyMarkdown     Command = "pytestReport.copyMarkdown"
	CopyRerunCommand Command = "pytestReport.copyRerunCommand"
	Rerun            Command = "pytestReport.rerun"
	ShowFailure      Command = "pytestReport.showFailure"
	OpenReport       Command = "pytestReport.openReport"
	OpenDetails      Command = "pytestReport.openDetails"
	ShowSummary      Command = "pytestReport.showSummary"
	JumpToTest       Command = "pytestReport.jumpToTest"
	SelectReport     Command = "pytestReport.selectReport"
	Forget           Command = "pytestReport.forget"
	Refresh          Command = "pytestReport.refresh"
)

// Offer is a command under a title, as a lens or a code action.
type Offer struct {
	Site     locate.Site // of a lens
	Title    string
	Command  Command
	Test     string // an ID, or empty
	AtSite   bool   // it is about all the tests at Site
	History  bool   // for Forget
	Diagnose bool   // for Rerun
}
