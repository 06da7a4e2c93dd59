package identify

import (
	"slices"
	"strings"

	"pytest-report-lsp/reportcore/history"
	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/result"
)

// listedClasses are those in which pytest's cache says that the name fails, in
// collection order, less the ids that it keeps of tests that are gone.
func (x *identifier) listedClasses(group *twins) (listed []string, ok bool) {
	if group.file == nil {
		return nil, false
	}
	listed, ok = x.failedClasses(group.suite, group.name)
	listed = slices.DeleteFunc(listed, func(class string) bool { return !x.Finder.HasClass(group.file, class) })
	failing := 0
	for _, id := range group.ids {
		if slot := x.slots[id]; slot > 0 && x.Run.Cases[slot-1].Status.Failing() {
			failing++
		}
	}
	defined := slices.DeleteFunc(slices.Clone(listed), func(class string) bool {
		_, found := x.Finder.InClass(group.file, result.Function(group.name), class)
		return !found
	})
	if len(defined) >= failing {
		listed = defined
	}
	slices.SortStableFunc(listed, func(a, b string) int { return slices.Index(group.classes, a) - slices.Index(group.classes, b) })
	return listed, ok
}

// evidence finds the classes of the current run's records. lastFailure has the
// message of each class that failed when it last ran.
func (x *identifier) evidence(group *twins, records []record, lastFailure map[string]string) map[history.ID]history.Claim {
	claims := map[history.ID]history.Claim{}
	listed, cached := x.listedClasses(group)
	suspects := slices.Clone(group.classes)
	if len(listed) > 0 {
		suspects = slices.Clone(listed)
	}
	var failing, others []history.ID
	free := slices.Clone(suspects)
	for _, r := range records {
		if !r.failing() {
			others = append(others, r.id)
		} else if class, named := x.namedBy(x.message(r.id), group, suspects); named && slices.Contains(free, class) {
			claims[r.id], free = history.Claim{Class: class, Sure: true}, remove(free, class)
		} else {
			failing = append(failing, r.id)
		}
	}

	if len(listed) > 0 && len(free) == len(failing) {
		pair(claims, failing, free, len(failing) == 1)
	} else if len(records) < len(group.classes) {
		// Part of the twins ran. One that fails as before is likely the same one.
		for _, id := range failing {
			if i := slices.IndexFunc(free, func(class string) bool {
				message, failed := lastFailure[class]
				return failed && message == x.message(id)
			}); i >= 0 {
				claims[id], free = history.Claim{Class: free[i]}, remove(free, free[i])
			}
		}
	}

	if cached && len(others) > 0 {
		unlisted := slices.DeleteFunc(slices.Clone(group.classes), func(class string) bool { return slices.Contains(listed, class) })
		if len(unlisted) == len(others) {
			pair(claims, others, unlisted, len(others) == 1)
		} else {
			// The cache lets go of a failure when its test passes.
			pair(claims, others, slices.DeleteFunc(unlisted, func(class string) bool {
				_, failed := lastFailure[class]
				return !failed
			}), false)
		}
	}
	return claims
}

func (x *identifier) message(id history.ID) string { return x.Run.Cases[x.slots[id]-1].Message }

func pair(claims map[history.ID]history.Claim, ids []history.ID, classes []string, sure bool) {
	for i := range min(len(ids), len(classes)) {
		claims[ids[i]] = history.Claim{Class: classes[i], Sure: sure}
	}
}

func remove(classes []string, class string) []string {
	return slices.DeleteFunc(classes, func(c string) bool { return c == class })
}

// namedBy finds the one class that a message points to: by the repr of self,
// by the test's qualified name, or by a frame inside the test's def.
func (x *identifier) namedBy(message string, group *twins, classes []string) (class string, found bool) {
	if group.file == nil {
		return "", false
	}
	function, plain := result.Function(group.name), result.Plain(message)
	var frames []locate.Frame
	if group.file.OlderThan(x.report.Start) {
		frames = slices.DeleteFunc(locate.PythonFrames(message), func(frame locate.Frame) bool {
			return !slices.Equal(x.resolver.Path(frame.Path, group.file.Path), []string{group.file.Path})
		})
	}
	var mentioned, framed []string
	for _, class := range classes {
		if class != "" && mentions(plain, class, function) {
			mentioned = append(mentioned, class)
		}
		if definition, ok := x.Finder.InClass(group.file, function, class); ok && slices.ContainsFunc(frames, func(frame locate.Frame) bool {
			return definition.Body().Covers(group.file.Path, frame.Line-1)
		}) {
			framed = append(framed, class)
		}
	}
	// "TestA.TestInner" also mentions a top-level "TestInner".
	all := slices.Clone(mentioned)
	mentioned = slices.DeleteFunc(mentioned, func(class string) bool {
		return slices.ContainsFunc(all, func(other string) bool { return strings.HasSuffix(other, "::"+class) })
	})
	for _, named := range [][]string{mentioned, framed} {
		if len(named) == 1 {
			return named[0], true
		}
	}
	return "", false
}

func mentions(message, class, function string) bool {
	dotted := strings.ReplaceAll(class, "::", ".")
	for _, form := range []string{dotted + " object at", dotted + " testMethod=", dotted + "." + function, class + "::" + function} {
		for rest := message; ; {
			before, after, found := strings.Cut(rest, form)
			if !found {
				break
			}
			if !endsInWord(before) && (!strings.HasSuffix(form, function) || after == "" || !endsInWord(after[:1])) {
				return true
			}
			rest = after
		}
	}
	return false
}

func endsInWord(text string) bool {
	if text == "" {
		return false
	}
	c := text[len(text)-1]
	return c == '_' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}
