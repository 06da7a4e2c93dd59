package reportlog

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// width is that of the terminal for which pytest lays out a report's text.
const width = 80

// traceback prints a longrepr as pytest does. It is text, or a chain of exceptions.
func traceback(longrepr value) string {
	if longrepr.keys == nil {
		return longrepr.text
	}
	var p printer
	chain := longrepr.get("chain").items
	if len(chain) == 0 {
		p.frames(longrepr.get("reprtraceback"))
	}
	for _, link := range chain {
		p.frames(link.at(0))
		if cause := link.at(2); cause.isText {
			p.line("\n" + cause.text)
		}
	}
	for _, section := range longrepr.get("sections").items {
		p.line(heading(section.at(0).text))
		p.line(section.at(1).text)
	}
	return strings.TrimSpace(p.String())
}

func heading(title string) string {
	fill := strings.Repeat("-", max((width-utf8.RuneCountInString(title)-2)/2, 1))
	line := fill + " " + title + " " + fill
	if utf8.RuneCountInString(line) < width {
		line += "-"
	}
	return line
}

type printer struct{ strings.Builder }

func (p *printer) line(text string) {
	p.WriteString(text)
	p.WriteByte('\n')
}

func (p *printer) lines(indent string, lines value) {
	for _, line := range lines.items {
		p.line(indent + line.text)
	}
}

func (p *printer) frames(traceback value) {
	previous := ""
	for _, entry := range traceback.get("reprentries").items {
		frame := entry.get("data")
		style := frame.get("style").text
		if previous == "long" || previous == "short" && style == "long" {
			p.line(strings.Repeat("_ ", width/2))
		}
		if style == "long" {
			p.line("")
		}
		if entry.get("type").text == "ReprEntryNative" {
			for _, line := range frame.get("lines").items {
				p.WriteString(line.text)
			}
		} else {
			p.frame(frame, style)
		}
		previous = style
	}
	if extra := traceback.get("extraline").text; extra != "" {
		p.line(extra)
	}
}

func (p *printer) frame(frame value, style string) {
	source, locals, place := frame.get("lines"), frame.get("reprlocals"), frame.get("reprfileloc")
	if style == "short" {
		p.place(place)
		p.lines("", source)
		p.lines("        ", locals.get("lines"))
		return
	}
	p.arguments(frame.get("reprfuncargs").get("args").items)
	p.lines("", source)
	if locals.keys != nil {
		p.line("")
		p.lines("", locals.get("lines"))
	}
	if place.keys != nil && len(source.items) > 0 {
		p.line("")
	}
	p.place(place)
}

func (p *printer) place(place value) {
	if place.keys != nil {
		message, _, _ := strings.Cut(place.get("message").text, "\n")
		line := place.get("lineno")
		if number, ok := line.lineNumber(); ok {
			line.text = strconv.Itoa(number)
		}
		p.line(place.get("path").text + ":" + line.text + ": " + message)
	}
}

func (p *printer) arguments(arguments []value) {
	column := 0
	for i, argument := range arguments {
		text := argument.at(0).text + " = " + argument.at(1).text
		length := utf8.RuneCountInString(text)
		if i > 0 && column+length+2 > width {
			p.line("")
			column = 0
		} else if i > 0 {
			p.WriteString(", ")
			column += 2
		}
		p.WriteString(text)
		column += length
	}
	if len(arguments) > 0 {
		p.line("\n")
	}
}
