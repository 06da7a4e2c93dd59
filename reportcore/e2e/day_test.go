//go:build e2e

package e2e

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/locate"
	"pytest-report-lsp/reportcore/view"
	"pytest-report-lsp/server/fakeeditor"
)

var seed = flag.Uint64("day", 1, "the seed of the working day")

// reader is a user who looks at some of the reports, with a store of their own.
type reader struct {
	reports []string
	state   string
	editor  *fakeeditor.Editor
	model   model
	// rotated is set when the runs that no server saw are in an archive.
	rotated bool
}

// day is one project, its runs, and those who read them.
type day struct {
	*testing.T
	project
	dir      string
	readers  []*reader
	edits    int
	unseen   []truth         // the last run, while no server is on
	verdicts map[string]bool // "name verdict", for each that every reader was shown
}

func newDay(t *testing.T) *day {
	const cart, pay, coin = "tests/test_cart.py", "tests/test_pay.py", "'heads' in os.environ['COIN']"
	d := &day{T: t, dir: tempDir(t), verdicts: map[string]bool{}, project: project{defs: []*def{
		{file: cart, name: "test_steady", fails: "False"},
		{file: cart, name: "test_hopeless", fails: "True"},
		{file: cart, name: "test_mended", fails: "False"},
		{file: cart, name: "test_moody", fails: coin},
		{file: cart, name: "test_total", cases: []string{"eur", "usd", "yen"}, fails: "case != 'usd'"},
		{file: cart, name: "test_old_name", fails: "True"},
		{file: pay, name: "test_neglected", fails: "True"},
		{file: pay, class: "TestCard", name: "test_charge", fails: "True"},
		{file: pay, class: "TestCard", name: "test_refund", fails: "False"},
		{file: pay, class: "TestCash", name: "test_charge", fails: "False"},
		{file: pay, class: "TestCash", name: "test_refund", fails: coin},
		{file: pay, class: "TestGift", name: "test_refund", fails: "False"},
	}}}
	must(t, os.Mkdir(filepath.Join(d.dir, "tests"), 0o700))
	must(t, os.WriteFile(filepath.Join(d.dir, "pytest.ini"), nil, 0o600))
	for _, reports := range [][]string{{jsonReport}, {xmlReport}, {jsonReport, xmlReport}} {
		d.readers = append(d.readers, &reader{
			reports: reports, state: t.TempDir(), rotated: reports[0] == jsonReport, model: model{outcomes: map[string][]outcome{}},
		})
		// The user's own settings file reaches both the server and the command line.
		settings := filepath.Join(d.readers[len(d.readers)-1].state, "config", "pytest-report-lsp", "config.toml")
		must(t, os.MkdirAll(filepath.Dir(settings), 0o700))
		must(t, os.WriteFile(settings, fmt.Appendf(nil, "reports = ['%s']", strings.Join(reports, "', '")), 0o600))
	}
	d.write(cart)
	d.write(pay)
	return d
}

func (r *reader) env() []string {
	return []string{"XDG_STATE_HOME=" + r.state, "XDG_CONFIG_HOME=" + filepath.Join(r.state, "config")}
}

func (d *day) serving() bool { return d.readers[0].editor != nil }

// write saves a file through every editor, or with none open, straight to the disk.
func (d *day) write(file string) {
	text, _ := d.text(file)
	if !d.serving() {
		must(d.T, os.WriteFile(filepath.Join(d.dir, file), []byte(text), 0o600))
		return
	}
	for _, r := range d.readers {
		must(d.T, r.editor.OpenText(file, text))
		must(d.T, r.editor.Save(file))
		must(d.T, r.editor.Close(file))
	}
	d.edits++
}

func (d *day) edit(name string, change func(*def)) {
	edited := d.find(name)
	change(edited)
	d.write(edited.file)
}

func (d *day) start() {
	for _, r := range d.readers {
		r.editor = serve(d.T, d.dir, r.env()...)
		if d.unseen != nil && !r.rotated {
			r.model.add(d.unseen, d.edits)
		}
	}
	d.unseen = nil
}

func (d *day) stop() {
	for _, r := range d.readers {
		shutDown(d.T, r.editor)
		r.editor = nil
	}
}

func (d *day) run(coin string, args ...string) {
	began := time.Now()
	truths := pytest(d.T, d.dir, []string{"COIN=" + coin, "PYTEST_DISABLE_PLUGIN_AUTOLOAD=1"},
		append([]string{"-p", "truth", "-p", "reporter", "--html-report=report", "--junitxml=" + xmlReport}, args...)...)
	d.Logf("%s: pytest %q", coin, args)
	for _, r := range d.readers {
		if len(truths) > 0 && (d.serving() || r.rotated) {
			r.model.add(truths, d.edits)
		}
		if len(truths) > 0 && d.serving() {
			awaitRecorded(d.T, r.state, len(r.reports), began)
		}
	}
	if !d.serving() {
		d.unseen = truths
		return
	}
	d.check()
}

func (d *day) check() {
	for _, r := range d.readers {
		rows := status(d.T, d.dir, r.env()...)
		if d.checkRows(r, rows); d.Failed() {
			d.Fatalf("%q shows:\n%s", r.reports, describe(rows))
		}
		if err := r.editor.Await(patient(d.T), func(s fakeeditor.State) bool { return marks(r.editor, s, rows) }); err != nil {
			d.Fatalf("%q: the diagnostics are %+v, for\n%s", r.reports, r.editor.State().Diagnostics, describe(rows))
		}
	}
}

func describe(rows []view.Row) (text string) {
	for _, row := range rows {
		text += fmt.Sprintf("%s::%s %s at %d (%s), carried %v, %s %s\n", row.Class, row.Name, row.Status, row.Line, row.Placement, row.Carried, row.Verdict, row.Trend)
	}
	return text
}

func (d *day) checkRows(r *reader, rows []view.Row) {
	explained := make([]bool, len(rows))
	for _, test := range d.defs {
		line := d.line(test)
		for _, id := range test.ids() {
			// Without XML, twins that ran alone and unseen cannot always be told apart.
			strict := test.class == "" || !slices.Contains(r.reports, jsonReport)
			failed, verdict, shown := r.model.failing(id), r.model.verdict(id), false
			for i, row := range rows {
				if row.File != test.file || !strings.HasSuffix(id, "::"+row.Name) || row.Line != line && !slices.Contains(row.Candidates, line) {
					continue
				}
				shown = shown || failing(row) == failed
				explained[i] = explained[i] || failed || !failing(row)
				// A twin's last known pass can be older than an ambiguous failure, which is then shown too.
				if !strict && (row.Placement != locate.Exact || !row.InRun && !failing(row)) {
					continue
				}
				d.verdicts[fmt.Sprint(r.reports, test.class, test.name, string(row.Verdict))] = true
				// Gaps in a twin's history can hide a flip, but never make one up.
				rightVerdict := string(row.Verdict) == verdict || !strict && (row.Verdict != "flaky" || strings.Contains(test.fails, "COIN"))
				if row.Placement != locate.Exact || failing(row) != failed || !rightVerdict || strict && row.Carried != (failed && !r.model.lastRun[id]) {
					d.Errorf("%s should have the verdict %q from %v", id, verdict, r.model.outcomes[id])
				}
			}
			if !shown && (failed || strict && (verdict == "flaky" || r.model.lastRun[id])) {
				d.Errorf("%s has vanished, with the verdict %q from %v", id, verdict, r.model.outcomes[id])
			}
		}
	}
	for i, row := range rows {
		if failing(row) && !explained[i] && !row.InRun && !d.awaitsNewCase(r, row) {
			d.Errorf("%s is shown as failing, but it has passed or gone", row.Name)
		}
	}
}

// awaitsNewCase reports whether a row is of a removed parameter whose successor has not run yet.
func (d *day) awaitsNewCase(r *reader, row view.Row) bool {
	return row.Name == "test_total[yen]" && len(r.model.outcomes["tests/test_cart.py::test_total[gbp]"]) == 0
}

// marks reports whether the diagnostics are those of the rows: one for each failure, and no others.
func marks(editor *fakeeditor.Editor, state fakeeditor.State, rows []view.Row) bool {
	wanted := map[string]bool{}
	for _, row := range rows {
		if !failing(row) {
			continue
		}
		severity := map[bool]int{false: fakeeditor.Error, true: fakeeditor.Warning}[row.Carried]
		if !slices.ContainsFunc(state.Diagnostics[editor.URI(row.File)], func(d fakeeditor.Diagnostic) bool {
			return d.Range.Start.Line == row.Line-1 && d.Severity == severity && strings.Contains(d.Message, row.Name) &&
				(row.Verdict == "regressed" || strings.Contains(d.Message, string(row.Verdict)))
		}) {
			return false
		}
		for _, line := range append(row.Candidates, row.Line) {
			wanted[fmt.Sprint(editor.URI(row.File), line-1)] = true
		}
	}
	for uri, diagnostics := range state.Diagnostics {
		for _, d := range diagnostics {
			if d.Severity != fakeeditor.Hint && !wanted[fmt.Sprint(uri, d.Range.Start.Line)] {
				return false
			}
		}
	}
	return true
}

// subset picks what a developer might run. Nothing but a full run has test_neglected.
func (d *day) subset(random *rand.Rand) []string {
	others := slices.DeleteFunc(slices.Clone(d.defs), func(d *def) bool { return d.name == "test_neglected" })
	test := others[random.IntN(len(others))]
	switch ids := test.ids(); random.IntN(8) {
	case 0:
		return []string{"-x"}
	case 1:
		return []string{"--lf", "-k", "not neglected"}
	case 2, 3:
		return []string{"-k", test.name}
	case 4:
		return []string{"-k", strings.TrimPrefix(test.class+" or test_total", " or ")}
	default:
		return []string{ids[random.IntN(len(ids))]}
	}
}

// before does what happens before a run, and returns the run's arguments.
func (d *day) before(run int, random *rand.Rand) []string {
	failIf := func(name, condition string) []string {
		d.edit(name, func(test *def) { test.fails = condition })
		return d.find(name).ids()
	}
	switch run {
	case 5:
		return failIf("test_mended", "True")
	case 12:
		return failIf("test_mended", "False")
	case 14, 15, 16, 17, 18, 19:
		return []string{"-k", "moody or refund"}
	case 20:
		return []string{"-k", "typo"}
	case 21:
		d.stop()
		d.start()
		d.check()
	case 30:
		d.edit("test_old_name", func(test *def) { test.name = "test_new_name" })
	case 35:
		d.padding += 3
		d.write(d.defs[0].file)
		return failIf("TestCash.test_charge", "True")
	case 45:
		d.stop()
	case 50:
		return failIf("TestGift.test_refund", "True")
	case 51:
		return d.find("TestCard.test_refund").ids()
	case 60:
		d.start()
		d.check()
	case 70:
		d.edit("test_total", func(test *def) { test.cases[2] = "gbp" })
		return []string{"-k", "test_total"}
	case 80:
		return failIf("TestCard.test_charge", "False")
	}
	return d.subset(random)
}

func TestWorkingDay(t *testing.T) {
	t.Parallel()
	d := newDay(t)
	random := rand.New(rand.NewPCG(*seed, 0))
	d.start()
	d.run("tails")
	for i := range 100 {
		args := d.before(i, random)
		// The coin alternates at first, so that some tests are sure to flip.
		side := random.IntN(2)
		if i < 20 {
			side = i % 2
		}
		d.run([]string{"heads", "tails"}[side], args...)
	}
	d.stop()
	for _, r := range d.readers {
		for _, shown := range [][3]string{
			{"", "test_mended", "fixed"}, {"", "test_moody", "flaky"}, {"", "test_hopeless", "broken"},
			{"TestCard", "test_charge", "broken"}, {"TestCash", "test_refund", "flaky"},
		} {
			if !d.verdicts[fmt.Sprint(r.reports, shown[0], shown[1], shown[2])] {
				t.Errorf("%q never showed %q", r.reports, shown)
			}
		}
	}
}
