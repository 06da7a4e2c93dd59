package cpp

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/source/lang/clike"
	"pytest-report-lsp/reportcore/source/lang/outline"
	"pytest-report-lsp/reportcore/system/plain"
)

var syntax = &clike.Syntax{Quotes: []clike.Quote{{Mark: `"`}, {Mark: "'", OneCharacter: true}}, RawEnd: rawEnd}

// rawEnd reads the opening of R"tag(…)tag".
func rawEnd(text string) (end string, opening int) {
	const longestTag = 16
	rest, raw := strings.CutPrefix(strings.TrimLeft(text[:min(len(text), longestTag+6)], "LuU8"), `R"`)
	tag, _, found := strings.Cut(rest, "(")
	if !raw || !found {
		return "", 0
	}
	return ")" + tag + `"`, strings.IndexByte(text, '(') + 1
}

var (
	// catchMacros give what Catch2 and doctest put before the title.
	catchMacros = map[string]string{
		"TEST_CASE": "", "TEST_CASE_METHOD": "", "TEST_CASE_FIXTURE": "", "SCENARIO": "Scenario: ",
		"SCENARIO_METHOD":    "Scenario: ",
		"TEMPLATE_TEST_CASE": "", "TEMPLATE_LIST_TEST_CASE": "", "TEMPLATE_PRODUCT_TEST_CASE": "",
		"TEMPLATE_TEST_CASE_METHOD": "", "TEMPLATE_TEST_CASE_SIG": "",
		"SECTION": "", "SUBCASE": "", "GIVEN": "Given: ", "WHEN": "When: ", "THEN": "Then: ",
		"AND_GIVEN": "And given: ", "AND_WHEN": "And when: ", "AND_THEN": "And: ",
	}
)

type walker struct {
	*outline.Outline
	clike.Tokens
	rows map[string]int // of each parameterized suite; negative when they are computed
}

// parse names tests "Suite.Name" for GoogleTest, "case/section" for Catch2, and "Fixture::method" for CppUnit.
func parse(path, text string) *outline.Outline {
	if strings.HasSuffix(path, cmakeLists) {
		return parseCMake(text)
	}
	// Brackets under #if need not balance, so that is no sign of an error.
	tokens, _ := clike.Split(text, syntax)
	w, cppunit := walker{&outline.Outline{}, tokens, map[string]int{}}, strings.Contains(text, "CPPUNIT_")
	for i, token := range tokens {
		body := w.After(i + 1)
		switch prefix, isCatch := catchMacros[strings.TrimPrefix(token.Text, "CATCH_")]; {
		case token.Kind != clike.Word:
		case cppunit && (token.Text == "class" || token.Text == "struct"):
			if body = w.Find(i, "{", ";"); w.Are(body, "{") {
				class := w.declare(w.At(i+1).Text, i, i+1, body)
				class.Group = true
				w.Enter(class)
			}
		case !w.Are(i+1, "("):
		case strings.HasPrefix(token.Text, "INSTANTIATE_TEST_"):
			w.countRows(i + 1)
		case !w.Are(body, "{"):
		case isCatch:
			w.addCatch(i, prefix, body)
		case w.Are(i+3, ",") && w.Are(i+5, ")") && token.Text == "CPPUNIT_TEST_FIXTURE":
			w.Add(w.declare(w.At(i+2).Text+"::"+w.At(i+4).Text, i, i, body))
		// That is TEST, TEST_F, TYPED_TEST and their kin, and the macros in which a project wraps them.
		case w.Are(i+3, ",") && w.Are(i+5, ")") && strings.Contains(token.Text, "TEST"):
			w.Add(w.declare(w.At(i+2).Text+"."+w.At(i+4).Text, i, i, body))
		case cppunit && w.Are(i-2, ":", ":"):
			w.Add(w.declare(w.At(i-3).Text+"::"+token.Text, i, i, body))
		case cppunit && w.Are(i-1, "void"):
			w.Add(w.declare(w.Within(token.Start).Child("::", token.Text), i, i, body))
		}
	}
	for _, d := range w.All {
		suite, _, _ := strings.Cut(d.Name, ".")
		d.Rows = max(0, w.rows[suite])
	}
	return w.Outline
}

func (w walker) declare(name string, first, marked, body int) *outline.Declaration {
	return &outline.Declaration{Name: name, Start: w.At(marked).Start, End: w.At(marked).End,
		From: w.At(first).Start, To: w.At(w.At(body).Pair).End}
}

func (w walker) addCatch(macro int, prefix string, body int) {
	title, arguments := outline.Any, w.Items(macro+1)
	if i := slices.IndexFunc(arguments, func(a clike.Span) bool { return w.At(a.From).Kind == clike.String }); i >= 0 {
		title = ""
		for _, token := range arguments[i].Of(w.Tokens) {
			title += syntax.Value(token, outline.Any)
		}
	}
	if strings.Contains(w.At(macro).Text, "TEMPLATE_") {
		title += " - " + outline.Any
	}
	parent := w.Within(w.At(macro).Start)
	if text := w.At(macro).Text; strings.Contains(text, "TEST_CASE") || strings.Contains(text, "SCENARIO") {
		parent = nil
	}
	d := w.declare(parent.Child("/", strings.TrimSpace(prefix+title)), macro, macro, body)
	d.Parent = parent
	w.Enter(d)
}

// countRows reads INSTANTIATE_TEST_SUITE_P(Prefix, Suite, Values(…)), and keeps a suite's longest list.
func (w walker) countRows(open int) {
	arguments := w.Items(open)
	if len(arguments) < 3 {
		return
	}
	suite, list := w.At(arguments[1].From).Text, w.Find(arguments[2].From, "(", ",")
	if w.rows[suite] >= 0 && w.Are(list-1, "Values", "(") {
		w.rows[suite] = max(w.rows[suite], len(w.Items(list)))
	} else {
		w.rows[suite] = -1
	}
}

const cmakeLists = "CMakeLists.txt"

var (
	addTest  = plain.Regexp(`(?im)^[ \t]*(add_test)\s*\(\s*(?:NAME\s+)?(?:"([^"]+)"|([^\s")]+))[^)]*`)
	variable = plain.Regexp(`\$\{[^}]*\}`)
)

// parseCMake lists the tests that CTest knows by add_test.
func parseCMake(text string) *outline.Outline {
	o := &outline.Outline{}
	for _, at := range addTest().FindAllStringSubmatchIndex(text, -1) {
		name := variable().ReplaceAllLiteralString(text[max(at[4], at[6]):max(at[5], at[7])], outline.Any)
		o.Add(&outline.Declaration{Name: name, Start: at[2], End: at[3], From: at[2], To: at[1]})
	}
	return o
}
