package python

import (
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/plain"
)

// A Part is a result that unittest reports only when it fails: a subtest, a fixture of a class or module, or an import.
// It never passes, so it ends when its whole runs without it.
type Part struct {
	suite    string // the dotted module, with any class
	function string // empty for an import
	fixture  bool
}

var (
	subtestID = plain.Regexp(`^([\pL\pN_.]+)\.([\pL\pN_]+) [(\[]`)
	fixtureID = plain.Regexp(`^[^ ]*\.((?:setUp|tearDown)(?:Class|Module)) \(([\pL\pN_.]+)\)$`)
	importID  = plain.Regexp(
		`^(?:unittest\.loader\._FailedTest|nose2\.loader\.(?:ModuleImport|LoadTests)Failure)\.([\pL\pN_.]+)$`)
)

// PartOf recognises a part by its id.
func PartOf(c *result.Case) (Part, bool) {
	// It is asked of every case, and patterns are slow.
	hasSpace := strings.Contains(c.Name, " ") || strings.Contains(c.Suite, " ")
	if (!hasSpace || !strings.HasSuffix(c.Name, ")") && !strings.HasSuffix(c.Name, "]")) &&
		!strings.Contains(c.Suite, ".loader.") {
		return Part{}, false
	}
	id := c.Suite + "." + c.Name
	if found := fixtureID().FindStringSubmatch(id); found != nil {
		return Part{suite: found[2], function: found[1], fixture: true}, true
	}
	if found := subtestID().FindStringSubmatch(id); found != nil {
		return Part{suite: found[1], function: found[2]}, true
	}
	if found := importID().FindStringSubmatch(id); found != nil {
		return Part{suite: found[1]}, true
	}
	return Part{}, false
}

// IsOf reports whether another result in the part's file shows that its whole ran.
func (p Part) IsOf(own, other result.TestKey) bool {
	switch {
	case own == other || own.File != other.File:
		return false
	case p.fixture || p.function == "":
		return own.Scope == "" || own.Scope == other.Scope
	}
	return own.Scope == other.Scope && (other.Name == p.function || strings.HasPrefix(other.Name, p.function+" "))
}

// Blocks reports whether no test of its whole can run in a session that has the part.
func (p Part) Blocks() bool {
	return p.function == "" || p.fixture && strings.HasPrefix(p.function, "setUp")
}

// suiteOf is a case's suite, or that of the whole which it is a part of.
func (r *suites) suiteOf(c *result.Case) string {
	if r.naming == result.Foreign {
		if part, is := PartOf(c); is {
			return part.suite
		}
	}
	return c.Suite
}

// functionOf is the def's name in a test's. nose2 numbers cases as "test_a:1", and pytest-describe
// names shared ones "a_box::it_opens".
func functionOf(name string) string {
	name = result.Function(name)
	if before, after, found := strings.Cut(name, ":"); found && strings.HasPrefix(after, ":") {
		return functionOf(after[1:])
	} else if found && strings.Trim(after, "0123456789") == "" {
		return before
	}
	return name
}
