package server_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/system/clock"
)

func TestRefreshTrustsNeitherSizeNorTime(t *testing.T) {
	t.Parallel()
	p, old := newProject(t, cart, cartSource), clock.Now().Add(-time.Hour)
	report := p.junit(totalFails)
	p.write("junit.xml", report)
	must(t, clock.SetFileTime(p.path("junit.xml"), old))
	s := p.start(options{InitializationOptions: object{"autoRefresh": false, "history": object{"enabled": false}}})
	s.awaitMarks(totalMark)
	must(t, os.WriteFile(p.path("junit.xml"), []byte(strings.ReplaceAll(report, "== 7", "== 8")), 0o644))
	must(t, clock.SetFileTime(p.path("junit.xml"), old))
	s.command("refresh", nil)
	s.awaitMarks(strings.Replace(totalMark, "== 7", "== 8", 1))
}

func TestRefreshOfAnUnknownRoot(t *testing.T) {
	t.Parallel()
	p := newProject(t, cart, cartSource)
	s := p.start(options{})
	s.command("refresh", nil, object{"root": p.path("nightly")})
	s.awaitMessage("nightly is not one of test_roots")
}
