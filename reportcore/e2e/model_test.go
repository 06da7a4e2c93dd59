//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
)

// def is one test function of the working day's project.
type def struct {
	file, class, name string
	cases             []string
	fails             string // a Python condition
}

func (d *def) ids() (ids []string) {
	id := strings.ReplaceAll(d.file+"::"+d.class+"::"+d.name, "::::", "::")
	for _, c := range d.cases {
		ids = append(ids, id+"["+c+"]")
	}
	if ids == nil {
		return []string{id}
	}
	return ids
}

// project is source that can be written again after each edit.
type project struct {
	defs    []*def
	padding int // comment lines at the top of each file
}

// text returns a file, and the line of each of its defs.
func (p *project) text(file string) (string, map[*def]int) {
	text, class := strings.Repeat("# a note\n", p.padding)+"import os\n\nimport pytest\n", ""
	lines := map[*def]int{}
	for _, d := range p.defs {
		if d.file != file {
			continue
		}
		indent, parameters := "", ""
		if d.class != "" {
			indent, parameters = "    ", "self, "
		}
		if d.class != class {
			text, class = text+"\nclass "+d.class+":", d.class
		}
		if text += "\n"; d.cases != nil {
			text += fmt.Sprintf("%s@pytest.mark.parametrize('case', %q.split())\n", indent, strings.Join(d.cases, " "))
			parameters += "case"
		}
		lines[d] = strings.Count(text, "\n") + 1
		text += fmt.Sprintf("%sdef %s(%s):\n%s    if %s:\n%s        raise ValueError('wrong')\n", indent, d.name, parameters, indent, d.fails, indent)
	}
	return text, lines
}

func (p *project) line(d *def) int {
	_, lines := p.text(d.file)
	return lines[d]
}

func (p *project) find(name string) *def {
	return p.defs[slices.IndexFunc(p.defs, func(d *def) bool { return strings.HasSuffix(d.class+"."+d.name, name) })]
}

// outcome is one run of one test.
type outcome struct {
	failed bool
	edits  int // how many a server had seen by then
}

// model is what a report's reader should know, worked out from node ids alone.
type model struct {
	outcomes map[string][]outcome
	lastRun  map[string]bool
}

func (m *model) add(truths []truth, edits int) {
	m.lastRun = map[string]bool{}
	for _, truth := range truths {
		kept := append(m.outcomes[truth.ID], outcome{truth.failed(), edits})
		m.outcomes[truth.ID], m.lastRun[truth.ID] = kept[max(0, len(kept)-50):], true
	}
}

func (m *model) failing(id string) bool {
	outcomes := m.outcomes[id]
	return len(outcomes) > 0 && outcomes[len(outcomes)-1].failed
}

func (m *model) verdict(id string) string {
	letters, flips := "", 0.0
	for i, o := range m.outcomes[id] {
		letters += map[bool]string{true: "F", false: "P"}[o.failed]
		if before := m.outcomes[id][max(i-1, 0)]; before.failed != o.failed {
			flips += map[bool]float64{true: 1, false: 0.5}[before.edits == o.edits]
		}
	}
	switch {
	case len(letters) >= 2 && !strings.Contains(letters, "P"):
		return "broken"
	case flips >= 2:
		return "flaky"
	case strings.HasSuffix(letters, "F") && strings.Contains(letters, "P"):
		return "regressed"
	case strings.HasSuffix(letters, "FP"):
		return "fixed"
	}
	return ""
}
