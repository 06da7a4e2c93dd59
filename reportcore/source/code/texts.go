package code

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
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

// TextOf is Text for one file. It also knows the content that no run has seen yet, while the file has it.
func (r *Reader) TextOf(path string, content Digest) (text string, known bool) {
	data, _, err := disk.Read(filepath.Join(r.project, path), maxText)
	if err == nil && Digest(xxhash.Sum64(data)) == content {
		return string(disk.Text(data)), true
	}
	return r.Text(content)
}

// isPrivate reports whether no text of a file may be kept. One that is gone but still on the disk has become ignored.
func (r *Reader) isPrivate(path string) bool {
	e := r.index[path]
	return e == nil || e.MayBeIgnored || hasPrivateName(path) || e.Gone && disk.Exists(filepath.Join(r.project, path))
}

// wantedTexts gives each content that deserves keeping, with the file that holds it now, if one does.
// It also gives the contents of private files.
func (r *Reader) wantedTexts() (wanted map[Digest]string, private map[Digest]bool) {
	wanted, private = map[Digest]string{}, map[Digest]bool{}
	room := int64(maxTexts)
	for _, s := range slices.Backward(r.Past().steps) {
		for _, change := range s.Changes {
			_, counted := wanted[change.Before]
			fits := change.Size <= maxText && room-change.Size >= maxTexts-maxOldTexts
			if r.isPrivate(change.Path) {
				private[change.Before] = true
			} else if !counted && fits && r.index[change.Path].IsSource {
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
		if e.IsSource && r.isPrivate(path) {
			private[e.Content] = true
		} else if e.IsSource && !e.Gone && e.Stamp.Size <= maxText {
			files = append(files, file{path, e})
		}
	}
	// What was edited last is the likeliest to be edited next.
	slices.SortFunc(files, func(a, b file) int {
		return cmp.Or(cmp.Compare(b.Written, a.Written), cmp.Compare(a.path, b.path))
	})
	for _, f := range files {
		if f.Stamp.Size <= room {
			wanted[f.Content], room = f.path, room-f.Stamp.Size
		}
	}
	return wanted, private
}

// keepTexts drops the texts that no remembered version has. If a run saw the code as it is, it adds its files.
func (r *Reader) keepTexts(ctx context.Context, add bool) {
	wanted, private := r.wantedTexts()
	unwanted := map[string][]byte{}
	var secret []string
	for _, name := range r.keeper.KeptNames(TextPrefix) {
		content := digestNamed(name)
		if _, isWanted := wanted[content]; !isWanted && private[content] {
			secret = append(secret, name)
		} else if !isWanted {
			unwanted[name] = nil
		}
		delete(wanted, content)
	}
	r.keeper.KeepAll(unwanted)
	r.keeper.Wipe(secret)
	var missing []Digest
	for content, path := range wanted {
		if add && path != "" {
			missing = append(missing, content)
		}
	}
	slices.Sort(missing) // The keeper writes names in order more quickly.
	for batch := range slices.Chunk(missing, textBatch) {
		packed, texts := make([][]byte, len(batch)), map[string][]byte{}
		_ = parallel.Each(ctx, workers, len(batch), func(buffers *[2][]byte, i int) {
			packed[i] = r.packedText(wanted[batch[i]], batch[i], buffers)
		})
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
	text, _, err := disk.ReadInto(buffers[0], filepath.Join(r.project, path), maxText)
	if buffers[0] = text; err != nil || Digest(xxhash.Sum64(text)) != content || keyHeader.Match(disk.Text(text)) {
		return nil
	}
	buffers[1] = s2.Encode(buffers[1][:cap(buffers[1])], text)
	return slices.Clone(buffers[1])
}
