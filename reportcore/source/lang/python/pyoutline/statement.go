package pyoutline

import "strings"

// statements reads the rest of a logical line in a module or class.
func (p *parser) statements() {
	for {
		p.space()
		first, line := len(p.members), p.line
		if p.statement() == ':' {
			p.pos++
			p.conditional = true
			continue
		}
		for _, node := range p.members[first:] {
			node.FirstLine, node.LastLine = line, p.line
		}
		if !p.accept(';') {
			return
		}
	}
}

// statement reads one simple statement, or the header of an if, try or the
// like. It returns the byte that ends it: a colon after a header.
func (p *parser) statement() byte {
	start := p.scanner
	switch first := p.name(); {
	case first == "import" || first == "from":
		start = p.scanner
		stop := p.skip(atSemicolon)
		if rest := p.since(start); first == "import" {
			p.importModules(rest)
		} else {
			p.importFrom(rest)
		}
		return stop
	case opensBlock(first):
		return p.header()
	case first == "case" && p.conditional:
		// Only a soft keyword: "case = 1" and "case: int = 1" are assignments.
		if p.space(); p.at(0) != ':' && p.at(0) != '=' && p.at(0) != '.' && p.header() == ':' {
			return ':'
		}
	}
	p.scanner = start
	stop := p.skip(atSemicolon | atEquals | atColon)
	head := p.since(start)
	switch stop {
	case '=':
		return p.assignment(head)
	case ':':
		if name := head.plainReference(); name.text != "" && p.skip(atSemicolon|atEquals) == '=' {
			return p.assignment(head)
		}
		return p.skip(atSemicolon)
	}
	if callee, calls := head.reference('('); calls == 1 {
		p.add(Call, callee)
	}
	return stop
}

// header moves to the colon that ends a compound statement's header.
func (p *parser) header() byte {
	for {
		if stop := p.skip(atColon | atSemicolon); stop != ':' || p.at(1) != '=' {
			return stop
		}
		p.pos++
	}
}

// assignment reads on from the "=" after head, through any chain of targets.
func (p *parser) assignment(head fragment) (stop byte) {
	var whole []*Node // those that take the whole value, not an item of it
	for stop = '='; stop == '='; {
		names, ok := head.targets(p.words[:0], 0)
		if p.words = names; !ok || p.at(1) == '=' {
			// This "=" belongs to an operator or to a lambda's parameter.
			return p.skip(atSemicolon)
		}
		for _, name := range names {
			if node := p.add(Assign, name); len(names) == 1 && head.plainReference() == name {
				whole = append(whole, node)
			}
		}
		p.pos++
		start := p.scanner
		stop = p.skip(atSemicolon | atEquals)
		head = p.since(start)
	}
	value := head.plainReference().text
	for _, node := range whole {
		node.Value = value
	}
	return stop
}

// importModules reads "a.b, c as d".
func (p *parser) importModules(f fragment) {
	for more := true; more; more = f.take(',') {
		name := f.dotted()
		if name.text == "" {
			return
		}
		module := name.text
		if alias := f.alias(); alias.text != "" {
			name = alias
		} else {
			name.text, _, _ = strings.Cut(module, ".")
			module = name.text
		}
		p.add(Import, name).Module = module
	}
}

// importFrom reads "..a.b import (c, d as e)".
func (p *parser) importFrom(f fragment) {
	dots := 0
	for f.take('.') {
		dots++
	}
	var module string
	if !f.keyword("import") {
		module = f.dotted().text
		if f.word().text != "import" {
			return
		}
	}
	module = strings.Repeat(".", dots) + module
	f.take('(')
	for more := true; more; more = f.take(',') {
		name := f.word()
		if name.text == "" && f.accept('*') {
			name.text = "*"
		}
		if name.text == "" {
			return
		}
		taken := name.text
		if alias := f.alias(); alias.text != "" {
			name = alias
		}
		node := p.add(Import, name)
		node.Module, node.Value = module, taken
	}
}

// alias reads "as name", if that is next.
func (f *fragment) alias() word {
	if f.next(); f.keyword("as") {
		return f.word()
	}
	return word{}
}
