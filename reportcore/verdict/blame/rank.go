package blame

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

const (
	// MaxRanked is how many hunks a Breakage lists.
	MaxRanked = 100
	// maxHunks is how many a Difference has before further files go by their names.
	maxHunks = 1000
	// maxRankings is how many failures are ranked each for itself. Later ones share the order of another in their file.
	maxRankings = 500
	// maxCompared is how many failures, evenly spread, speak for all that began together.
	maxCompared = 30
	maxMessage  = 16 << 10 // bytes at its end, in which names are looked for
)

// Failure is what is known of a failing test.
type Failure struct {
	File, Class, Name string
	Message           string
	Frames            []locate.Anchor // outermost first
}

// Difference is the hunks between two versions of a project. It is not safe for concurrent use.
type Difference struct {
	root  string
	hunks []*Hunk
	files int
	after map[string]*source.File

	// These last for one call of Rank.
	lookup  source.Lookup
	modules map[string]*module
	edits   source.Edits
	scoped  string // the test file that scope is of
	scope   *scope
}

// Between compares two versions of the project at root.
func Between(root string, edits []Edit) *Difference {
	d := &Difference{root: root, files: len(edits), after: map[string]*source.File{}}
	for _, edit := range edits {
		var hunks []*Hunk
		if len(d.hunks) < maxHunks {
			hunks = edit.hunks()
		}
		if len(hunks) == 0 {
			hunks = []*Hunk{{Path: edit.Path, effect: branched}}
		} else if hunks[0].After != nil {
			d.after[edit.Path] = edit.After
		}
		d.hunks = append(d.hunks, hunks...)
	}
	return d
}

// Rank orders the hunks for each failure. lookup gives the files that did not change.
func (d *Difference) Rank(failures []Failure, lookup source.Lookup) []*Breakage {
	work := *d
	work.lookup, work.modules, work.edits = lookup, map[string]*module{}, source.Edits{}
	together := work.together(failures)
	ranked, byFile := make([]*Breakage, len(failures)), map[string]*Breakage{}
	for i, failure := range failures {
		inFile := byFile[failure.File]
		tooManyFiles := inFile == nil && len(byFile) >= maxRankings
		switch {
		case i > 0 && (len(d.hunks) == 1 || tooManyFiles):
			ranked[i] = ranked[0]
		case i >= maxRankings && inFile != nil:
			ranked[i] = inFile
		default:
			ranked[i] = work.rank(failure, together)
			byFile[failure.File] = ranked[i]
		}
	}
	return ranked
}

// together weighs each hunk by the names of all the failures.
// The mean is geometric, as one cause must explain them all.
func (d *Difference) together(failures []Failure) []float64 {
	weights, count := slices.Repeat([]float64{1}, len(d.hunks)), min(len(failures), maxCompared)
	for i := 0; i < count && len(d.hunks) > 1; i++ {
		e := d.evidenceOf(failures[i*len(failures)/count])
		for j, hunk := range d.hunks {
			weights[j] *= math.Pow(e.byNames(hunk), 1/float64(count))
		}
	}
	return weights
}

func (d *Difference) rank(failure Failure, together []float64) *Breakage {
	hunks := slices.Clone(d.hunks)
	if len(hunks) > 1 {
		e, scores := d.evidenceOf(failure), make(map[*Hunk]float64, len(hunks))
		for i, hunk := range hunks {
			scores[hunk] = e.score(hunk, together[i])
		}
		slices.SortStableFunc(hunks, func(a, b *Hunk) int { return cmp.Compare(scores[b], scores[a]) })
	}
	return &Breakage{Hunks: slices.Clone(hunks[:min(len(hunks), MaxRanked)]), Files: d.files}
}

// evidence is what one failure points at.
type evidence struct {
	*Difference
	frames  []locate.Anchor
	message string
	words   map[string]bool // of the test and its message
	reached map[*locate.Declaration]float64
}

func (d *Difference) evidenceOf(failure Failure) evidence {
	s, function := d.scopeOf(failure.File), result.Function(failure.Name)
	e, names := evidence{Difference: d, frames: failure.Frames, words: map[string]bool{}}, map[string]float64{}
	e.message = result.Plain(failure.Message[max(0, len(failure.Message)-maxMessage):])
	use := func(words []string, weight float64) {
		for _, word := range words {
			e.words[word] = true
			if s.byName[word] != nil {
				names[word] = max(names[word], weight)
			}
		}
	}
	use(wordsIn(withoutProse(e.message)), 1)
	use(wordsIn(failure.Name+" "+failure.Class), 1)
	// A test is often named for what it tests.
	use([]string{strings.TrimPrefix(function, "test_"), strings.TrimPrefix(failure.Class, "Test")}, 1.5)
	own := slices.DeleteFunc(slices.Clone(s.byName[function]), func(found definition) bool {
		otherClass := found.Class != nil && failure.Class != "" && !strings.HasSuffix(failure.Class, found.Class.Name)
		return found.Path != failure.File || otherClass
	})
	for _, found := range own {
		use(found.names(), 1)
		delete(names, function) // Other tests may have its name.
	}
	if m := d.module(failure.File); m != nil && len(m.Declarations) == 0 {
		use(wordsIn(m.Text), 1)
	}
	e.reached = s.reach(names)
	for _, found := range own {
		e.reached[found.Declaration] = 2
	}
	return e
}

// The worth of a hunk's place in the traceback. The steps are so large that no other evidence can bridge them.
const (
	onFrame     = 1e12
	besideFrame = 1e6
)

// unnamed is the weight of a hunk that no name leads to. It is not zero, because names miss some calls.
const unnamed = 0.01

// minQuoted is the length from which a string, with its quotes, is not in a message by chance.
const minQuoted = 8

// score takes the hunk's weight by the names of all the tests that began to fail together.
func (e evidence) score(hunk *Hunk, together float64) float64 {
	likelihood := float64(hunk.effect)
	inMessage := func(s string) bool { return len(s) >= minQuoted && strings.Contains(e.message, s[1:len(s)-1]) }
	if slices.ContainsFunc(hunk.strings, inMessage) {
		likelihood = float64(altered)
	}
	return likelihood * e.byTraceback(hunk) * math.Sqrt(e.byNames(hunk)*together)
}

// declarationOf is the one that a hunk is in, or nil.
func (d *Difference) declarationOf(hunk *Hunk) *locate.Declaration {
	if hunk.After == nil {
		return nil
	}
	m, first := d.module(hunk.Path), hunk.First
	for first < hunk.End-1 && strings.TrimSpace(m.Line(first)) == "" {
		first++
	}
	return cmp.Or(m.around(first), m.around(max(hunk.First, hunk.End)-1))
}

// byTraceback prefers an inner frame to an outer one. It is 1 for a file that has no frame.
func (e evidence) byTraceback(hunk *Hunk) float64 {
	score := 1.0
	for i, frame := range e.frames {
		if frame.Origin.Path != hunk.Path {
			continue
		}
		depth, worth := 1+float64(i+1)/float64(len(e.frames)), 1.0
		if hunk.After == nil {
			worth = 1 / unnamed
		} else if line := e.edits.Carry(frame.Origin, hunk.After, frame.Line); hunk.First <= line && line < hunk.End {
			worth = onFrame
		} else if in := e.declarationOf(hunk); in != nil && !in.IsClass && in.First <= line && line <= in.Last {
			worth = besideFrame
		}
		score = max(score, worth*depth)
	}
	return score
}

// byNames leaves it to imports to order the hunks that no name leads to.
func (e evidence) byNames(hunk *Hunk) float64 {
	declaration := e.declarationOf(hunk)
	weight := unnamed + e.reached[declaration]
	if distance, found := e.scope.distance[hunk.Path]; found {
		weight += unnamed / 10 / float64(1+distance)
	}
	if declaration != nil && declaration.Class != nil {
		weight += e.reached[declaration.Class] / 10
	}
	if name := filepath.Base(hunk.Path); e.words[strings.TrimSuffix(name, filepath.Ext(name))] {
		weight += 0.02
	}
	shared := 0
	for _, word := range hunk.words {
		if len(word) > 2 && e.words[word] {
			shared++
		}
	}
	return weight + 0.05*float64(shared)/float64(len(hunk.words)+1)
}
