package code

import "testing"

func TestReadingOnlyTheSavedFilesGivesWhatAWholeReadingDoes(t *testing.T) {
	s := newSample(t, "a.py", "1", "b.py", "1", "data.csv", "1")
	reader := NewReader(s.root, &s.kept)
	first := reader.Read(s.Context(), Known{}).Version()
	known := Known{Versions: map[Version]bool{first: true}}
	for _, step := range []struct {
		name, text string
		changed    int
	}{{"a.py", "2", 1}, {"data.csv", "2", 2}, {"b.py", "1", 2}, {"a.py", "1", 1}, {"data.csv", "1", 0}} {
		s.write(step.name, step.text)
		tree := reader.ReadSaved([]string{s.path(step.name)}, known)
		whole := NewReader(s.root, nil).Read(s.Context(), Known{})
		changes, _ := reader.Past().Changes(first, tree.Version())
		if tree.Version() != whole.Version() || len(changes) != step.changed || tree.Differs(Mark{Version: first}, 0) != (step.changed > 0) {
			t.Errorf("after %v, the version is %x, want %x, with the changes %v", step, tree.Version(), whole.Version(), changes)
		}
	}
	if s.write("new.py", "1"); reader.ReadSaved([]string{s.path("new.py")}, known) != nil {
		t.Error("a new file was taken without asking whether it is ignored")
	}
}
