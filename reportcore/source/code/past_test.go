package code

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// record is a run, and a new process's reading for it.
func (s *sample) record(seen map[Version]bool) (*Reader, Version) {
	run, reader := s.run(), NewReader(s.root, &s.kept)
	version := reader.Read(s.Context(), Known{Runs: s.runs, Unread: []Session{run}, Versions: seen, KeepText: true}).At(run).Version
	seen[version] = true
	return reader, version
}

func (s *sample) keptTexts(reader *Reader) (texts []string) {
	for _, name := range s.kept.KeptNames(TextPrefix) {
		text, _ := reader.Text(digestNamed(name))
		texts = append(texts, text)
	}
	slices.Sort(texts)
	return texts
}

func TestThePastHoldsOnlyWhatRunsSaw(t *testing.T) {
	s, seen := newSample(t, "a.py", "a1", "b.py", "b1", "c.py", "c1"), map[Version]bool{}
	_, first := s.record(seen)
	for i := range 3 * recentVersions {
		s.write("a.py", fmt.Sprint("draft", i), "b.py", "draft")
		NewReader(s.root, &s.kept).Read(t.Context(), Known{Runs: s.runs, Versions: seen, KeepText: true})
	}
	s.write("a.py", "a2", "b.py", "b1")
	reader, second := s.record(seen)
	for _, pair := range [][2]Version{{first, second}, {second, first}} {
		if changes, known := reader.Past().Changes(pair[0], pair[1]); !known || len(changes) != 1 || changes[0].Path != "a.py" {
			t.Errorf("the changes are %v, %v", changes, known)
		}
	}
	if texts := s.keptTexts(reader); !slices.Equal(texts, []string{"a1", "a2", "b1", "c1"}) || len(reader.Past().steps) > recentVersions+1 {
		t.Errorf("%d versions have the texts %q", len(reader.Past().steps), texts)
	}
	delete(seen, first)
	s.write("a.py", "a3")
	if reader, _ = s.record(seen); slices.Contains(s.keptTexts(reader), "a1") {
		t.Error("a text outlived its runs")
	}
}

func TestPrivateTextIsNeverKept(t *testing.T) {
	s := newSample(t, ".gitignore", "local.py", "tokenizer.py", "public", "keys.py", "public too", "late.py", "private later",
		"signer.py", "KEY = '''-----BEGIN RSA PRIVATE KEY-----", "large.py", strings.Repeat("x", maxText+1))
	for _, name := range strings.Fields(`local.py .env .hidden.py .github/ci.yml prod.env id_rsa server.pem server.key
		secrets.py secrets/db.yaml aws_credentials.ini api_key.py deploy-keys.yaml notes.csv
		clientSecret.ts aws_creds.ini kubeconfig.yaml AWSCreds.java myAPIKey.go clientsecret.js database.yml
		gradle.properties app.conf Config.TOML`) {
		s.write(name, "private "+name)
	}
	s.write("pyproject.toml", "public settings", "credit.py", "public", "rapidKeyboard.ts", "public three")
	s.git("init")
	seen := map[Version]bool{}
	s.record(seen)
	s.write(".gitignore", "local.py\nlate.py")
	want := []string{"public", "public settings", "public three", "public too"}
	if reader, _ := s.record(seen); !slices.Equal(s.keptTexts(reader), want) || s.kept.wiped != 1 {
		t.Errorf("kept %.100q, and wiped %d", s.keptTexts(reader), s.kept.wiped)
	}
}

func TestOnlyAnEditMakesResultsStale(t *testing.T) {
	s := newSample(t, "a.py", "1", "input.csv", "1")
	run := s.run("shot.png", "1")
	mark := s.read().At(run)
	for _, c := range []struct {
		file, text string
		stale      bool
	}{{"shot.png", "2", false}, {"new.png", "1", false}, {"a.py", "2", true}, {"a.py", "1", false}, {"input.csv", "2", true}, {"input.csv", "1", false}, {"b.py", "", true}} {
		s.write(c.file, c.text)
		tree := NewReader(s.root, &s.kept).Read(t.Context(), Known{Runs: s.runs, Versions: map[Version]bool{mark.Version: true}})
		if tree.Differs(mark, run.End) != c.stale {
			t.Errorf("after %v, stale is wrong", c)
		}
	}
}
