package outline

import (
	"slices"
	"strings"
)

// patterns are tests whose names have a generated part. They are filed
// under the text before and after it, so that a name is tried against few.
type patterns struct {
	all           []*Declaration
	byEnds        map[[2]string][]int // indexes all
	prefixLengths []int
	suffixLengths map[string][]int // by prefix
}

func (p *patterns) add(d *Declaration) {
	if p.byEnds == nil {
		p.byEnds, p.suffixLengths = map[[2]string][]int{}, map[string][]int{}
	}
	prefix, suffix := d.Name[:strings.Index(d.Name, Any)], d.Name[strings.LastIndex(d.Name, Any)+len(Any):]
	if !slices.Contains(p.prefixLengths, len(prefix)) {
		p.prefixLengths = append(p.prefixLengths, len(prefix))
	}
	if !slices.Contains(p.suffixLengths[prefix], len(suffix)) {
		p.suffixLengths[prefix] = append(p.suffixLengths[prefix], len(suffix))
	}
	ends := [2]string{prefix, suffix}
	p.byEnds[ends], p.all = append(p.byEnds[ends], len(p.all)), append(p.all, d)
}

// best lists those that a name fits best, in the order in which they were added.
func (p *patterns) best(name string) (best []Match) {
	var tried []int
	for _, before := range p.prefixLengths {
		prefix := name[:min(before, len(name))]
		for _, after := range p.suffixLengths[prefix] {
			if before+after <= len(name) {
				tried = append(tried, p.byEnds[[2]string{prefix, name[len(name)-after:]}]...)
			}
		}
	}
	slices.Sort(tried)
	for _, i := range tried {
		d := p.all[i]
		parts, fits := generatedParts(d.Name, name)
		if !fits {
			continue
		}
		match := Match{Declaration: d, Weight: 2 * (len(d.Name) - len(parts))}
		if d.Table != nil {
			match.Weight++
			if match.NoRow = !d.Table.couldFill(d.Name, parts); match.NoRow {
				match.Weight -= 2
			}
		}
		best = Better(best, match)
	}
	return best
}

// generatedParts returns what each Any of a pattern stands for in a name.
func generatedParts(pattern, name string) (parts []string, fits bool) {
	first, pattern, _ := strings.Cut(pattern, Any)
	name, fits = strings.CutPrefix(name, first)
	for fits {
		var literal, part string
		var more bool
		if literal, pattern, more = strings.Cut(pattern, Any); !more {
			part, fits = strings.CutSuffix(name, literal)
			return append(parts, part), fits
		}
		part, name, fits = strings.Cut(name, literal)
		parts = append(parts, part)
	}
	return nil, false
}
