package python

import (
	"path/filepath"
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

// onClass places a test that has no def of its own in sight.
func (f *Names) onClass(file *source.File, class string, generated bool) locate.Placement {
	switch c := f.class(file, class); {
	case c != nil && generated:
		return locate.Placement{Kind: locate.Exact, Class: class, Sites: []locate.Site{c.at.site()}}
	case generated:
		return locate.OnFirstLine(file, locate.NoDef)
	}
	return locate.OnFirstLine(file, locate.Renamed)
}

func (f *Names) onDefinition(
	file *source.File, target locate.Target, clues locate.Clues, function string,
) locate.Placement {
	chosen, candidates := f.choose(file, target, clues, function)
	if len(chosen) == 0 {
		return f.onClass(file, target.Class, clues.Generated || clues.Origin == nil && f.IsOpaque(file, target.Class))
	}
	placement := locate.Placement{Kind: locate.Ambiguous, Candidates: candidates, Sites: slices.Clip(chosen[0].Sites)}
	for _, definition := range chosen[1:min(len(chosen), locate.MaxMarked)] {
		placement.Sites = append(placement.Sites, definition.Sites...)
	}
	if len(chosen) == 1 {
		placement.Real, placement.Class = chosen[0].Real, chosen[0].Class
		placement.Sites = f.entered(placement.Sites, clues.Frames)
		placement.Edited = f.edited(clues.Origin, file, function, chosen[0])
	}
	switch {
	case len(candidates) > 1 || target.SharedName:
		placement.Doubt = locate.SameName
	case len(placement.Sites) > 1:
		placement.Doubt = locate.Conditional
	case chosen[0].Guess:
		placement.Doubt = locate.Resemblance
	default:
		placement.Kind, placement.Candidates = locate.Exact, nil
	}
	return placement
}

// entered narrows defs that a condition picks between to the one that a traceback goes through.
func (f *Names) entered(sites []locate.Site, frames []locate.Anchor) []locate.Site {
	for i := 0; i < len(frames) && len(sites) > 1; i++ {
		if line, found := f.Follow(frames[i]); found {
			at := slices.IndexFunc(sites, func(s locate.Site) bool { return s.Covers(line.File.Path, line.Line) })
			if at >= 0 {
				return sites[at : at+1]
			}
		}
	}
	return sites
}

// choose returns the definitions to mark, and all that the test could be.
func (f *Names) choose(
	file *source.File, target locate.Target, clues locate.Clues, function string,
) (chosen, candidates []locate.Definition) {
	if target.Certainty != locate.Unknown {
		chosen = f.onlyInClass(file, function, target.Class)
	}
	if target.Certainty == locate.Named || target.Certainty == locate.Sole && chosen != nil {
		return chosen, chosen
	}
	atLeast := 1
	if target.SharedName {
		atLeast = max(2, clues.SameName)
	}
	candidates = f.Definitions(file, function, atLeast)
	if chosen == nil {
		chosen = candidates
		// A class whose bases are out of sight is a candidate, but has no definition.
		i := slices.IndexFunc(candidates, func(d locate.Definition) bool { return d.Class == target.Class })
		if i >= 0 && target.Certainty == locate.Likely {
			chosen = candidates[i : i+1]
		}
	}
	return chosen, candidates
}

func (f *Names) edited(origin, file *source.File, function string, now locate.Definition) bool {
	if origin == nil || origin == file {
		return false
	}
	was, found := f.InClass(origin, function, now.Class)
	return found && f.Differs(was.Body(), now.Body())
}

// onAnchor places a result that was pinned to a line. One that is pinned to a def follows that by its name.
func (f *Names) onAnchor(file *source.File, target locate.Target, name string) locate.Placement {
	at := target.Clues.At
	path, was := enclosing(at.Origin, at.Line)
	if was == nil || was.Line != at.Line || name == result.CollectionError {
		placement := f.AtAnchor(file, *at)
		// Lines may have moved in a file that was written after the run.
		if !IsSource(file.Path) && !target.Clues.Generated && placement.Kind == locate.Exact {
			placement.Kind, placement.Doubt = locate.InFile, locate.OnlyLine
		}
		return placement
	}
	node := was
	if file != at.Origin {
		if node = f.spansOf(file).byPath[path]; node == nil {
			return locate.OnFirstLine(file, locate.Renamed)
		}
	}
	site := nodeSite(file, node)
	return locate.Placement{Kind: locate.Exact, Class: target.Class, Sites: []locate.Site{site},
		Edited: f.Differs(nodeSite(at.Origin, was), site)}
}

// Place finds a test in the current text of its file.
func (Language) Place(sources *locate.Sources, file *source.File, target locate.Target, name string) locate.Placement {
	f, clues := In(sources), target.Known()
	switch {
	case clues.At != nil:
		return f.onAnchor(file, target, name)
	case !IsSource(file.Path) && name == filepath.Base(file.Path):
		return locate.Placement{Kind: locate.Exact, Sites: []locate.Site{locate.LineSite(file, 0)}} // a text doctest
	case name == result.CollectionError && target.Class != "":
		return f.onClass(file, target.Class, true)
	case !IsSource(file.Path) || strings.HasPrefix(name, "("):
		return locate.OnFirstLine(file, locate.NoDef)
	}
	return f.onDefinition(file, target, clues, functionOf(name))
}
