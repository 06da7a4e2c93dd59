package javascript

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source/lang/clike"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/system/plain"
)

var syntax = &clike.Syntax{Regexps: true, Quotes: []clike.Quote{{Mark: "`", Multiline: true, Interpolates: true},
	{Mark: `"`}, {Mark: "'"}}}

var (
	suiteWords = []string{"describe", "xdescribe", "fdescribe", "context", "xcontext", "suite"}
	testWords  = []string{"it", "xit", "fit", "test", "xtest", "specify", "xspecify"}
	skipWords  = []string{"skip", "todo", "xdescribe", "xcontext", "xit", "xtest", "xspecify"}
	tableWords = []string{"each", "for"}
	// curried words take arguments of their own before the title.
	curried = []string{"each", "for", "skipIf", "runIf", "if"}
)

// A test or suite is named by the titles around it, joined by spaces, and Refers to its own.
type walker struct {
	*outline.Outline
	clike.Tokens
	text string
}

func parse(_, text string) *outline.Outline {
	tokens, balanced := clike.Split(text, syntax)
	w := walker{&outline.Outline{Broken: !balanced}, tokens, text}
	for i, token := range tokens {
		switch {
		case token.Text == "{" && w.isNamedFunction(i):
			// The suites around its tests are those of whatever calls it.
			w.Enter(&outline.Declaration{Name: outline.Any, Group: true, Start: token.Start,
				End: token.End, From: token.Start, To: tokens[token.Pair].End})
		case token.Kind == clike.Word && !tokens.Are(i-1, ".") && !tokens.Are(i-1, "function"):
			w.addCall(i)
		}
	}
	return w.Outline
}

// isNamedFunction reports whether a brace starts the body of a function that is declared or assigned, not passed.
func (w walker) isNamedFunction(brace int) bool {
	end, arrow := brace-1, w.Are(brace-2, "=", ">")
	if arrow {
		end -= 2
	}
	if w.Are(end-1, ":") { // a simple return type
		end -= 2
	}
	before := min(w.At(end).Pair, end) - 1
	switch {
	case !arrow && w.Are(before-1, "function"):
		return !w.Are(before-2, ",") && !w.Are(before-2, "(") && !w.Are(before-3, ",", "async")
	case !arrow && !w.Are(before, "function"):
		return false
	case !arrow:
		before--
	}
	return w.Are(before, "=") || w.Are(before-1, "=", "async")
}

// callee reads a chain such as "test.concurrent.each(rows)". open is the bracket before the title,
// and table that of the rows, or -1.
func (w walker) callee(i int) (words []string, open, table int) {
	for table = -1; w.At(i).Kind == clike.Word; i++ {
		word := w.At(i).Text
		if words, i = append(words, word), i+1; len(words) > 1 && slices.Contains(curried, word) {
			if w.Are(i, "<") {
				i = w.Find(i, "(")
			}
			if slices.Contains(tableWords, word) {
				table = i
			}
			i = w.After(i)
		}
		if !w.Are(i, ".") {
			break
		}
	}
	return words, i, table
}

func (w walker) addCall(i int) {
	words, open, table := w.callee(i)
	if !w.Are(open, "(") {
		return
	}
	has := func(list []string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(list, word) })
	}
	arguments := w.Items(open)
	if len(arguments) == 0 || arguments[0].From == arguments[0].To {
		return
	}
	title, last := w.At(arguments[0].From), words[len(words)-1]
	// "t.test" is a subtest, but "pattern.test(text)" and "test.beforeEach(hook)" are not tests.
	known := (has(suiteWords) || has(testWords)) &&
		(len(arguments) > 1 || title.Kind == clike.String && slices.Contains(skipWords, last) ||
			len(words) == 1 && title.Kind == clike.String)
	parent := w.Within(w.At(i).Start)
	// A project's own wrapper of "it" is known by its arguments.
	if !known && (title.Kind != clike.String || parent != nil && !parent.Group || !w.endsInFunction(arguments)) {
		return
	}
	d := &outline.Declaration{Parent: parent, Group: has(suiteWords), Start: title.Start,
		End: title.End, From: w.At(i).Start, To: w.At(w.At(open).Pair).End}
	if strings.Contains(w.text[d.From:d.Start], "\n") {
		d.Start, d.End = d.From, w.At(i).End
	}
	written := w.title(arguments[0])
	name := written
	if table >= 0 {
		name = placeholder().ReplaceAllLiteralString(name, outline.Any)
	}
	d.Name = strings.ReplaceAll(normal(parent.Child(" ", name)), outline.Any+" "+outline.Any, outline.Any)
	d.Table = w.values(parent, name, written, table)
	d.Refers = []string{name}
	if parent != nil && parent.Name == outline.Any {
		d.Name = outline.Any + normal(name)
	}
	d.Skips = has(skipWords) || parent != nil && parent.Skips || known && len(arguments) == 1 ||
		len(arguments) > 2 && w.saysSkip(arguments[1])
	if known {
		w.Enter(d)
	} else {
		w.Add(d)
	}
}

func (w walker) endsInFunction(arguments []clike.Span) bool {
	from := arguments[len(arguments)-1].From
	return len(arguments) > 1 && (w.Are(from, "async") || w.Are(from, "function") || w.Are(w.After(from), "=", ">"))
}

// saysSkip reads options such as "{ skip: true }". A condition is not known to hold.
func (w walker) saysSkip(options clike.Span) bool {
	return w.Are(options.From, "{") && slices.ContainsFunc(w.Items(options.From), func(item clike.Span) bool {
		value := w.At(item.From + 2)
		return slices.Contains(skipWords, w.At(item.From).Text) && (value.Text == "true" || value.Kind == clike.String)
	})
}

// title is the name that an argument makes: its strings, and Any for whatever is added to them.
func (w walker) title(argument clike.Span) string {
	var name strings.Builder
	for from := argument.From; from < argument.To; {
		to := min(w.Find(from, "+", ",", "?"), argument.To)
		switch {
		case w.Are(to, "?"):
			return outline.Any
		case to == from+1 && w.At(from).Kind == clike.String:
			name.WriteString(syntax.Value(w.At(from), outline.Any))
		default:
			name.WriteString(outline.Any)
		}
		from = to + 1
	}
	return name.String()
}

var (
	placeholder = plain.Regexp(`%[a-zA-Z#$%]|\$(?:#|\w+(?:\.\w+)*)`)
	// reworded placeholders print something other than a value as it is written.
	reworded = plain.Regexp(`%[^sidpj]|\$#|\$\w+\.`)
)

// values lists what the table behind a name holds: its own, or that of the suite around it.
// It is nil unless each prints as it is written.
func (w walker) values(parent *outline.Declaration, name, title string, table int) *outline.Table {
	inherits := parent != nil && strings.Contains(parent.Name, outline.Any)
	switch {
	case inherits && !strings.Contains(name, outline.Any):
		return parent.Table
	case inherits || !w.Are(table, "(", "[") || strings.Contains(title, outline.Any) || reworded().MatchString(title):
		return nil
	case !w.Are(w.After(table+1), ")") && !w.Are(w.After(table+1), "as", "const", ")"):
		return nil
	}
	// Runners shorten a longer value.
	const longest = 30
	values, depth := []string{}, 0
	for i := table + 2; i < w.At(table+1).Pair; i++ {
		switch token := w.At(i); {
		case token.Text == "[" || token.Text == "{":
			depth++
		case token.Text == "]" || token.Text == "}":
			depth--
		case token.Text == "," || token.Text == ":" || w.Are(i+1, ":") && !strings.Contains(title, "%"):
		case depth > 1 || len(token.Text) > longest || strings.Contains(token.Text, `\`):
			return nil
		case token.Kind == clike.String && !strings.Contains(token.Text, "${"):
			values = append(values, normal(syntax.Value(token, "")))
		case strings.Trim(token.Text, "0123456789") == "" ||
			slices.Contains([]string{"true", "false", "null", "undefined"}, token.Text):
			values = append(values, token.Text)
		default:
			return nil
		}
	}
	return outline.NewTable(values)
}

// normal spells a name the same whichever runner joined its parts.
func normal(name string) string {
	return strings.Join(slices.DeleteFunc(strings.Fields(name), func(word string) bool {
		return word == ">" || word == "›"
	}), " ")
}
