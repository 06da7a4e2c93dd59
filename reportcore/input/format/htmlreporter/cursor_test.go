package htmlreporter

import (
	"reflect"
	"strconv"
	"testing"

	"github.com/go-faster/jx"
)

// The cursor's short cuts must give what jx gives.
func FuzzValues(f *testing.F) {
	for _, seed := range []string{
		`""`, `"test_one[a b]",`, `"\u001b[91m\n\"\\\/ \u00e9"`, `"\ud83d\ude00"`, `"\ud800"`, `"a\\"`, `"a\`, `"\u12"`, `"\x"`, "\"12345678\n\"",
		`0.00024,`, `9.99999999999999}`, `0.123456789012345678,`, `1e-05,`, `0.5e3,`, `1.,`, `12.5,`, `-0.5,`, `"0.5"`, `null`, `[1]`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		want, wantErr := scalar(jx.DecodeBytes(data))
		got, err := (&cursor{text: data}).scalar()
		if (err == nil) != (wantErr == nil) || err == nil && string(got) != string(want) {
			t.Fatalf("got %q, %v; want %q, %v", got, err, want, wantErr)
		}
		if number, ok, _ := (&cursor{text: data}).number(); ok {
			if parsed, _ := strconv.ParseFloat(string(want), 64); number != parsed {
				t.Fatalf("got %v, want %v", number, parsed)
			}
		}
	})
}

// A record must mean the same whichever record comes before it.
func FuzzLayouts(f *testing.F) {
	records := []string{
		`{"status": "PASS", "message": "", "test_name": "a", "rerun": "0", "duration": 0.5, "owner": [], "severity": ""}`,
		`{"status": "PASS", "message": "x\n", "test_name": "b", "rerun": "2", "duration": 1e-05, "owner": ["me"], "severity": "high"}`,
		`{"rerun": "1", "rerun": "0", "status": "PASS"}`, `{"status": "PASS", "test_name": 1}`, `{"status": "PASS", "test_name": 12}`, `{}`,
	}
	for _, first := range records {
		for _, second := range records {
			f.Add(first, second)
		}
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		read := func(p *parser, text string) bool {
			p.text, p.at = []byte(text), 0
			return p.test(position{}) == nil
		}
		alone, after := parser{detail: true}, parser{detail: true}
		if !read(&after, first) {
			return
		}
		ok := read(&alone, second)
		if read(&after, second) != ok || ok && (!reflect.DeepEqual(alone.cases[0], after.cases[1]) || alone.positions[0] != after.positions[1] || alone.at != after.at) {
			t.Fatalf("alone it is %+v, and after the first %+v", alone.cases[0], after.cases[1])
		}
	})
}
