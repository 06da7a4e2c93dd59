package track

import (
	"time"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// File is a run as it was read from a report. It does not change once it has been handed out.
type File struct {
	Report string // its lasting name
	Path   string
	Stamp  disk.Stamp
	Run    *result.Run
	// Names is a digest of the names of the run's tests, and Content of its results.
	Names, Content uint64
	// Elsewhere is set for a file that is known not to be about the project's own checkout.
	Elsewhere bool

	skimmed *archived // set when Run has only names and statuses
}

// NewFile works out the digests.
func NewFile(report, path string, stamp disk.Stamp, run *result.Run) *File {
	file := &File{Report: report, Path: path, Stamp: stamp, Run: run}
	file.Names, file.Content = Digest(run, len(run.Cases))
	return file
}

// IsSkimmed reports whether the run was read without its messages.
func (f *File) IsSkimmed() bool { return f.skimmed != nil }

// Rereader returns a function that reads a skimmed run in full, or gives nil. It does not hold on to the File.
func (f *File) Rereader() func() *result.Run {
	archive, cases := f.skimmed, len(f.Run.Cases)
	return func() *result.Run {
		if run, err := archive.read(); err == nil && len(run.Cases) == cases {
			return run
		}
		return nil
	}
}

// IsOnDisk reports whether the file is still as it was read.
func (f *File) IsOnDisk() bool {
	now, err := disk.Stat(f.Path)
	return err == nil && now.Size == f.Stamp.Size && now.Modified.Equal(f.Stamp.Modified)
}

// Arrival is when the file came to its place. That cannot be told once another file has taken the place.
func (f *File) Arrival() (came result.Instant, onDisk bool) {
	return result.At(disk.Arrival(f.Path)), f.IsOnDisk()
}

// Began is when the run started or, where the file does not show that, when the file was written.
func (f *File) Began() time.Time {
	if result.At(f.Run.Start).IsBelievable(result.At(f.Stamp.Modified)) {
		return f.Run.Start
	}
	return f.Stamp.Modified
}

// Digest covers a run's first cases: their names alone, and all that tells one run of them from another.
func Digest(run *result.Run, cases int) (names, content uint64) {
	suite, suiteHash := "", uint64(0)
	for i := range run.Cases[:cases] {
		c := &run.Cases[i]
		if c.Suite != suite {
			suite, suiteHash = c.Suite, xxhash.Sum64String(c.Suite)
		}
		names = result.Mix(names, suiteHash*31+xxhash.Sum64String(c.Name))
		if c.Extra != nil && c.Extra.Class != "" {
			names = result.Mix(names, xxhash.Sum64String(c.Extra.Class))
		}
		detail := uint64(result.OutcomeOf(c))
		if run.Naming != result.PytestPath {
			// XML has no date, or one too coarse to tell two runs apart.
			detail += uint64(c.Duration)<<8 + uint64(len(c.Message))<<44
		}
		content = result.Mix(content+1, detail)
	}
	return names + uint64(run.Naming), result.Mix(names, content)
}
