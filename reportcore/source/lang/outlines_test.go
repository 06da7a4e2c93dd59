package lang_test

import (
	"fmt"
	"strings"
	"testing"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
)

// Each case is a file, a test's scope and name as reported, and the line that it goes on: "gone"
// is added when the file has lost it.
var declarations = []struct{ file, text, scope, name, want string }{
	{"a_test.go", "package a\nvar s = `\nfunc TestA(t *testing.T) {}`\nfunc TestA(t *testing.T) {}",
		"", "TestA", "exact 4"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) {\nt.Run(\"a b\", func(t *testing.T) {\nt.Run(\"c\", f)\n})}",
		"", "TestA/a_b/c#01", "exact 4"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) {\nt.Run(fmt.Sprintf(\"n=%d\", n), f)\nt.Run(name, f)}",
		"", "TestA/n=3", "exact 3"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) {\nt.Run(x, f)\nt.Run(y, f)}", "", "TestA/x", "exact 2"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) { cases(t) }", "", "TestA/x", "exact 2"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) { require.True(t, ok) }", "", "TestA/x", "exact 2 gone"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) {\nfor n := range map[string]int{\"y\": 1} { t.Run(n, f) }}",
		"", "TestA/x", "exact 3 gone"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) {\nfor n := range map[string]int{\"y\": 1} { t.Run(n, f) }}",
		"", "TestA/y/z", "exact 3"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) {\nfor n := range map[string]int{\"y\": 1} { t.Run(n, f) }}",
		"", "TestA/x/y/z", "exact 3 gone"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) {\ncs := []C{{name: \"y\"}}\ncs = append(cs, more...)\n" +
		"for _, c := range cs { t.Run(c.name, f) }}", "", "TestA/x", "exact 5"},
	{"a_test.go", "package a\nfunc TestA(t *testing.T) { suite.Run(t, new(S)) }\nfunc (s *R) TestB() {}\n" +
		"func (s *S) TestB() {}", "", "TestA/TestB", "exact 4"},
	{"a_test.go", "package a\nfunc TestB(t *testing.T) {}", "", "TestA", "file 1 gone"},
	{"a_test.go", "package a\nfunc TestB(t *testing.T) { \"\nfunc TestA(", "", "TestC", "file 1"},

	{"a.test.js", "// it('a', f)\nconst r = /it\\('a', f\\)[/(]/, s = `${`it('a', f)`}`\nit('a', f)",
		"", " a", "exact 3"},
	{"a.test.tsx", "it('b', () => { r(<p>don't</p>) })\nit(\n'a\\'s',\nf)", "", "a's", "exact 2"},
	{"a.test.js", "describe('s', () => {\nit('a', f)\n})\nit('a', f)", "", "s > a", "exact 2"},
	{"a.test.js", "function shared(x) {\nit('a', f)\n}\ndescribe('s', () => { shared() })", "s", "a", "exact 2"},
	{"a.test.js", "describe(Cart.name, () => {\ntest.concurrent.each`\na\n${1}`('adds $a', f)\n})",
		"", "Cart adds 1", "exact 2"},
	{"a.test.js", "test('a', async (t) => {\nawait t.test('b', f)\n})", "a", "b", "exact 2"},
	{"a.test.js", "describe('s', () => {\nitOnLinux('a', () => {})\n})", "", "s a", "exact 2"},
	{"a.test.js", "it(`takes ${text}`, f)", "", "takes ", "exact 1"},
	{"a.test.js", "it('a', f)\nit('a', f)", "", "a", "ambiguous 1"},
	{"a.test.js", "it.each([[1, 'x'], [2, 'y']])('%i is %s', f)", "", "2 is y", "exact 1"},
	{"a.test.js", "it.each([[1, 'x']])('%i is %s', f)", "", "2 is y", "exact 1 gone"},
	{"a.test.js", "it.each([one, ...more])('is %s', f)", "", "is y", "exact 1"},
	{"a.test.js", "it.each([{ a: 1 }])('is %s', f)", "", "is { a: 1 }", "exact 1"},
	{"a.test.js", "it.each([[1]])('%i is %s', f)", "", "1 is %s", "exact 1"},
	{"a.test.js", "describe.each(['en'])('in %s', () => {\nit('a', f) })", "", "in de a", "exact 2 gone"},
	{"a.test.js", "describe('t', () => {\nit('a', f)\n})", "", "s a", "file 1 gone"},

	{"A.java", "class A {\nString s = \"\"\"\nvoid a() {}\"\"\";\nvoid a(int n) {}\n@Test\nvoid a() throws E, F {}\n}",
		"A", "a", "exact 6"},
	{"A.java", "class A {\n@Test void b() { new B() { public void a() {} }; }\n@Test void a() {}\n}",
		"A", "a[0: x]", "exact 3"},
	{"A.java", "class A {\n@ParameterizedTest(name = \"{0} is odd\")\n@ValueSource(ints = {1})\nvoid a(int n) {}\n}",
		"A", "1 is odd", "exact 4"},
	{"A.java", "class A {\n@ParameterizedTest @ValueSource(ints = {1})\nvoid a(int n) {}\n}",
		"A", "a(int)[2]", "exact 3 gone"},
	{"A.java", "class A {\n@ParameterizedTest @ValueSource(ints = {1}) @NullSource\nvoid a(int n) {}\n}",
		"A", "a(int)[2]", "exact 3"},
	{"A.java", "class A {\n@TestFactory Stream<T> f() {}\n@Test void b() {}\n}", "A", "a", "file 1 gone"},
	{"A.java", "\nclass A extends Library<B> {}", "A", "a", "exact 2"},
	{"A.kt", "class A : B() {\n/* /* */ fun a() {} */\n@Nested inner class C {\n@Test fun `a b`() = run {}\n}}",
		"A::C", "a b()", "exact 4"},

	{"a.rs", "fn f<'a>(x: &'a str) { '{'; r#\"}\"#; }\n#[test]\nfn a() {}\nmod tests {\n" +
		"#[tokio::test]\nasync fn a() {}\n}", "shop", "cart::tests::a", "exact 6"},
	{"a.rs", "#[test]\nfn a() {}\nmod tests {}", "shop", "tests::a", "file 1 gone"},
	{"a.rs", "#[rstest]\n#[case(1)]\nfn a(#[case] n: u8) {}", "shop", "a::case_2", "exact 3 gone"},
	{"a.rs", "case!(b, 1);\ncase!(a, 2);", "shop", "a", "exact 2"},

	{"a.cc", "auto s = R\"x(TEST(S, A) {})x\"; int n = 1'000;\nTYPED_TEST(S, A) {}", "P/S/0", "A", "exact 2"},
	{"a.cc", "TYPED_TEST(S, A) {}", "", "S.A<int>", "exact 1"},
	{"a.cc", "TEST_P(S, A) {}\nINSTANTIATE_TEST_SUITE_P(P, S, testing::Values(1));", "P/S", "A/1", "exact 1 gone"},
	{"a.cc", "TEST_P(S, A) {}\nINSTANTIATE_TEST_SUITE_P(P, S, testing::Range(1, 9));", "P/S", "A/5", "exact 1"},
	{"a.cc", "CPPUNIT_TEST_SUITE_REGISTRATION(F);\nvoid F::a() { F::b(); }", "", "shop::F::a", "exact 2"},
	{"a.cc", "TEMPLATE_TEST_CASE(\"a/b\", \"[t]\", int) {\nSECTION(\"s\") {}\n}", "t.global", "a/b - int/s", "exact 2"},
	{"CMakeLists.txt", "# add_test(NAME a)\nadd_test(NAME run_${x} COMMAND y)", "", "run_a", "exact 2"},
}

// place gives the kind and line of a test in a file that was written after its run.
func place(t testing.TB, path, text, scope, name string) string {
	file, language := source.New(path, text), lang.OfFile(path)
	finder := lang.NewFinder(func(other string) *source.File { return map[string]*source.File{path: file}[other] })
	origin := source.New(path, "\n"+text)
	target := locate.Target{File: path, Class: scope, Language: language.Name(),
		Clues: &locate.Clues{Origin: origin, Frames: []locate.Anchor{{Origin: origin}}}}
	placement := finder.Place(target, name)
	for line := range min(origin.Lines(), 20) {
		finder.Follow(locate.Anchor{Origin: origin, Line: line})
	}
	for _, site := range placement.Sites {
		if site.Start < 0 || site.Start > site.End || site.End > len(file.Line(site.Line)) {
			t.Fatalf("%+v is not on its line", site)
		}
	}
	c := &result.Case{Name: name, Message: text}
	language.Frames(text)
	language.Gist(c, text)
	got := fmt.Sprint(placement.Kind, " ", placement.Sites[0].Line+1)
	if language.Gone(locate.Test{Case: c, Target: &target, Files: &locate.Resolver{Sources: finder.Sources}},
		placement) {
		got += " gone"
	}
	return got
}

func TestDeclarations(t *testing.T) {
	for _, c := range declarations {
		for _, ending := range []string{"\n", "\r\n"} {
			if got := place(t, c.file, strings.ReplaceAll(c.text, "\n", ending), c.scope, c.name); got != c.want {
				t.Errorf("%s in %q: got %q, want %q", c.name, c.text, got, c.want)
			}
		}
	}
}

func fuzzOutline(f *testing.F, path string) {
	for _, c := range declarations {
		if lang.OfFile(c.file).Name() == lang.OfFile(path).Name() {
			f.Add(c.text, c.scope, c.name)
		}
	}
	f.Fuzz(func(t *testing.T, text, scope, name string) { place(t, path, text, scope, name) })
}

func FuzzGo(f *testing.F)         { fuzzOutline(f, "a_test.go") }
func FuzzJavaScript(f *testing.F) { fuzzOutline(f, "a.test.js") }
func FuzzJava(f *testing.F)       { fuzzOutline(f, "A.java") }
func FuzzKotlin(f *testing.F)     { fuzzOutline(f, "A.kt") }
func FuzzRust(f *testing.F)       { fuzzOutline(f, "a.rs") }
func FuzzCpp(f *testing.F)        { fuzzOutline(f, "a.cc") }
func FuzzCMake(f *testing.F)      { fuzzOutline(f, "CMakeLists.txt") }
