//go:build e2e

package server_test

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/system/clock/clocktest"
	"pytest-report-lsp/server/fakeeditor"
)

var (
	soakRuns = flag.Int("soak.runs", 500, "how many test runs the soak plays")
	soakSeed = flag.Uint64("soak.seed", 1, "the seed of its choices")
)

const soakFiles, soakTests, burstRuns = 6, 8, 10

// day plays a user's working day against one server.
type day struct {
	*project
	*rand.Rand
	server   *session
	settings object
	open     map[string]bool
	runs     int
	repeats  int // of comparisons
}

func (d *day) file() string { return fmt.Sprintf("tests/part%d/test_part.py", d.IntN(soakFiles)) }

// results are those of a full or a partial run. The first always fails, with the run's number.
func (d *day) results(marker string) []record {
	d.runs++
	d.clock = time.Now().Add(-time.Second)
	records := []record{fail(marker, fmt.Sprintf("assert run == %d.", d.runs))}
	share := []float64{1, 1, 0.5, 0.1}[d.IntN(4)]
	for i := range soakFiles * soakTests {
		path, name := fmt.Sprintf("tests/part%d/test_part.py", i/soakTests), fmt.Sprint("test_", i%soakTests)
		id := path + "::" + name
		switch {
		case d.Float64() >= share, !strings.Contains(d.read(path), name):
		case d.Float64() < []float64{0, 0, 0.02, 0.1, 0.5, 1}[i%6]:
			records = append(records, fail(id, fmt.Sprintf("assert %d == 0", d.IntN(3))))
		default:
			records = append(records, pass(id))
		}
	}
	return records
}

func (d *day) writeSlowly(name, text string) {
	d.write(name, "")
	file, err := os.OpenFile(d.path(name), os.O_WRONLY, 0)
	must(d.t, err)
	for slow := d.IntN(3) == 0; text != ""; {
		size := len(text)
		if slow {
			size = min(size, 1+d.IntN(2000))
			time.Sleep(time.Duration(d.IntN(3000)) * time.Microsecond) // The server gets to see half a report.
		}
		_, err := file.WriteString(text[:size])
		must(d.t, err)
		text = text[size:]
	}
	must(d.t, file.Close())
}

func (d *day) run() {
	name, content, marker := "report/output.json", d.report, total
	if d.IntN(4) == 0 {
		name, content, marker = "reports/junit.xml", d.junit, empty
	}
	switch n := d.IntN(20); {
	case n == 0:
		d.remove(filepath.Dir(name))
	case n < 15:
		d.rotate(filepath.Dir(name))
	}
	time.Sleep(time.Duration(d.IntN(8)) * time.Millisecond) // The server gets to see no report.
	d.writeSlowly(name, content(d.results(marker)...))
}

func (d *day) edit() {
	path := d.file()
	switch s := d.server; {
	case !d.open[path] && d.IntN(2) == 0:
		// A branch switch moves the tests, and may take one away.
		clocktest.AwaitFileClock()
		text := strings.Repeat("\n", d.IntN(5))
		for i := d.IntN(2); i < soakTests; i++ {
			text += fmt.Sprintf("def test_%d():\n    assert %d\n", i, d.IntN(2))
		}
		d.remove(filepath.Dir(path))
		d.write(path, text)
	case !d.open[path]:
		must(d.t, s.Open(path))
		d.open[path] = true
	case d.IntN(4) == 0:
		must(d.t, s.Close(path))
		delete(d.open, path)
	default:
		s.insert(path, d.IntN(3), "# typed\n")
		s.lenses(path)
		s.hover(path, d.IntN(20))
	}
}

func (d *day) configure() {
	d.settings = object{"pytestReport": object{
		"maxErrorLength": 30 + d.IntN(100),
		"reports":        [][]string{{}, {}, {"reports/*.xml", "report/output.json"}}[d.IntN(3)],
		"history":        object{"enabled": d.IntN(8) > 0, "maxBuilds": []int{5, 20, 50}[d.IntN(3)], "flakyFlips": 1 + d.IntN(3), "carryFailures": d.IntN(5) > 0},
	}}
	must(d.t, d.server.Configure(d.settings))
}

func (d *day) burst() {
	configured := false
	for range burstRuns {
		if d.IntN(3) == 0 {
			d.edit()
		}
		if d.IntN(25) == 0 {
			d.configure()
			configured = true
		}
		d.run()
	}
	for path := range d.open {
		must(d.t, d.server.Save(path))
	}
	d.compare()
	for _, message := range d.server.State().Messages {
		// A path may really be missing at the moment when it is configured.
		if !configured || !strings.HasSuffix(message.Text, "(reports setting)") {
			d.t.Errorf("after %d runs: %s", d.runs, message.Text)
		}
	}
	d.server.ClearHistory()
}

// recentEdits is the wording that depends on what a server has seen happen, or on the clock.
var recentEdits = strings.NewReplacer(" (edited since this run)", "", "; edited since this run", "", "edited since this run; ", "")
var anyAge = regexp.MustCompile(`just now|\d+ minutes? ago`)

func (d *day) comparable(now state) (marks []string) {
	for _, mark := range d.server.marksOf(now) {
		marks = append(marks, anyAge.ReplaceAllString(recentEdits.Replace(mark), "lately"))
	}
	return slices.Sorted(slices.Values(marks))
}

// compare asks nothing of the server, so it must have got there by itself. The
// store is written in the background, so a fresh start can come too early.
func (d *day) compare() {
	for restarts := 0; ; restarts++ {
		fresh := d.start(options{InitializationOptions: d.settings})
		want := d.comparable(fresh.State())
		fresh.Kill()
		contains(d.t, "a fresh start", strings.Join(want, "\n"), fmt.Sprintf("run == %d.", d.runs))
		ctx, cancel := context.WithTimeout(context.Background(), 200*time.Millisecond<<restarts)
		err := d.server.Await(ctx, func(now state) bool { return slices.Equal(d.comparable(now), want) })
		if cancel(); err == nil {
			d.repeats += restarts
			return
		} else if restarts == 5 {
			equal(d.t, "diagnostics", d.comparable(d.server.State()), want)
			d.t.Fatalf("after %d runs with settings %v: %.300s", d.runs, d.settings, err)
		}
	}
}

type usage struct{ heapMB, residentMB, descriptors int }

var (
	liveHeap  = regexp.MustCompile(`\d+->\d+->(\d+) MB`)
	resident  = regexp.MustCompile(`VmRSS:\s+(\d+)`)
	goroutine = regexp.MustCompile(`(?m)^goroutine [1-9].*\n(?:.+\n)*?(?:created by (?:pytest|github|time)|main\.main)`)
)

func (d *day) usage() (u usage) {
	proc := fmt.Sprintf("/proc/%d/", d.server.Pid())
	descriptors, err := os.ReadDir(proc + "fd")
	must(d.t, err)
	kilobytes, _ := strconv.Atoi(resident.FindStringSubmatch(d.read(proc + "status"))[1])
	log := d.server.Stderr()
	for _, collection := range liveHeap.FindAllStringSubmatch(log[max(0, len(log)-1000):], -1) {
		u.heapMB, _ = strconv.Atoi(collection[1])
	}
	return usage{u.heapMB, kilobytes >> 10, len(descriptors)}
}

// goroutines ends a server, with the signal that makes it list them.
func goroutines(s *session) int {
	s.settle()
	must(s.t, syscall.Kill(s.Pid(), syscall.SIGQUIT))
	_, _ = s.Wait(s.ctx())
	return len(goroutine.FindAllString(s.Stderr(), -1))
}

// The race detector's own records are most of its build's memory, and grow as it runs. So resident memory is judged without it.
func TestSoak(t *testing.T) {
	t.Run("as released", func(t *testing.T) {
		if early, late := soak(t); late.residentMB > early.residentMB*3/2 {
			t.Errorf("resident memory grew from %+v to %+v", early, late)
		}
	})
	t.Run("with the race detector", func(t *testing.T) {
		t.Setenv("CGO_ENABLED", "1")
		soak(t, "-race")
	})
}

func soak(t *testing.T, buildFlags ...string) (early, late usage) {
	binary, err := fakeeditor.Build(t.TempDir(), buildFlags...)
	must(t, err)
	d := &day{project: newProject(t, cart, cartSource), Rand: rand.New(rand.NewPCG(*soakSeed, 0)), open: map[string]bool{}}
	for i := range soakFiles * soakTests {
		path := fmt.Sprintf("tests/part%d/test_part.py", i/soakTests)
		text, _ := os.ReadFile(d.path(path))
		d.write(path, fmt.Sprintf("%sdef test_%d():\n    assert 1\n", text, i%soakTests))
	}
	d.write("reports/junit.xml", d.junit(d.results(empty)...))
	d.write("report/output.json", d.report(d.results(total)...))
	d.server = d.launch(options{Binary: binary, Env: []string{"GORACE=halt_on_error=1", "GODEBUG=gctrace=1"}})
	must(t, d.server.Initialize(d.server.ctx()))
	d.server.await("the first load", state.Loaded)

	bursts := *soakRuns / burstRuns
	for burst := 1; burst <= bursts; burst++ {
		d.burst()
		if late = d.usage(); burst == max(bursts/5, 1) {
			early = late
		}
		if burst%max(bursts/10, 1) == 0 {
			t.Logf("%5d runs: %+v, %d comparisons repeated", d.runs, late, d.repeats)
		}
	}
	if late.heapMB > early.heapMB+4 || late.descriptors > early.descriptors+6 {
		t.Errorf("usage grew from %+v to %+v", early, late)
	}
	fresh := d.launch(options{})
	must(t, fresh.Initialize(fresh.ctx()))
	fresh.await("the first load", state.Loaded)
	atStart, atEnd := goroutines(fresh), goroutines(d.server)
	t.Logf("goroutines: %d, and %d in a fresh server", atEnd, atStart)
	if atStart == 0 || atEnd > atStart+6 {
		t.Error("goroutines grew")
	}
	return early, late
}
