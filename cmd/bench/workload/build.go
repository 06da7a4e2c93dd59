package workload

import (
	"math"
	"math/rand/v2"
	"time"
)

// Status is a case's outcome, as the plugin spells it.
type Status string

// The outcomes.
const (
	Pass Status = "PASS"
	Fail Status = "FAIL"
	Skip Status = "SKIP"
)

// Build is one run of a project's tests. Change its Results to suit before writing it.
type Build struct {
	Number int
	// Results[f][c] belongs to the project's Files[f].Cases[c].
	Results [][]Result
	project *Project
}

// Result is how one case ended.
type Result struct {
	Status   Status
	Duration float64
	got      int // the wrong value that a failure's message quotes
}

// Build returns a run. Runs count from 0, are ten minutes apart, and go on past Shape.Builds.
func (p *Project) Build(number int) *Build {
	random := rand.New(rand.NewPCG(p.Shape.Seed, uint64(number)+1))
	b := &Build{Number: number, Results: make([][]Result, len(p.Files)), project: p}
	for f, file := range p.Files {
		b.Results[f] = make([]Result, len(file.Cases))
		for c, test := range file.Cases {
			result := Result{Status: Pass, Duration: math.Round(random.ExpFloat64()/20*1e6) / 1e6, got: 400 + random.IntN(200)}
			if random.Float64() < test.FailureRate {
				result.Status = Fail
			}
			b.Results[f][c] = result
		}
	}
	return b
}

// Latest returns the run that Write leaves as the current report.
func (p *Project) Latest() *Build { return p.Build(p.Shape.Builds - 1) }

// Count returns how many cases ended with status.
func (b *Build) Count(status Status) (count int) {
	for _, results := range b.Results {
		for _, result := range results {
			if result.Status == status {
				count++
			}
		}
	}
	return count
}

// Failures returns the failing cases, by the path of their File.
func (b *Build) Failures() map[string][]Case {
	failures := map[string][]Case{}
	for f, file := range b.project.Files {
		for c, test := range file.Cases {
			if b.Results[f][c].Status == Fail {
				failures[file.Path] = append(failures[file.Path], test)
			}
		}
	}
	return failures
}

func startOf(number int) time.Time {
	return time.Unix(1788000000+600*int64(number), 5e8).UTC()
}
