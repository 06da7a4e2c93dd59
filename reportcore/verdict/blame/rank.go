package blame

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/past/ran"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

const (
	// MaxRanked is how many hunks a Breakage lists.
	MaxRanked = 100
	// maxHunks is how many a Difference has before further files go by their names.
	maxHunks = 1000
	// maxNamed is how many failures have their names followed, which is the slow part.
	maxNamed = 500
)

// How many times likelier a hunk is for its place in the traceback.
const (
	onFrameLine     = 1000
	inFrameFunction = 10
	inFrameFile     = 100 // for a file that is known only by name, and so stands for all its hunks
)

// separationPower lets what tests ran outweigh what they name, unless the scores are close.
const separationPower = 4

// Trace says whether one test ran a function, or with byLine, a hunk's lines in it. It is nil where nothing is known.
type Trace func(hunk *Hunk, function string) (answer ran.Answer, byLine bool)

// Failure is what is known of a failing test.
type Failure struct {
	File, Class, Name string
	Message           string
	Frames            []locate.Anchor // outermost first
	Trace             Trace
	// OtherChanges is set when more has changed than the hunks show, such as the installed packages.
	OtherChanges bool
	// Late is set when the hunks may include edits that were made after the test began to fail.
	Late bool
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
			hunks = []*Hunk{{Path: edit.Path}}
		} else if hunks[0].After != nil {
			d.after[edit.Path] = edit.After
		}
		d.hunks = append(d.hunks, hunks...)
	}
	return d
}

// contact is how near a test came to a hunk.
type contact uint8

const (
	cleared  contact = iota // it ran none of the hunk's functions
	passedBy                // it ran them, but none of the hunk's lines
	unknown
	reached
)

func (trace Trace) contactWith(hunk *Hunk) (nearest contact) {
	if trace == nil || len(hunk.functions) == 0 {
		return unknown
	}
	for _, function := range hunk.functions {
		switch answer, byLine := trace(hunk, function); {
		case answer == ran.Yes:
			return reached
		case byLine:
			nearest = max(nearest, passedBy)
		case answer == ran.Unknown:
			nearest = unknown
		}
	}
	return nearest
}

// Rank orders the hunks for each of the failures that came with them.
// passes are the tests that passed with the hunks, and lookup gives the files that did not change.
func (d *Difference) Rank(failures []Failure, passes []Trace, lookup source.Lookup) []*Breakage {
	work := *d
	work.lookup, work.modules, work.edits = lookup, map[string]*module{}, source.Edits{}
	separation, ranked := work.separation(failures, passes), make([]*Breakage, len(failures))
	for i, failure := range failures {
		weights := slices.Clone(separation)
		if i < maxNamed && len(d.hunks) > 1 {
			for j, named := range work.byNames(failure) {
				weights[j] *= math.Sqrt(named)
			}
		}
		ranked[i] = work.rank(failure, weights)
	}
	return ranked
}

// separation weighs each hunk by its Ochiai score, which is 1 if the tests that ran it are just those that fail.
// The tests that only may have run it are counted if that raises the score.
func (d *Difference) separation(failures []Failure, passes []Trace) []float64 {
	scores := make([]float64, len(d.hunks))
	for i, hunk := range d.hunks {
		var failed, passed [reached + 1]float64
		for _, failure := range failures {
			failed[failure.Trace.contactWith(hunk)]++
		}
		for j := 0; j < len(passes) && failed[cleared] < float64(len(failures)); j++ {
			passed[passes[j].contactWith(hunk)]++
		}
		ochiai := func(failed, passed float64) float64 {
			return failed / math.Sqrt(float64(len(failures))*max(failed+passed, 1))
		}
		scores[i] = max(ochiai(failed[reached], passed[reached]),
			ochiai(failed[reached]+failed[unknown], passed[reached]+passed[unknown]))
		scores[i] = math.Pow(scores[i], separationPower)
	}
	return scores
}

// rank takes the weight of each hunk, by its index, before the traceback counts.
func (d *Difference) rank(failure Failure, weights []float64) *Breakage {
	type scored struct {
		*Hunk
		contact     contact
		onTraceback bool
		score       float64
	}
	b, all := &Breakage{Files: d.files}, make([]scored, len(d.hunks))
	for i, hunk := range d.hunks {
		worth := d.byTraceback(hunk, failure.Frames)
		s := scored{hunk, failure.Trace.contactWith(hunk), worth > 1 && hunk.After != nil, 0}
		switch {
		case hunk.Comment:
			s.score = -2
		case s.contact == cleared && !s.onTraceback:
			s.score = -1
		default:
			if b.Candidates++; s.contact != passedBy {
				s.score = worth * weights[i]
			}
		}
		all[i] = s
	}
	slices.SortStableFunc(all, func(a, b scored) int { return cmp.Compare(b.score, a.score) })
	for _, s := range all[:min(len(all), MaxRanked)] {
		b.Hunks = append(b.Hunks, s.Hunk)
	}
	switch {
	case b.Candidates == 0 || failure.Late || all[0].contact == passedBy:
	case len(all) > 1 && all[0].score == all[1].score:
	case all[0].onTraceback:
		b.Evidence = OnTraceback
	case all[0].contact == reached:
		b.Evidence = Ran
	case !failure.OtherChanges && (len(all) == 1 || all[1].Comment):
		b.Evidence = OnlyChange
	}
	return b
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

// byTraceback is how much likelier the frames make a hunk. An inner frame counts for more than an outer one.
func (d *Difference) byTraceback(hunk *Hunk, frames []locate.Anchor) float64 {
	score := 1.0
	for i, frame := range frames {
		if frame.Origin.Path != hunk.Path {
			continue
		}
		depth, worth := 1+float64(i+1)/float64(len(frames)), 0.0
		if hunk.After == nil {
			worth = inFrameFile
		} else if line := d.edits.Carry(frame.Origin, hunk.After, frame.Line); hunk.First <= line && line < hunk.End {
			worth = onFrameLine
		} else if in := d.declarationOf(hunk); in != nil && !in.IsClass && in.First <= line && line <= in.Last {
			worth = inFrameFunction
		}
		score = max(score, worth*depth)
	}
	return score
}
