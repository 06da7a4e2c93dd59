package xmldoc

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
)

func tree(text string) (*Element, error) {
	doc, err := Open([]byte(text))
	if err != nil {
		return nil, err
	}
	return doc.Tree(), doc.Finish()
}

func TestEverySpellingOfADocumentReadsAlike(t *testing.T) {
	const body = "<a b='é'>é\nx</a>"
	declare := func(encoding string) string { return `<?xml version="1.0" encoding="` + encoding + `"?>` }
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(declare("utf-8") + body)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(declare("UTF-16") + body)
	want := &Element{Name: "a", Attributes: []Attribute{{"b", "é"}}, Text: "é\nx"}
	for name, text := range map[string]string{
		"plain":                body,
		"BOM over declaration": "\uFEFF" + declare("ISO-8859-1") + body,
		"UTF-16LE":             little,
		"UTF-16BE":             big,
		"UTF-16 in name only":  declare("utf-16") + body,
		"UTF-8 called Latin-1": declare("ISO-8859-1") + body,
		"Latin-1":              declare("ISO-8859-1") + strings.ReplaceAll(body, "é", "\xe9"),
		"CRLF":                 strings.ReplaceAll(body, "\n", "\r\n"),
		"prolog and epilog":    "\n<?xml version='1.1'?><?xml-stylesheet href='x'?><!-- <b> --><!DOCTYPE a SYSTEM 'a.dtd'>" + body + "<!-- end -->\n",
		"references and CDATA": `<a b = "&#233;">&#xE9;<!-- c --><![CDATA[` + "\nx]]></a >",
	} {
		got, err := tree(text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestText(t *testing.T) {
	for raw, want := range map[string]string{
		"&lt;&gt;&amp;amp;&quot;&apos;": `<>&amp;"'`,
		"&#27;[31m\x1b[0m":              "\x1b[31m\x1b[0m",
		"&#55357;&#56832;":              "😀",
		"&#xD83D;x&#x110000;&#xD83D;":   "\uFFFDx\uFFFD\uFFFD",
		"a & b &nbsp; &#; &#x; &#-1;":   "a & b &nbsp; &#; &#x; &#-1;",
		"<![CDATA[&lt;<b>]]>":           "&lt;<b>",
		"a\xffb":                        "a\uFFFDb",
	} {
		if got, err := tree("<a>" + raw + "</a>"); err != nil || got.Text != want {
			t.Errorf("%q: got %+v, %v; want %q", raw, got, err, want)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	for text, want := range map[string]string{
		" \n":                        "empty",
		"hello":                      "not XML",
		"<?xml version='1.0'?>":      "cut short",
		"<a>\n<b c='1\n2'>\ntext":    "ends at line 4, inside <b>",
		"<a>\n<b>\n</a>":             "line 3: </a> where </b> was expected",
		"<a/></a>":                   "closes nothing",
		"<a/>\n<a/>":                 "line 2: a second root element",
		"<a/>left over":              "text outside the root",
		"<a b=1/>":                   "no quoted value",
		"<a>1 < 2</a>":               "malformed",
		"<a>\x00</a>":                "NUL",
		"<a/>\x00\x00":               "NUL",
		"<\x00a\x00/\x00>\x00":       "UTF-16 without a byte order mark",
		strings.Repeat("<a>", 10000): "nest more than 256",
		"<?xml version='1.0' encoding='martian'?><a/>":            `"martian" is not supported`,
		`<!DOCTYPE a [<!ENTITY e SYSTEM "other.xml">]><a>&e;</a>`: "never expanded",
	} {
		if _, err := tree(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestSeconds(t *testing.T) {
	for text, want := range map[string]time.Duration{
		"0.007": 7, "1,234.56": 1234560, "1.234,56": 1234560, "0,5": 500, " 2s": 2000, "1e-3": 1,
		"": 0, "-1": 0, "NaN": 0, "Inf": 0, "1e300": 0, "soon": 0,
	} {
		if got := Seconds(text); got != want*time.Millisecond {
			t.Errorf("%q: got %v", text, got)
		}
	}
}

func TestDate(t *testing.T) {
	utc, local := time.Date(2026, 3, 24, 5, 6, 7, 0, time.UTC), time.Date(2026, 3, 24, 5, 6, 7, 0, time.Local)
	for want, texts := range map[time.Time][]string{
		utc: {
			"2026-03-24T05:06:07Z", "2026-03-24T06:06:07+01:00", "2026-03-24T06:06:07+0100", "2026-03-24T05:06:07 UTC",
			"Tue, 24 Mar 2026 05:06:07 GMT", "Tue Mar 24 2026 06:06:07 GMT+0100 (CET)", "1774328767", "1774328767000",
		},
		local: {
			"2026-03-24T05:06:07", "2026-03-24 05:06:07", "Tue Mar 24 05:06:07 2026", "March 24, 2026 05:06:07",
			"24/03/2026 05:06:07", "03/24/2026 05:06:07", "20260324050607",
		},
		{}: {"", "yesterday", "0.25", "NaN", "1970-01-01T00:00:00", "0001-01-01T00:00:00", "03/04/2026"},
	} {
		for _, text := range texts {
			if got := Date(text); !got.Equal(want) {
				t.Errorf("%q: got %v, want %v", text, got, want)
			}
		}
	}
}
