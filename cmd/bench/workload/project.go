// Package workload writes synthetic pytest projects with their reports, for the
// benchmark and the soak test. The same Shape always gives the same bytes.
//
// Tests sit 50 to a file, in classes and parametrized. About 1% always fail, 1%
// are flaky, and the rest pass. Failure messages are about 1 KB with colour codes.
package workload

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// Format is how a project's runs are reported.
type Format int

// The formats. Only the first has an archive.
const (
	Plugin       Format = iota // pytest-html-reporter's report/output.json
	JUnit                      // report/junit.xml
	JUnitPerFile               // report/TEST-<module>.xml, one for each test file
)

// Shape describes a project. Only Tests and Builds are needed.
type Shape struct {
	Tests        int // rounded down to a multiple of 50
	Builds       int
	Seed         uint64
	Format       Format
	OneFile      bool // all the tests are in one file
	AllFail      bool
	MessageBytes int // the least size of a failure's message
}

// Project is the plan of a project at Root. Nothing is on disk until it is written.
type Project struct {
	Root  string
	Shape Shape
	Files []File
	diff  string // what follows the first line of each message
}

// File is one test module.
type File struct {
	Path   string // relative to the root, with slashes
	Source string
	Cases  []Case
}

// Case is one test, or one parameter case of it.
type Case struct {
	Name        string
	Line        int     // of its def, from 0
	FailureRate float64 // 0, 0.3 or 1
}

const (
	defsPerBlock  = 30
	casesPerBlock = 50 // Every third def has three cases.
	header        = "import pytest\n\n\nclass TestModule:\n"
	parametrize   = "    @pytest.mark.parametrize('region', ['eu-1', 'us-2', 'asia-3'])\n"
	body          = "        payload = {'id': 1, 'items': [1, 2, 3]}\n" +
		"        response = client.post('/api', json=payload)\n" +
		"        assert response.status == 200\n\n"
)

var words = strings.Fields("order cart user token price stock login refund export search cache retry")

// New plans a project.
func New(root string, shape Shape) *Project {
	p := &Project{Root: root, Shape: shape}
	random := rand.New(rand.NewPCG(shape.Seed, 0))
	files, defs := max(1, shape.Tests/casesPerBlock), defsPerBlock
	if shape.OneFile {
		files, defs = 1, files*defsPerBlock
	}
	for index := range files {
		p.Files = append(p.Files, p.planFile(index, defs, random))
	}
	var diff strings.Builder
	for i := 0; i < 28 || diff.Len() < shape.MessageBytes; i++ {
		fmt.Fprintf(&diff, "     \x1b[91m- 'field_%d': %d,\x1b[39;49;00m\n", i, i)
	}
	p.diff = diff.String()
	return p
}

func (p *Project) planFile(index, defs int, random *rand.Rand) File {
	file := File{Path: fmt.Sprintf("tests/%s/test_module_%d.py", words[index%len(words)], index)}
	var source strings.Builder
	line := 0
	write := func(text string) {
		source.WriteString(text)
		line += strings.Count(text, "\n")
	}
	write(header)
	for number := range defs {
		picks := random.Perm(len(words))
		name := fmt.Sprintf("test_%s_%s_%s_%d", words[picks[0]], words[picks[1]], words[picks[2]], number)
		ids, parameters := []string{""}, "self, client"
		if number%3 == 0 {
			ids, parameters = []string{"[eu-1]", "[us-2]", "[asia-3]"}, "self, client, region"
			write(parametrize)
		}
		for _, id := range ids {
			file.Cases = append(file.Cases, Case{Name: name + id, Line: line, FailureRate: p.failureRate(random)})
		}
		write("    def " + name + "(" + parameters + "):\n" + body)
	}
	file.Source = source.String()
	return file
}

func (p *Project) failureRate(random *rand.Rand) float64 {
	switch draw := random.IntN(100); {
	case draw == 0 || p.Shape.AllFail:
		return 1
	case draw == 1:
		return 0.3
	}
	return 0
}
