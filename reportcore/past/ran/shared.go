package ran

import "pytest-report-lsp/reportcore/result"

// Shared says how likely each of some tests is to have affected one. It counts the functions that each ran in the
// files that the one used. A function counts for less the more tests ran it, as what all of them do is seldom harmful.
func (r *Record) Shared(test *result.TestKey, others []result.TestKey) []float64 {
	scores := make([]float64, len(others))
	for i := 0; r != nil && i < len(r.processes); i++ {
		p := r.processes[i]
		used, runners := map[uint32]bool{}, map[uint32][]int{}
		for point := range p.functionsOf(test) {
			used[p.PointFiles[point]] = true
		}
		for other := 0; len(used) > 0 && other < len(others); other++ {
			for point := range p.functionsOf(&others[other]) {
				// A test's own function is rare, and says nothing.
				if file := p.PointFiles[point]; used[file] && p.Files[file] != others[other].File {
					runners[point] = append(runners[point], other)
				}
			}
		}
		for _, tests := range runners {
			for _, other := range tests {
				scores[other] += 1 / float64(len(tests))
			}
		}
	}
	return scores
}

func (p *process) functionsOf(test *result.TestKey) map[uint32]bool {
	points := map[uint32]bool{}
	for _, set := range p.setsOf(test) {
		for _, point := range p.sets[set] {
			if p.PointNames[point] != module && p.PointLines[point] == 0 {
				points[point] = true
			}
		}
	}
	return points
}
