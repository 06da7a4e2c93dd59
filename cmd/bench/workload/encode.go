package workload

import (
	"fmt"
	"strconv"
	"strings"
)

const firstLine = "AssertionError: assert %d == 200"

// JSON returns the run as output.json, laid out as Python's json.dump does it.
func (b *Build) JSON() []byte {
	diff := strings.NewReplacer("\x1b", `\u001b`, "\n", `\n`).Replace(b.project.diff)
	out := []byte(`{"content": {"suites": {`)
	for f, file := range b.project.Files {
		out = fmt.Appendf(separate(out, f), `"%d": {"suite_name": "%s", "tests": {`, f, file.Path)
		for c, result := range b.Results[f] {
			out = fmt.Appendf(separate(out, c), `"%d": {"status": "%s", "message": "`, c, result.Status)
			if result.Status == Fail {
				out = append(fmt.Appendf(out, `   `+firstLine+`\n`, result.got), diff...)
			}
			out = fmt.Appendf(out, `", "test_name": "%s", "rerun": "0", "duration": %s, "owner": [], "severity": ""}`,
				file.Cases[c].Name, pythonFloat(result.Duration))
		}
		out = append(out, `}, "status": {}}`...)
	}
	return fmt.Appendf(out, `}}, "date": "September 06, 2026", "start_time": %s, "total_suite": %d, `+
		`"status": "FAIL", "status_list": {}, "total_tests": "0"}`, stampOf(b.Number), len(b.Results))
}

func separate(out []byte, index int) []byte {
	if index == 0 {
		return out
	}
	return append(out, ", "...)
}

func pythonFloat(value float64) string {
	text := strconv.FormatFloat(value, 'g', -1, 64)
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return text
}

func stampOf(number int) string {
	return strconv.FormatFloat(float64(startOf(number).UnixMilli())/1000, 'f', 1, 64)
}

// JUnit returns the run as pytest's --junitxml writes it.
func (b *Build) JUnit() []byte { return b.junit(0, len(b.Results)) }

func (b *Build) junit(fromFile, toFile int) []byte {
	diff := strings.ReplaceAll(b.project.diff, "\x1b", "#x1B")
	attribute, traceback := strings.ReplaceAll(diff, "\n", "&#10;"), strings.ReplaceAll("\n"+diff, "\n ", "\nE ")
	var cases []byte
	counts := map[Status]int{}
	for f := fromFile; f < toFile; f++ {
		file := b.project.Files[f]
		module := file.module()
		for c, result := range b.Results[f] {
			counts[result.Status]++
			test := file.Cases[c]
			cases = fmt.Appendf(cases, `<testcase classname="%s.TestModule" name="%s" time="%.3f"`, module, test.Name,
				result.Duration)
			switch result.Status {
			case Fail:
				cases = fmt.Appendf(cases, `><failure message="`+firstLine+`&#10;%s">&gt;       assert response.status == 200`+
					"\nE       "+firstLine+"%s\n%s:%d: AssertionError</failure></testcase>",
					result.got, attribute, result.got, traceback, file.Path, test.Line+4)
			case Skip:
				cases = append(cases, `><skipped type="pytest.skip" message="skipped" /></testcase>`...)
			default:
				cases = append(cases, " />"...)
			}
		}
	}
	return fmt.Appendf(nil, `<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests">`+
		`<testsuite name="pytest" errors="0" failures="%d" skipped="%d" tests="%d" timestamp="%s">`+
		`%s</testsuite></testsuites>`,
		counts[Fail], counts[Skip], counts[Pass]+counts[Fail]+counts[Skip],
		startOf(b.Number).Format("2006-01-02T15:04:05.000000-07:00"), cases)
}

func (f File) module() string {
	return strings.ReplaceAll(strings.TrimSuffix(f.Path, ".py"), "/", ".")
}
