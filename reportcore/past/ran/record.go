package ran

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/klauspost/compress/zlib"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
	"pytest-report-lsp/reportcore/system/parallel"
)

// The names of points that are not functions. docs/dev/ran.md describes them with the file's format.
const (
	module     = ""
	text       = "<text>"
	subprocess = "<process>"
	anyModule  = "<any module>"
)

// header is the first line of a file. The members of its sets follow.
type header struct {
	Version int    `json:"version"`
	Off     string `json:"off"`
	// A point is something that a test can run or read: a function, a line of one, or a module.
	Files      []string `json:"files"`
	PointFiles []uint32 `json:"pointFiles"`
	PointNames []string `json:"pointNames"`
	PointLines []int    `json:"pointLines"`
	// Keeps pairs a point with the set of those whose work it may hold on to, such as its imports.
	Keeps [][2]uint32 `json:"keeps"`
	// Unwatched are the top-level packages that were loaded early, or from outside the project.
	Unwatched []string                       `json:"unwatched"`
	Tests     map[uint32]map[string][]uint32 `json:"tests"` // by file and name, the sets that each ran
	Sizes     []uint32                       `json:"sizes"`
}

// process is what one process of a run recorded.
type process struct {
	header
	sets    [][]uint32 // each is sorted
	files   map[string]*file
	keepers map[uint32][]uint32
}

type file struct {
	functions map[string]uint32
	lines     map[string][]uint32 // by function
	tests     map[string][]uint32
}

// Record is what the tests of one run ran. It never changes. A nil Record knows nothing.
type Record struct {
	// Off is the plugin's word for why it recorded nothing: "python", "option" or "busy".
	Off string

	files     int
	processes []*process
	reaches   sync.Map // by path and function: *Reach
}

func readRecord(paths []string, spell func(string) string) *Record {
	record := &Record{files: len(paths)}
	for _, path := range paths {
		// A file that is damaged is left out, so its tests are not known.
		if p, err := readProcess(path); err == nil {
			p.index(spell)
			record.Off, record.processes = p.Off, append(record.processes, p)
		}
	}
	return record
}

var errDamaged = errors.New("the record is damaged")

func readProcess(path string) (*process, error) {
	data, _, err := disk.Read(path, disk.MaxReport)
	if err != nil {
		return nil, err
	}
	unpacked, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	stream := bufio.NewReader(io.LimitReader(unpacked, disk.MaxReport))
	first, _ := stream.ReadBytes('\n')
	p := &process{}
	var members []uint32
	var unread error
	// The first save after a run waits for this.
	parallel.Both(func() {
		err = json.Unmarshal(first, &p.header, jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	}, func() {
		var rest []byte
		rest, unread = io.ReadAll(stream)
		members = make([]uint32, len(rest)/4)
		_, _ = binary.Decode(rest, binary.LittleEndian, members)
	})
	if err != nil || unread != nil {
		return nil, errDamaged
	}
	points := len(p.PointNames)
	valid := p.Version == 1 && len(p.PointFiles) == points && len(p.PointLines) == points &&
		below(members, points) && below(p.PointFiles, len(p.Files))
	for _, size := range p.Sizes {
		if int(size) > len(members) {
			return nil, errDamaged
		}
		p.sets, members = append(p.sets, members[:size]), members[size:]
	}
	for _, pair := range p.Keeps {
		valid = valid && below(pair[:1], points) && below(pair[1:], len(p.sets))
	}
	for _, tests := range p.Tests {
		for _, sets := range tests {
			valid = valid && below(sets, len(p.sets))
		}
	}
	if !valid {
		return nil, errDamaged
	}
	return p, nil
}

func below(indexes []uint32, limit int) bool {
	return len(indexes) == 0 || int(slices.Max(indexes)) < limit
}

func (p *process) index(spell func(string) string) {
	p.files, p.keepers = map[string]*file{}, map[uint32][]uint32{}
	files := make([]*file, len(p.Files))
	for i, path := range p.Files {
		files[i] = &file{map[string]uint32{}, map[string][]uint32{}, p.Tests[uint32(i)]}
		// The file with no path has the points that belong to none.
		if p.Files[i] = spell(path); p.Files[i] != "" || path == "" {
			p.files[p.Files[i]] = files[i]
		}
	}
	for point, name := range p.PointNames {
		if f := files[p.PointFiles[point]]; p.PointLines[point] == 0 {
			f.functions[name] = uint32(point)
		} else {
			f.lines[name] = append(f.lines[name], uint32(point))
		}
	}
	for _, pair := range p.Keeps {
		for _, kept := range p.sets[pair[1]] {
			p.keepers[kept] = append(p.keepers[kept], pair[0])
		}
	}
}

// setsOf is nil for a test that the process did not run.
func (p *process) setsOf(test *result.TestKey) []uint32 {
	f, name := p.files[test.File], test.Name
	if f == nil {
		return nil
	}
	if test.Scope != "" {
		name = test.Scope + "::" + name
	}
	return f.tests[name]
}

func (p *process) point(path, name string) (point uint32, found bool) {
	if f := p.files[path]; f != nil {
		point, found = f.functions[name]
	}
	return point, found
}

func (p *process) holds(sets []uint32, point uint32) bool {
	return slices.ContainsFunc(sets, func(set uint32) bool {
		_, found := slices.BinarySearch(p.sets[set], point)
		return found
	})
}

// Has reports whether the record says what a test ran.
func (r *Record) Has(test *result.TestKey) bool {
	return r != nil && slices.ContainsFunc(r.processes, func(p *process) bool { return p.setsOf(test) != nil })
}

// Answer says whether a test ran some code.
type Answer uint8

// The answers. Unknown is also for code that the test did not run itself but may depend on: what ran at import, what
// filled a cache that it uses, and anything at all if it started a process.
const (
	Unknown Answer = iota
	No
	Yes
)

// Ran says whether a test or its fixtures ran a function. The path is within the project, with slashes.
// The function is named as by lang.Bodies, and the empty name, for module or class level, is never known.
func (r *Record) Ran(test *result.TestKey, path, function string) Answer {
	if function == module || !r.Has(test) {
		return Unknown
	}
	for _, p := range r.processes {
		if point, found := p.point(path, function); found && p.holds(p.setsOf(test), point) {
			return Yes
		}
	}
	key := [2]string{path, function}
	reach, known := r.reaches.Load(key)
	if !known {
		reach, _ = r.reaches.LoadOrStore(key, r.Reach([]Edit{{Path: path, Functions: []string{function}}}))
	}
	if reach.(*Reach).Reaches(test) {
		return Unknown
	}
	return No
}

// RanLines is Ran for the lines from first up to end of a function, counted from 0 in the text that the run saw.
// Lines are recorded only for functions that had changed lately. Where they were not, or where none of them has code
// of its own, the answer is the function's, and byLine is false.
func (r *Record) RanLines(test *result.TestKey, path, function string, first, end int) (answer Answer, byLine bool) {
	if answer = r.Ran(test, path, function); answer != Yes {
		return answer, false
	}
	for _, p := range r.processes {
		sets := p.setsOf(test)
		point, found := p.point(path, function)
		if !found || sets == nil {
			continue
		}
		for _, line := range p.files[path].lines[function] {
			if number := p.PointLines[line] - 1; number < first || number >= end {
				continue
			}
			if p.holds(sets, line) {
				return Yes, true
			}
			// The lines may have run elsewhere, for something that the test uses.
			if answer, byLine = No, true; len(p.keepers[point]) > 0 || p.startedProcess(sets) {
				answer = Unknown
			}
		}
	}
	return answer, byLine
}

func (p *process) startedProcess(sets []uint32) bool {
	point, found := p.point("", subprocess)
	return found && p.holds(sets, point)
}
