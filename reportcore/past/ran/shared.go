package ran

import "pytest-report-lsp/reportcore/result"

// Shared says how much each of some tests has in common with one: the functions that both ran, and the files that both
// ran any of. Each counts for less the more of the tests have it.
func (r *Record) Shared(test *result.TestKey, others []result.TestKey) []float64 {
	scores := make([]float64, len(others))
	for i := 0; r != nil && i < len(r.processes); i++ {
		p := r.processes[i]
		own, sharers := p.placesOf(test), map[place][]int{}
		for other := 0; len(own) > 0 && other < len(others); other++ {
			for at := range p.placesOf(&others[other]) {
				if own[at] {
					sharers[at] = append(sharers[at], other)
				}
			}
		}
		for _, sharing := range sharers {
			for _, other := range sharing {
				scores[other] += 1 / float64(len(sharing))
			}
		}
	}
	return scores
}

// place is a function, or with no name, any function of a file.
type place struct {
	file     uint32
	function string
}

func (p *process) placesOf(test *result.TestKey) map[place]bool {
	places := map[place]bool{}
	for _, set := range p.setsOf(test) {
		for _, point := range p.sets[set] {
			if file, name := p.PointFiles[point], p.PointNames[point]; name != module {
				places[place{file, name}], places[place{file: file}] = true, true
			}
		}
	}
	return places
}
