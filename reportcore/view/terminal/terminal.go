// Package terminal lays a view out for the command line: as text, JSON and
// GitHub annotations. Its output is read by terminals, CI runners and editors'
// quickfix parsers, and report text must command none of them.
package terminal

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/mattn/go-runewidth"
	"github.com/muesli/termenv"
	"golang.org/x/term"

	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/view"
)

// maxColumn is the widest that a column is padded to. A longer cell only shifts its own line.
const maxColumn = 80

// A Printer writes to one stream. Call Flush at the end.
type Printer struct {
	out     *bufio.Writer
	colour  bool
	current string // the folder that paths are spelt from
	started bool
}

// NewPrinter colours its output only on a terminal, and never under NO_COLOR.
func NewPrinter(stream io.Writer) *Printer {
	current, _ := os.Getwd() // Without it, paths stay absolute.
	return &Printer{
		out: bufio.NewWriterSize(stream, 64<<10), current: disk.Real(current),
		colour: takesEscapes(stream) && os.Getenv("NO_COLOR") == "",
	}
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && term.IsTerminal(int(file.Fd()))
}

func takesEscapes(stream io.Writer) bool {
	if !IsTerminal(stream) || os.Getenv("TERM") == "dumb" {
		return false
	}
	// A Windows console has to be asked.
	_, err := termenv.EnableVirtualTerminalProcessing(termenv.NewOutput(stream))
	return err == nil
}

// Flush returns the first error of any write.
func (p *Printer) Flush() error { return p.out.Flush() }

// style is the parameter of a colour code.
type style string

const (
	normal style = ""
	bold   style = "1"
	dim    style = "2"
	red    style = "31"
	green  style = "32"
	yellow style = "33"
)

// span is a piece of a line, in one style. Its text may come from a report.
type span struct {
	style style
	text  string
}

func (p *Printer) write(spans ...span) {
	for _, s := range spans {
		if p.colour && s.style != normal && s.text != "" {
			s.text = "\x1b[" + string(s.style) + "m" + s.text + "\x1b[0m"
		}
		_, _ = p.out.WriteString(s.text)
	}
	p.started = true
	_ = p.out.WriteByte('\n')
}

// line writes a line that is no quickfix entry.
func (p *Printer) line(spans ...span) {
	// A quote may open in one span and its number come in another.
	quoted := false
	for i := range spans {
		text := withoutEntries(withoutCommands(view.Name(spans[i].text)))
		quoted = quoted || strings.Contains(text, `"`)
		if quoted {
			text = withoutQuotedEntries(text)
		}
		spans[i].text = text
	}
	for i := range spans {
		if strings.TrimSpace(spans[i].text) != "" {
			spans[i].text = withoutLeadingCommand(spans[i].text)
			break
		}
	}
	p.write(spans...)
}

// Say writes one line of plain text.
func (p *Printer) Say(text string) { p.line(span{normal, text}) }

func (p *Printer) gap() {
	if p.started {
		p.write()
	}
}

func (p *Printer) heading(text string) {
	p.gap()
	p.line(span{bold, text})
}

// table aligns rows of cells. An empty cell at the end of a row takes no room, nor does an empty column.
func (p *Printer) table(indent string, rows [][]span) {
	var widths []int
	for r, row := range rows {
		for len(row) > 0 && row[len(row)-1].text == "" {
			row = row[:len(row)-1]
		}
		rows[r] = row
		for i := range len(row) - 1 {
			row[i].text = view.Name(row[i].text)
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if columns := width(row[i].text); columns <= maxColumn {
				widths[i] = max(widths[i], columns)
			} else {
				widths[i] = max(widths[i], 1)
			}
		}
	}
	var line []span
	for _, row := range rows {
		line = append(line[:0], span{normal, indent})
		for i, cell := range row {
			line = append(line, cell)
			if i < len(row)-1 && widths[i] > 0 {
				line = append(line, span{normal, strings.Repeat(" ", max(widths[i]-width(cell.text), 0)+2)})
			}
		}
		p.line(line...)
	}
}

func width(text string) (columns int) {
	for _, r := range text {
		columns++
		if r > '~' {
			columns += runewidth.RuneWidth(r) - 1
		}
	}
	return columns
}

// path spells an absolute path so that it works from the current folder.
func (p *Printer) path(path string) string { return relative(p.current, path) }

// relative keeps a path absolute when the way up to it would be longer.
func relative(folder, path string) string {
	short, err := filepath.Rel(folder, path)
	if err != nil || len(short) > len(path) {
		short = path
	}
	return filepath.ToSlash(short)
}
