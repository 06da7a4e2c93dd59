package lang

import (
	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/source"
	"pytest-report-lsp/reportcore/source/locate"
)

// Only some languages have these methods. The functions below ask for them, so that no other package names a language.
type (
	withClasses interface {
		Classes(f *locate.Sources) locate.Classes
		Parse(file *source.File)
	}
	withParts interface {
		Part(c *result.Case) (locate.Part, bool)
	}
	withExceptions interface {
		ExceptionName(snippet string) string
		Errors(message string) []string
		FirstDifference(message, assertion string) locate.Difference
	}
	runsFromSource interface{ RunsFromSource() }
	limitsReruns   interface{ WhyNoRerun() string }
)

// ClassesOf is nil unless there is a file, and reports in its language can leave out a test's class.
func (f *Finder) ClassesOf(file *source.File) locate.Classes {
	if file != nil {
		if language, has := OfFile(file.Path).(withClasses); has {
			return language.Classes(f.Sources)
		}
	}
	return nil
}

// Parse does the slow part of ClassesOf ahead of time. Any goroutine may call it.
func Parse(file *source.File) {
	if language, has := OfFile(file.Path).(withClasses); has {
		language.Parse(file)
	}
}

// PartOf recognises a result that is only a part of a test, class or module.
func PartOf(language string, c *result.Case) (locate.Part, bool) {
	if language, has := Named(language).(withParts); has {
		return language.Part(c)
	}
	return nil, false
}

// exceptionReaders are asked about any text, as a message shows what wrote it even when its test has no known file.
func exceptionReaders(yield func(withExceptions) bool) {
	for _, language := range languages {
		if reader, is := language.(withExceptions); is && !yield(reader) {
			return
		}
	}
}

// ExceptionName is the class of the exception in a snippet, or empty when no language sees one.
func ExceptionName(snippet string) string {
	for reader := range exceptionReaders {
		if name := reader.ExceptionName(snippet); name != "" {
			return name
		}
	}
	return ""
}

// Errors are the exceptions in a message, without the source around them, or nil when no language can tell them apart.
func Errors(message string) []string {
	for reader := range exceptionReaders {
		if errors := reader.Errors(message); errors != nil {
			return errors
		}
	}
	return nil
}

// FirstDifference reads the explanation that follows an assertion in a message. It is zero when that names nothing.
func FirstDifference(message, assertion string) locate.Difference {
	for reader := range exceptionReaders {
		if difference := reader.FirstDifference(message, assertion); difference != (locate.Difference{}) {
			return difference
		}
	}
	return locate.Difference{}
}

// RunsFromSource reports whether the source alone is enough to run a test in a language, with no report.
func RunsFromSource(language Language) bool {
	_, does := language.(runsFromSource)
	return does
}

// WhyNoRerun says what a language's tests need in order to be run again. It may be empty.
func WhyNoRerun(language string) string {
	if language, has := Named(language).(limitsReruns); has {
		return language.WhyNoRerun()
	}
	return ""
}
