package jvm

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/source/lang/clike"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/source/lang/rerun"
	"pytest-report-lsp/reportcore/system/plain"
)

var (
	java = &clike.Syntax{Quotes: []clike.Quote{{Mark: `"""`, Multiline: true}, {Mark: `"`},
		{Mark: "'", OneCharacter: true}}}
	kotlin = &clike.Syntax{NestedComments: true, Quotes: []clike.Quote{
		{Mark: `"""`, Multiline: true, Raw: true, Interpolates: true}, {Mark: `"`, Interpolates: true},
		{Mark: "'", OneCharacter: true}, {Mark: "`", Raw: true},
	}}
)

// A class is named by those around it, joined by "::", and Refers to its bases.
// A method is named "Class#method", is listed
// again under each name that it may be displayed by, and Refers to its own name and its number of parameters.
// It is Open if an annotation makes it a test.
type walker struct {
	*outline.Outline
	clike.Tokens
	syntax      *clike.Syntax
	annotations map[string]int // of the coming declaration: the index that follows each name
	from        int            // the offset of the first of them
}

func parse(path, text string) *outline.Outline {
	w := &walker{Outline: &outline.Outline{}, syntax: java, annotations: map[string]int{}}
	if strings.HasSuffix(path, ".kt") {
		w.syntax = kotlin
	}
	var balanced bool
	w.Tokens, balanced = clike.Split(text, w.syntax)
	w.Broken = !balanced
	for i := 0; i < len(w.Tokens); {
		i = w.step(i)
	}
	return w.Outline
}

// step reads what starts at a token, and returns the index to go on from.
func (w *walker) step(i int) int {
	token := w.At(i)
	switch {
	case token.Text == "@" && !w.Are(i+1, "interface"):
		if len(w.annotations) == 0 {
			w.from = token.Start
		}
		for i++; w.Are(i+1, "."); {
			i += 2
		}
		if w.annotations[w.At(i).Text] = i + 1; w.Are(i+1, "(") {
			return w.After(i + 1)
		}
	case token.Text == ";" || token.Text == "}":
		clear(w.annotations)
	case slices.Contains([]string{"class", "interface", "object", "enum", "record"}, token.Text) &&
		w.At(i+1).Kind == clike.Word && !w.Are(i+1, "class") && !w.Are(i-1, ".") && !w.Are(i-1, ":"):
		w.addClass(i + 1)
	case w.Are(i+1, "(") && (token.Kind == clike.Word || strings.HasPrefix(token.Text, "`")):
		w.addMethod(i)
	}
	return i + 1
}

func (w *walker) declare(name, last int) *outline.Declaration {
	token := w.At(name)
	d := &outline.Declaration{Parent: w.Within(token.Start), Start: token.Start, End: token.End,
		From: token.Start, To: max(token.End, w.At(min(last, len(w.Tokens)-1)).End)}
	if len(w.annotations) > 0 {
		d.From = w.from
	}
	return d
}

func (w *walker) addClass(name int) {
	// A Kotlin class needs no body.
	body := w.Find(name, "{", ";", "class", "fun", "object", "interface", "@", "val", "var")
	last := name
	if w.Are(body, "{") {
		last = w.At(body).Pair
	}
	class := w.declare(name, last)
	class.Name, class.Group = class.Parent.Child("::", w.At(name).Text), true
	for i, angles := name+1, 0; i < body; i = w.After(i) {
		switch text := w.At(i).Text; {
		case text == "<":
			angles++
		case text == ">":
			angles--
		case angles == 0 && w.At(i).Kind == clike.Word && unicode.IsUpper(rune(text[0])) && !w.Are(i+1, "."):
			class.Refers = append(class.Refers, text)
		}
	}
	w.Enter(class)
	clear(w.annotations)
}

func (w *walker) addMethod(name int) {
	last, isMethod := w.methodEnd(name)
	if !isMethod {
		return
	}
	defer clear(w.annotations)
	method, own := w.declare(name, last), strings.Trim(w.At(name).Text, "`")
	if method.Parent == nil {
		return
	}
	names := []string{own}
	if display := w.text("DisplayName"); display != "" {
		names = append(names, display)
	}
	for annotation := range w.annotations {
		isTest := strings.HasSuffix(annotation, "Test") || strings.HasPrefix(annotation, "Test")
		if isTest && annotation != "Test" {
			names = append(names, w.rowName(annotation))
		} else if !isTest {
			continue
		}
		method.Open = true
	}
	method.Refers, method.Rows = []string{own, strconv.Itoa(len(w.Items(name + 1)))}, w.rows()
	for _, name := range rerun.Unique(names) {
		alias := *method
		alias.Name = method.Parent.Name + "#" + name
		w.Add(&alias)
	}
}

// methodEnd finds the last token of a method that is declared with this name.
func (w *walker) methodEnd(name int) (last int, isMethod bool) {
	after := w.After(name + 1)
	if w.syntax == kotlin {
		if !w.Are(name-1, "fun") {
			return 0, false
		}
		next := []string{"@", "fun", "class", "private", "companion", "inner"}
		body := w.Find(after, append(next, "{", "=")...)
		if w.Are(body, "{") {
			return w.At(body).Pair, true
		}
		return w.Find(body, next...) - 1, true
	}
	before := w.At(name - 1)
	if w.Are(after, "throws") {
		after = w.Find(after, "{", ";")
	}
	hasType := before.Kind == clike.Word && before.Text != "new" && before.Text != "else" ||
		before.Text == ">" && !w.Are(name-2, "-") || before.Text == "]"
	return w.At(after).Pair, hasType && w.Are(after, "{")
}

// text joins the strings that an annotation is given.
func (w *walker) text(annotation string) (text string) {
	if open, has := w.annotations[annotation]; has && w.Are(open, "(") {
		for _, token := range w.Tokens[open:w.At(open).Pair] {
			if token.Kind == clike.String {
				text += w.syntax.Value(token, outline.Any)
			}
		}
	}
	return text
}

var placeholder = plain.Regexp(`\{[^{}]*\}`)

// rowName is how JUnit 5 displays each test that a method makes.
func (w *walker) rowName(annotation string) string {
	name := cmp.Or(w.text(annotation), map[string]string{"ParameterizedTest": "[{index}] {arguments}",
		"RepeatedTest": "repetition {current} of {total}"}[annotation], "{any}")
	return strings.ReplaceAll(placeholder().ReplaceAllLiteralString(name, outline.Any), "''", "'")
}

// rows counts those of a method whose only source of arguments is a list that is written out.
func (w *walker) rows() (rows int) {
	for annotation, open := range w.annotations {
		list := w.Find(open+1, "{", "[")
		switch {
		case !strings.HasSuffix(annotation, "Source"):
		case rows == 0 && (annotation == "ValueSource" || annotation == "CsvSource") &&
			(w.Are(list, "{") || w.Are(list, "[")):
			rows = len(w.Items(list))
		default:
			return 0
		}
	}
	return rows
}
