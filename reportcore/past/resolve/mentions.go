package resolve

import (
	"slices"
	"strings"
	"unicode"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source/lang"
	"pytest-report-lsp/reportcore/source/locate"
	"pytest-report-lsp/reportcore/system/plain"
)

// namer returns a function that finds the one of these classes, or with none of the name's, that a message
// points to: by the repr of self, by the test's qualified name, or by a frame in its def.
func (r *Resolver) namer(
	run *result.Run, name sharedName, classes []string,
) func(message string) (class string, found bool) {
	if len(classes) == 0 {
		classes = name.classes
	}
	function, suspects := result.Function(name.key.Name), plain.SetOf(classes)
	return func(message string) (string, bool) {
		plain := result.Plain(message)
		instances := mentioned(plain, suspects, " object at", " testMethod=")
		// A subclass's test runs the code of its base, under the base's name.
		code := mentioned(plain, suspects, "."+function, "::"+function)
		if len(code) == 0 && name.file.OlderThan(run.Start) {
			code = r.framed(message, name, classes)
		}
		if len(code) == 1 && name.outline.IsBase(name.file, code[0]) {
			code = nil
		}
		for _, named := range [][]string{instances, code} {
			if len(named) == 1 && !isCalled(name.file.Text, named[0]) {
				return named[0], true
			}
		}
		return "", false
	}
}

// mentioned lists the classes whose name comes just before one of the endings.
func mentioned(message string, classes map[string]bool, endings ...string) (found []string) {
	for _, ending := range endings {
		for rest := message; strings.Contains(rest, ending); {
			var before string
			before, rest, _ = strings.Cut(rest, ending)
			if ending[0] != ' ' && strings.IndexFunc(rest[:min(len(rest), 4)], isInName) == 0 {
				continue // a longer function's name
			}
			qualified := before[len(strings.TrimRightFunc(before,
				func(r rune) bool { return isInName(r) || r == '.' || r == ':' })):]
			// The longest path first, as "TestA.TestInner" is not a top-level "TestInner".
			qualified = strings.ReplaceAll(qualified, ".", "::")
			for path, more := qualified, true; more && path != ""; _, path, more = strings.Cut(path, "::") {
				if classes[path] {
					found = append(found, path)
					break
				}
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}

// framed lists the classes whose def a traceback goes through.
func (r *Resolver) framed(message string, name sharedName, classes []string) (found []string) {
	function := result.Function(name.key.Name)
	frames := slices.DeleteFunc(lang.OfFile(name.file.Path).Frames(message), func(frame locate.Frame) bool {
		return name.outline.FunctionAt(name.file, frame.Line-1) != function ||
			!slices.Equal(r.files.Path(frame.Path, name.file.Path), []string{name.file.Path})
	})
	for i := 0; i < len(classes) && len(frames) > 0; i++ {
		if definition, ok := name.outline.InClass(name.file, function, classes[i]); ok &&
			slices.ContainsFunc(frames, func(frame locate.Frame) bool {
				return definition.Body().Covers(name.file.Path, frame.Line-1)
			}) {
			found = append(found, classes[i])
		}
	}
	return found
}

// isCalled reports whether source makes an instance of a class, which another test's error may then show.
func isCalled(source, class string) bool {
	name := class[strings.LastIndexByte(class, ':')+1:]
	for name != "" {
		before, after, found := strings.Cut(source, name+"(")
		if !found {
			break
		}
		if strings.TrimRightFunc(before, isInName) == before && !strings.HasSuffix(before, "class ") {
			return true
		}
		source = after
	}
	return false
}

func isInName(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
