package code

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
	"github.com/klauspost/compress/s2"

	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
)

// TextPrefix begins the name of each text that a Keeper holds.
const TextPrefix = "source/"

// The bounds on kept text, in bytes before compression.
const (
	maxText     = 1 << 20
	maxTexts    = 96 << 20
	maxOldTexts = 32 << 20 // the part of maxTexts that files' earlier contents may take
)

// textBatch is how many texts are handed to the keeper at once, which writes them while the next are read.
const textBatch = 2000

func textName(content Digest) string { return fmt.Sprintf("%s%016x", TextPrefix, uint64(content)) }

// privateName matches a dotfile, what is in a dot folder, and names that suggest keys.
// "keys" and "token" are common in programs, so they count only for settings.
var privateName = regexp.MustCompile(`(^|/)\.|\.env$|(^|[^a-z])(secrets?|credentials?|id_(rsa|dsa|ecdsa|ed25519)|(private|api|access|signing|ssh)[-_.]?keys?)([^a-z]|$)` +
	`|(^|[^a-z])(keys?|tokens?|passwords?|vault)([^a-z/][^/]*)?\.(toml|ini|cfg|conf|properties|ya?ml)$`)

var keyHeader = regexp.MustCompile(`-----BEGIN [A-Z0-9 ]+-----`)

// Text returns what a file held, if that is kept. No file has the empty text. Any goroutine may call it.
func (r *Reader) Text(content Digest) (text string, kept bool) {
	if content == 0 || r.keeper == nil {
		return "", content == 0
	}
	data, err := s2.Decode(nil, r.keeper.Kept(textName(content)))
	if err != nil || Digest(xxhash.Sum64(data)) != content {
		return "", false
	}
	return string(disk.Text(data)), true
}

// wantedTexts gives each content that deserves keeping, with the file that holds it now, if one does.
func (r *Reader) wantedTexts() map[Digest]string {
	wanted, room := map[Digest]string{}, int64(maxTexts)
	for _, s := range slices.Backward(r.Past().steps) {
		for _, change := range s.Changes {
			e := r.index[change.Path]
			ignored := e == nil || e.Gone && disk.Exists(filepath.Join(r.project, change.Path))
			if _, counted := wanted[change.Before]; !counted && !ignored && e.IsSource && change.Size <= maxText && room-change.Size >= maxTexts-maxOldTexts {
				wanted[change.Before], room = "", room-change.Size
			}
		}
	}
	type file struct {
		path string
		*entry
	}
	var files []file
	for path, e := range r.index {
		if e.IsSource && !e.Gone && e.Stamp.Size <= maxText {
			files = append(files, file{path, e})
		}
	}
	// What was edited last is the likeliest to be edited next.
	slices.SortFunc(files, func(a, b file) int { return cmp.Or(cmp.Compare(b.Written, a.Written), cmp.Compare(a.path, b.path)) })
	for _, f := range files {
		if f.Stamp.Size <= room {
			wanted[f.Content], room = f.path, room-f.Stamp.Size
		}
	}
	return wanted
}

// keepTexts drops the texts that no remembered version has and, if a run saw the code as it is, adds those of its files.
func (r *Reader) keepTexts(ctx context.Context, add bool) {
	wanted, unwanted := r.wantedTexts(), map[string][]byte{}
	for _, name := range r.keeper.KeptNames(TextPrefix) {
		content := digestNamed(name)
		if _, isWanted := wanted[content]; !isWanted {
			unwanted[name] = nil
		}
		delete(wanted, content)
	}
	r.keeper.KeepAll(unwanted)
	var missing []Digest
	for content, path := range wanted {
		if add && path != "" {
			missing = append(missing, content)
		}
	}
	slices.Sort(missing) // The keeper writes names in order more quickly.
	for batch := range slices.Chunk(missing, textBatch) {
		packed, texts := make([][]byte, len(batch)), map[string][]byte{}
		_ = parallel.Each(ctx, workers, len(batch), func(buffers *[2][]byte, i int) { packed[i] = r.packedText(wanted[batch[i]], batch[i], buffers) })
		for i, data := range packed {
			if data != nil {
				texts[textName(batch[i])] = data
			}
		}
		r.keeper.KeepAll(texts)
	}
}

func digestNamed(name string) Digest {
	content, _ := strconv.ParseUint(strings.TrimPrefix(name, TextPrefix), 16, 64)
	return Digest(content)
}

// packedText is nil for a file that may hold a key, or that no longer has the content.
func (r *Reader) packedText(path string, content Digest, buffers *[2][]byte) []byte {
	if privateName.MatchString(strings.ToLower(path)) {
		return nil
	}
	text, _, err := disk.ReadInto(buffers[0], filepath.Join(r.project, path), maxText)
	if buffers[0] = text; err != nil || Digest(xxhash.Sum64(text)) != content || keyHeader.Match(disk.Text(text)) {
		return nil
	}
	buffers[1] = s2.Encode(buffers[1][:cap(buffers[1])], text)
	return slices.Clone(buffers[1])
}
