package store

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/disk"
)

// What testdata/store/make_v1.py ran on.
const (
	oldJSON  = "/tmp/store-v1/shop/report/output.json"
	oldJUnit = "/tmp/store-v1/shop/junit.xml"
	oldRoot  = "/tmp/store-v1/nightly"
)

func versionOne(t *testing.T) *Store {
	s := Open(t.TempDir(), project)
	must(t, os.CopyFS(s.dir, os.DirFS("../../../testdata/store/v1")))
	return s
}

func readOld(t *testing.T, s *Store, report string) *OldReport {
	t.Helper()
	old, found := s.ReadOld(report)
	if !found || len(s.Problems()) > 0 {
		t.Fatalf("%s: %v", report, s.Problems())
	}
	return old
}

// outline has a line for each run. A + marks a retry, and a * a stored message.
func outline(old *OldReport) (lines []string) {
	for _, run := range old.Runs {
		line := fmt.Sprintf("%d/%d", run.Failing, run.Total)
		if run.Edited {
			line += " edited"
		}
		for i, c := range run.Run.Cases {
			line += fmt.Sprintf(" %s%s=%c", run.Classes[i], strings.TrimPrefix(c.Name, "test"), result.OutcomeOf(&c).Letter())
			line += strings.Repeat("+", int(c.Retries)) + strings.Repeat("*", min(len(c.Message), 1))
		}
		lines = append(lines, line)
	}
	return lines
}

func TestVersionOneOpensWhole(t *testing.T) {
	s := versionOne(t)
	old := readOld(t, s, oldJSON)
	equal(t, "output.json", outline(old), []string{
		"4/6 _total=F _tax=F _coupon[a::b]=F _retry=P+ TestCard_refund=F TestCash_refund=P",
		"4/6 _total=F* _tax=F* _coupon[a::b]=F* _retry=P+ TestCard_refund=F TestCash_refund=P",
		"3/6 edited _total=P _tax=F* _coupon[a::b]=F* _retry=P+ TestCard_refund=F* TestCash_refund=P",
		"0/1 _total=P",
	})
	last := result.At(old.Runs[3].Run.Start)
	equal(t, "marks", old.Marks, []OldMark{
		{Suite: "test_cart.py", Name: "test_coupon[a::b]", Forgotten: Forgotten{History: last, Failure: last}},
		{Suite: "test_cart.py", Name: "test_refund", Class: "TestCard", Forgotten: Forgotten{Failure: last}},
	})
	equal(t, "message", old.Runs[2].Run.Cases[1].Message, "   assert 19 == 20\n")

	old = readOld(t, s, oldJUnit)
	equal(t, "junit.xml", outline(old), []string{
		"4/6 _total=F _tax=F _coupon[a::b]=F _retry=P+ _refund=F _refund=P",
		"3/6 edited _total=P _tax=F* _coupon[a::b]=F* _retry=P+ _refund=F* _refund=P",
		"0/1 _total=P",
	})
	equal(t, "since", old.Since, result.At(old.Runs[0].Run.Start))
	refund := old.Runs[1].Run.Cases[4]
	equal(t, "suite", refund.Suite, "test_cart.TestCard")
	equal(t, "extra", refund.More(), result.Extra{Headline: "ValueError: card declined", File: "test_cart.py", Line: 26})

	equal(t, "exploration", bytes.Contains(s.OldExploration(oldRoot), []byte("card declined")), true)
	if _, found := s.ReadOld("other.xml"); found || s.OldExploration("other") != nil || len(s.Problems()) > 0 {
		t.Error("a missing file was not just missing")
	}
}

func TestVersionOneRareFields(t *testing.T) {
	s := Open(t.TempDir(), project)
	must(t, disk.Replace(s.oldPath("reports", "r"), bytesOf(t, "../../../testdata/store/v1-every-field.json")))
	old := readOld(t, s, "r")
	equal(t, "runs", outline(old), []string{"1/3 _x=F _x=P _y[é]=P", "1/3 edited _y[é]=P+ TestA::TestB_x=F* _x=S", "1/1 _y[é]=F++*"})
	equal(t, "marks", old.Marks, []OldMark{{Suite: "t.py", Name: "test_x", Class: "TestA::TestB", Forgotten: Forgotten{1800000050000000, 1800000050000000}}})
	equal(t, "last run", old.Runs[2], OldRun{
		Written: 1800000200000000, Size: 300, Cases: 1, Total: 1, Failing: 1, Classes: map[int]string{},
		Run: &result.Run{Start: time.Unix(1800000200, 0), Cases: []result.Case{{
			Suite: "u.py", Name: "test_y[é]", Status: result.Error, Message: "E   OSError", Duration: time.Millisecond, Retries: 2,
			Extra: &result.Extra{
				Class: "TestC", Headline: "OSError", FailureType: "OSError", File: "u.py", Line: 3,
				Owners: []string{"payments"}, Severity: "critical", Time: time.Unix(1800000201, 0),
			},
		}}},
	})
}

func TestKeysOfOldMarks(t *testing.T) {
	known := []result.Case{{Suite: "ns::Suite", Name: "Cart::add"}}
	for key, want := range map[string]OldMark{
		"ns::Suite::2::Cart::add":  {Suite: "ns::Suite", Name: "Cart::add", Ordinal: 2},
		"t.py::A::B::test_x[a::b]": {Suite: "t.py", Name: "test_x[a::b]", Class: "A::B"},
		"t.py::::test_x":           {Suite: "t.py", Name: "test_x"},
		"t.py::test_x":             {},
		"":                         {},
	} {
		got, _ := oldMark(key, known)
		equal(t, key, got, want)
	}
}

func TestOldFilesGoOnlyAfterACommit(t *testing.T) {
	for _, writable := range []bool{true, false} {
		s := versionOne(t)
		if !writable {
			must(t, os.MkdirAll(s.path, 0o700))
		}
		s.Write(Change{Add: []Record{record(1, "a", "")}})
		equal(t, "written", s.Flush(time.Minute) == nil, writable)
		s.RetireOld(oldJSON)
		s.RetireOldExploration(oldRoot)
		flush(t, s)
		_, report := s.ReadOld(oldJSON)
		_, untouched := s.ReadOld(oldJUnit)
		equal(t, "files left", []bool{report, s.OldExploration(oldRoot) != nil, untouched}, []bool{!writable, !writable, true})
	}
}

func TestDamagedOldFileIsReportedAndStays(t *testing.T) {
	whole := string(bytesOf(t, versionOne(t).oldPath("reports", oldJUnit)))
	for _, damage := range []struct {
		text string
		runs int
	}{
		{whole[:len(whole)-1], 0},
		{strings.Replace(whole, `"version":1`, `"version":7`, 1), 0},
		{strings.Replace(whole, `"results":"`, `"results":"////`, 1), 2},
	} {
		s := Open(t.TempDir(), project)
		path := s.oldPath("reports", oldJUnit)
		must(t, disk.Replace(path, []byte(damage.text)))
		if old, found := s.ReadOld(oldJUnit); found != (damage.runs > 0) || found && len(old.Runs) != damage.runs {
			t.Errorf("got %v, want %d runs", old, damage.runs)
		}
		s.RetireOld(oldJUnit)
		flush(t, s)
		if problems := s.Problems(); len(problems) != 1 || !strings.Contains(problems[0], path) || !disk.IsFile(path) {
			t.Errorf("problems: %q, file kept: %v", problems, disk.IsFile(path))
		}
	}
}
