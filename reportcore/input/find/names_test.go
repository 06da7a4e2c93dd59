package find

import (
	"strings"
	"testing"
	"time"
)

func TestRelevant(t *testing.T) {
	for want, names := range map[bool]string{
		true:  "output.json j.xml r.html lastfailed nodeids tmp_results.xml pytest.ini setup.cfg pyproject.toml .pytest_cache .reports 2026.01.02 out.junit archive",
		false: ".a.py.swp output.json~ .#j.xml #j.xml# 4913 run.log a.pyc test_a.py __pycache__ .git .coverage .coverage.h.1 tmpa1_b2c3d.xml s.PNG",
	} {
		for name := range strings.FieldsSeq(names) {
			if Relevant("/w/"+name) != want {
				t.Errorf("%s: want %v", name, want)
			}
		}
	}
}

func TestLabels(t *testing.T) {
	p := project{TB: t}
	p.expect(Labels(nil))
	p.expect(Labels([]string{"/w/a/r/o.json", "/w/b/r/o.json", "/w/rs/o.json"}), "a/r/o.json", "b/r/o.json", "rs/o.json")
	p.expect(Labels([]string{"/r/o.json", "/w/r/o.json", "/w/r/o.json", "j.xml"}), "/r/o.json", "w/r/o.json", "w/r/o.json", "j.xml")
}

func TestHTML(t *testing.T) {
	p := newProject(t, files{"output.json": output, "folder.html/": ""})
	p.age("output.json", time.Minute)
	check := func(want string) {
		t.Helper()
		p.expect(p.short(HTML(p.path("output.json"))), want)
	}
	check("")
	p.write(files{"old.html": pageTitle})
	p.age("old.html", time.Hour)
	check("old.html")
	p.write(files{"index.html": "<title>Coverage</title>"})
	check("")
	p.write(files{"new.html": pageTitle})
	p.age("new.html", time.Second)
	check("new.html")
	p.write(files{"pytest_html_report.html": ""})
	check("pytest_html_report.html")
	p.expect([]string{HTML(p.path("junit.xml"))}, "")
}
