package settings

import "slices"

// AreOurs reports whether JSON from an editor has our section or one of our
// keys. Some editors push the settings of all their servers to each.
func AreOurs(raw []byte) bool {
	data, _ := decodeJSON(raw)
	fields, _ := asTable(data)
	return len(fields.take(editorSection))+len(fields.take("history")) > 0 ||
		slices.ContainsFunc(keys(), func(k key) bool { return len(fields.take(k.name)) > 0 })
}
