package lang

import (
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/lang/python"
	"pytest-report-lsp/reportcore/source/locate"
)

// A Finder places tests of any language in one state of the sources. It is not safe for concurrent use.
type Finder struct{ *locate.Sources }

// NewFinder returns a Finder on the sources of these projects.
func NewFinder(lookup source.Lookup, projects ...string) *Finder {
	enclosing := func(f *locate.Sources, before, now *source.File, line int) (was, is locate.Site, found bool) {
		return OfFile(now.Path).Enclosing(f, before, now, line)
	}
	sources := locate.NewSources(lookup, enclosing)
	sources.Projects = projects
	return &Finder{sources}
}

// Place finds a test in the current text of its file.
func (f *Finder) Place(target locate.Target, name string) locate.Placement {
	file, clues := f.File(target.File), target.Known()
	if file == nil && clues.NoFile {
		return locate.Placement{Kind: locate.Nowhere, Doubt: locate.NoFile}
	} else if file == nil {
		return locate.Placement{Kind: locate.Nowhere}
	}
	placement := Named(target.Language).Place(f.Sources, file, target, name)
	if len(clues.Rivals) > 0 && placement.Kind == locate.Exact {
		placement.Kind, placement.Doubt = locate.Ambiguous, locate.SamePath
	}
	return placement
}

// Resolver finds the files that a run names. rootdir is empty unless it is known.
func (f *Finder) Resolver(project *locate.Project, reportDir, rootdir string, run *result.Run) *locate.Resolver {
	files := locate.NewResolver(project, f.Sources, reportDir, run)
	if rootdir != "" {
		files.SetRootdir(rootdir, true)
	}
	for _, language := range languages {
		if run.Naming == result.Foreign || language.Writes(run.Naming) || language.Name() == "" {
			files.Suites = append(files.Suites, language.Suites(files))
		}
	}
	return files
}

// Pin ties a result to the source as it is now, so that its marks can follow later edits.
func Pin(test locate.Test) {
	target := test.Target
	target.Clues = &locate.Clues{Rivals: target.Known().Rivals}
	for i := 0; target.File == "" && i < len(test.Files.Suites); i++ {
		if test.Files.Suites[i].Guess(test) {
			break
		}
	}
	language, clues := Named(target.Language), target.Clues
	frames := language.Frames(test.Message)
	clues.Frames, clues.Origin = test.Anchors(frames), test.Origin(target.File)
	if clues.Origin != nil {
		language.Pin(test)
	} else {
		clues.NoFile = test.Files.Run.Naming == result.Foreign && target.File == "" &&
			test.More().File == "" && len(frames) == 0
	}
}

// HasOtherPytestTests reports whether pytest would collect more than some functions,
// which are by the path of their file.
func (f *Finder) HasOtherPytestTests(ran map[string]map[string]bool) bool {
	return python.HasOtherTests(f.Sources, ran)
}
