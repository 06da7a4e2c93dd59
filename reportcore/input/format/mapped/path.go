package mapped

import (
	"strings"

	"pytest-report-lsp/reportcore/input/format/xmldoc"
)

// step returns what is left of a dotted path after the name that starts it.
// Matching by prefix lets names hold dots. A namespace prefix may be left out.
func step(path, name string) (rest string, ok bool) {
	for _, spelling := range [...]string{name, name[strings.IndexByte(name, ':')+1:]} {
		if rest, ok := strings.CutPrefix(path, spelling); ok && (rest == "" || rest[0] == '.') {
			return strings.TrimPrefix(rest, "."), true
		}
	}
	return "", false
}

// elements appends every element at a dotted path below from.
func elements(found []*xmldoc.Element, from *xmldoc.Element, path string) []*xmldoc.Element {
	if path == "" {
		return append(found, from)
	}
	for _, child := range from.Children {
		if rest, ok := step(path, child.Name); ok {
			found = elements(found, child, rest)
		}
	}
	return found
}

// split takes off the end of a path that is "@_name", for an attribute, or "#text".
func split(path string) (elementPath, attribute string) {
	elementPath, attribute, _ = strings.Cut(strings.TrimSuffix(path, "#text"), "@_")
	return strings.TrimSuffix(elementPath, "."), attribute
}

// exists reports whether a path leads to a value, or to an element below from, even an empty one.
func exists(from *xmldoc.Element, path string) bool {
	below, _ := split(path)
	return value(from, path) != "" || below != "" && len(elements(nil, from, below)) > 0
}

// values returns the texts that are not empty at a dotted path below from.
func values(from *xmldoc.Element, path string) []string {
	if path == "" {
		return nil
	}
	path, attribute := split(path)
	var texts []string
	for _, element := range elements(nil, from, path) {
		text := element.Text
		if attribute != "" {
			text = attributeOf(element, attribute)
		}
		if text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// value returns the first of values, or "".
func value(from *xmldoc.Element, path string) string {
	if texts := values(from, path); len(texts) > 0 {
		return texts[0]
	}
	return ""
}

// nestedValue is value, which looks inside the children of from as well:
// "File" then finds CppUnit's Location/File.
func nestedValue(from *xmldoc.Element, path string) string {
	text := value(from, path)
	for i := 0; text == "" && i < len(from.Children); i++ {
		text = value(from.Children[i], path)
	}
	return text
}

func attributeOf(element *xmldoc.Element, name string) string {
	for _, attribute := range element.Attributes {
		if attribute.Name == name {
			return strings.TrimSpace(attribute.Value)
		}
	}
	return ""
}
