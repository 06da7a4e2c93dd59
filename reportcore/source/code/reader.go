package code

import (
	"bytes"
	"context"
	"encoding/binary"
	"encoding/gob"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/checkout"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
)

// Keeper holds data between processes.
type Keeper interface {
	// KeepAll stores all of the blobs or none. A nil one is deleted.
	KeepAll(blobs map[string][]byte)
	// Wipe deletes blobs, and leaves no trace of them on the disk.
	Wipe(names []string)
	Kept(name string) []byte
	KeptNames(prefix string) []string
}

const (
	indexName = "code-index"
	pastName  = "code-past"
	sumName   = "code-index-sum" // much quicker to read than the index
)

// Known is what a project's history says, for one reading of its code.
type Known struct {
	Runs     []Session        // all recent ones
	Unread   []Session        // those whose code is yet to be found
	Versions map[Version]bool // that the others saw
	IsReport func(absolutePath string) bool
	KeepText bool
	Listing  *Listing // or nil
}

// deletionMemory is how long the index remembers that a file was deleted.
const deletionMemory = 30 * 24 * time.Hour

// Reader reads one project's code, and opens only the files that changed. One goroutine calls Read at a time.
type Reader struct {
	project string
	keeper  Keeper
	index   map[string]*entry
	keptSum []byte  // of the index as the keeper last had it
	version Version // of the index
	tree    *Tree   // of the last reading; nil if the index has changed otherwise since
	unkept  bool    // the index has news that the keeper lacks
	past    atomic.Pointer[Past]
}

// NewReader touches nothing. The keeper may be nil.
func NewReader(project string, keeper Keeper) *Reader {
	return &Reader{project: filepath.Clean(project), keeper: keeper, index: map[string]*entry{}}
}

// Past is the versions that are known so far. Any goroutine may call it.
func (r *Reader) Past() *Past {
	if r.past.Load() == nil {
		r.past.CompareAndSwap(nil, r.keptPast())
	}
	return r.past.Load()
}

func (r *Reader) keptPast() *Past {
	var steps []step
	if r.keeper == nil || gob.NewDecoder(bytes.NewReader(r.keeper.Kept(pastName))).Decode(&steps) != nil {
		return pastOf(nil)
	}
	return pastOf(steps)
}

// Read returns the code as it is now. The Tree knows
// nothing if ctx ends first, or if the project is past the limits, or is the home folder or above it.
func (r *Reader) Read(ctx context.Context, known Known) *Tree {
	if checkout.HoldsHome(r.project) {
		return &Tree{}
	}
	r.takeUpKept()
	r.tree = nil
	if known.Listing == nil {
		known.Listing = r.List(ctx)
	}
	<-known.Listing.done
	found := known.Listing.found
	if found.err != nil {
		return &Tree{}
	}
	// present holds every listed path, and is false for a report.
	present := make(map[string]bool, len(r.index))
	var unread []listedFile
	for _, files := range found.files {
		for _, file := range files {
			isCode := file.kind == sourceFile || known.IsReport == nil ||
				!known.IsReport(filepath.Join(r.project, file.path))
			present[file.path] = isCode
			if e := r.index[file.path]; isCode && (e == nil || e.Racy || !e.matches(file)) {
				unread = append(unread, file)
			}
		}
	}
	contents := make([]Digest, len(unread))
	digest := func(buffer *[]byte, i int) { contents[i] = r.digestOf(unread[i], buffer) }
	if parallel.Each(ctx, workers, len(unread), digest) != nil {
		return &Tree{}
	}
	changed := r.unkept
	for i, file := range unread {
		changed = r.noteWrite(file, contents[i], found.began) || changed
	}
	var changes []Change
	for path, e := range r.index {
		isCode, isListed := present[path]
		if !isListed && !e.Gone {
			r.noteDeletion(path, e)
			changed = true
		}
		changed = e.undoOutputs(path, known.Runs) || changed
		last := latest(e.Edits)
		longGone := e.Gone && last.Content == 0 && found.began.Sub(last.At.Time()) > deletionMemory
		if isListed && !isCode || longGone {
			delete(r.index, path)
			e.Edits, changed = nil, true
		}
		if now := latest(e.Edits).Content; now != e.counted && r.version != 0 {
			changes = append(changes, Change{path, e.counted, now, e.countedSize})
		}
		e.count()
	}
	tree := treeOf(r.index)
	isNew := r.noteVersion(tree.version, changes, known.Versions)
	tree.project, tree.past, tree.folders = r.project, r.Past(), found.folders
	if r.tree, r.unkept = tree, false; changed || isNew {
		r.keep()
	}
	ran := slices.ContainsFunc(known.Unread, func(run Session) bool { return tree.At(run).Version != 0 })
	if r.keeper != nil && known.KeepText && (ran || isNew || changed) {
		r.keepTexts(ctx, ran)
	}
	return tree
}

// noteVersion takes the changes since the last reading, and reports whether the Past has gained a version.
func (r *Reader) noteVersion(now Version, changes []Change, seen map[Version]bool) bool {
	past, before := r.Past(), r.version
	if r.version = now; past.Latest() == now {
		return false
	}
	next := step{Version: now, Gap: true}
	if before == past.Latest() {
		next = step{Version: now, Changes: changes}
	}
	r.past.Store(past.with(next, seen))
	return true
}

func (r *Reader) digestOf(file listedFile, buffer *[]byte) Digest {
	path := filepath.Join(r.project, file.path)
	var err error
	if file.isLink {
		target, _ := os.Readlink(path)
		*buffer = append((*buffer)[:0], "\x00link "+target...)
	} else if *buffer, _, err = disk.ReadInto(*buffer, path, MaxFileBytes); err != nil {
		*buffer = fmt.Append(nil, "\x00unread ", file.stamp.Size, file.stamp.Modified)
	} else if file.kind == proseFile && !holdsExample(*buffer) {
		return 0
	}
	return Digest(xxhash.Sum64(*buffer))
}

// noteWrite records what was read of a file, and reports whether any of it is new.
func (r *Reader) noteWrite(file listedFile, content Digest, began time.Time) bool {
	e := r.index[file.path]
	if e == nil {
		e = &entry{IsSource: file.kind == sourceFile}
		r.index[file.path] = e
	}
	wasRacy := e.Racy
	e.Racy = disk.IsRacy(time.Unix(0, file.stamp.Changed), began, clock.Now())
	if e.matches(file) && e.Content == content {
		return wasRacy != e.Racy
	}
	// A file that is dated ahead would otherwise seem newer than every run.
	e.Written = min(max(file.stamp.time(), file.moved, latest(e.Edits).At), result.At(clock.Now()))
	e.Stamp, e.Content, e.Gone, e.MayBeIgnored = file.stamp, content, false, file.mayBeIgnored
	e.addEdit(e.Written, content)
	return true
}

// noteDeletion dates a deletion by the nearest folder that is left: it was no later than that.
func (r *Reader) noteDeletion(path string, e *entry) {
	if e.Gone = true; e.isOutput() {
		return
	}
	at := result.At(clock.Now())
	// A file that is still there has become ignored, and nothing says when.
	for file := filepath.Join(r.project, path); !disk.Exists(file) && file != r.project; file = filepath.Dir(file) {
		if folder, err := stampOf(disk.Real(filepath.Dir(file))); err == nil {
			at = min(at, folder.time())
		}
	}
	e.addEdit(at, 0)
}

// takeUpKept adopts the index that another process has kept. A damaged one is made again.
func (r *Reader) takeUpKept() {
	if r.keeper == nil {
		return
	}
	if sum := r.keeper.Kept(sumName); sum != nil && !bytes.Equal(sum, r.keptSum) {
		index := map[string]*entry{}
		if r.keptSum = sum; gob.NewDecoder(bytes.NewReader(r.keeper.Kept(indexName))).Decode(&index) == nil {
			r.index, r.version, r.tree = index, treeOf(index).version, nil
			r.past.Store(r.keptPast())
			for _, e := range index {
				e.count()
			}
		}
	}
}

func (r *Reader) keep() {
	var data, past bytes.Buffer
	if r.keeper != nil && gob.NewEncoder(&data).Encode(r.index) == nil &&
		gob.NewEncoder(&past).Encode(r.Past().steps) == nil {
		r.keptSum = binary.LittleEndian.AppendUint64(nil, xxhash.Sum64(data.Bytes()))
		r.keeper.KeepAll(map[string][]byte{indexName: data.Bytes(), pastName: past.Bytes(), sumName: r.keptSum})
	}
}
