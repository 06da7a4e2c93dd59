package xmldoc

import "bytes"

// skipDeclarations moves past processing instructions and a DOCTYPE. The lexer
// would end them too early, at a > or ] that is part of their text.
func (r *Reader) skipDeclarations() {
	for {
		text := r.text[min(r.input.Offset(), len(r.text)):]
		if len(text) < 2 || text[1] != '?' && text[1] != '!' {
			return
		}
		var rest []byte
		switch {
		case bytes.HasPrefix(text, []byte("<?")):
			rest = after(text, "?>")
		case bytes.HasPrefix(text, []byte("<!DOCTYPE")):
			rest, r.hasDoctype = afterDoctype(text), true
		default:
			return
		}
		r.input.Move(len(text) - len(rest))
		r.input.Skip()
	}
}

// after is what follows end, or nothing when the text stops before it.
func after(text []byte, end string) []byte {
	_, rest, _ := bytes.Cut(text, []byte(end))
	return rest
}

func afterDoctype(text []byte) []byte {
	for inSubset := false; len(text) > 0; {
		switch c := text[0]; {
		case bytes.HasPrefix(text, []byte("<!--")):
			text = after(text[len("<!--"):], "-->")
		case bytes.HasPrefix(text, []byte("<?")):
			text = after(text, "?>")
		case c == '"' || c == '\'':
			text = after(text[1:], string(c))
		case c == '>' && !inSubset:
			return text[1:]
		default:
			inSubset = c == '[' || inSubset && c != ']'
			text = text[1:]
		}
	}
	return nil
}
