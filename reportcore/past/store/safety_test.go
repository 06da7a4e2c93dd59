package store

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"database/sql"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"pytest-report-lsp/reportcore/result"
	"pytest-report-lsp/reportcore/system/clock"
	"pytest-report-lsp/reportcore/system/disk"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func bytesOf(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return data
}

func execute(t *testing.T, s *Store, statement string) {
	t.Helper()
	must(t, connect(s.path, time.Minute, func(db *sql.DB) error {
		_, err := db.Exec(statement)
		return err
	}))
}

// noise does not compress, so it stands in the file as it is.
func noise(size int) string {
	var text strings.Builder
	for text.Len() < size {
		text.WriteString(rand.Text())
	}
	return text.String()
}

// TestMain runs the other process of a test: it writes records, and prints the id of each once it is committed.
func TestMain(m *testing.M) {
	dir := os.Getenv("STORE_TEST_DIR")
	if dir == "" {
		os.Exit(m.Run())
	}
	first, _ := strconv.ParseUint(os.Args[1], 10, 64)
	count, _ := strconv.ParseUint(os.Args[2], 10, 64)
	s := Open(dir, project)
	for id := first; id < first+count; id++ {
		s.Read(5)
		s.Write(Change{Add: []Record{record(id, "child", noise(20_000))}})
		if err := s.Flush(time.Minute); err != nil {
			panic(err)
		}
		fmt.Println(id)
	}
	// SQLite holds the file open, as a slow reader would between two reads.
	_ = connect(s.path, time.Minute, func(db *sql.DB) error {
		_, err := db.Exec("SELECT count(*) FROM records")
		fmt.Println("done")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return err
	})
}

func startWriter(t *testing.T, s *Store, first, count int) (*exec.Cmd, *bufio.Scanner) {
	t.Helper()
	child := exec.Command(os.Args[0], strconv.Itoa(first), strconv.Itoa(count))
	child.Env, child.Stderr = append(os.Environ(), "STORE_TEST_DIR="+s.dir), os.Stderr
	_, err := child.StdinPipe()
	must(t, err)
	out, err := child.StdoutPipe()
	must(t, err)
	must(t, child.Start())
	t.Cleanup(func() {
		_ = child.Process.Kill()
		_ = child.Wait()
	})
	return child, bufio.NewScanner(out)
}

func committed(lines *bufio.Scanner, limit int) (ids []uint64) {
	for len(ids) < limit && lines.Scan() && lines.Text() != "done" {
		id, _ := strconv.ParseUint(lines.Text(), 10, 64)
		ids = append(ids, id)
	}
	return ids
}

func TestConcurrentWritersLoseNothing(t *testing.T) {
	s := Open(t.TempDir(), project)
	var outputs []*bufio.Scanner
	for i := range 6 {
		_, lines := startWriter(t, s, 1+100*i, 10)
		outputs = append(outputs, lines)
	}
	var ids []uint64
	for _, lines := range outputs {
		ids = append(ids, committed(lines, 99)...)
	}
	equal(t, "commits", len(ids), 60)
	equal(t, "records", idsOf(stored(t, s, 99)), ids)
	equal(t, "problems", s.Problems(), nil)
}

func TestKilledWriterLosesNoCommit(t *testing.T) {
	s := Open(t.TempDir(), project)
	var ids []uint64
	for round := range 25 {
		child, lines := startWriter(t, s, 1+1000*round, 999)
		ids = append(ids, committed(lines, round/5)...)
		// The pause varies, so that the writer is killed at a different step each time.
		time.Sleep(time.Duration(round%5*3+round/5) * time.Millisecond / 2)
		must(t, child.Process.Kill())
		ids = append(ids, committed(lines, 999)...)
		found := idsOf(stored(t, s, 1))
		for _, id := range ids {
			if !slices.Contains(found, id) {
				t.Fatalf("round %d lost record %d", round, id)
			}
		}
		equal(t, "records with outcomes", len(s.Outcomes(found)), len(found))
	}
	equal(t, "problems", s.Problems(), nil)
}

func TestErasedTextLeavesTheDisk(t *testing.T) {
	for _, size := range []int{200, 30_000} {
		secret := noise(size)
		for name, erase := range map[string]func(*Store){
			"Erase": func(s *Store) {
				s.Write(Change{Erase: func(h Header, test result.TestKey) bool { return h.Report == "secret" && test.Name == "test_case[1]" }})
			},
			"RemoveBefore": func(s *Store) { s.Write(Change{RemoveBefore: map[string]result.Instant{"secret": 99}}) },
			"Remove":       func(s *Store) { s.Write(Change{Remove: []uint64{1}}) },
			"Drop":         func(s *Store) { s.Drop("root/") },
		} {
			t.Run(fmt.Sprint(name, size), func(t *testing.T) {
				s := Open(t.TempDir(), project)
				if name == "Drop" {
					s.Keep("root/a", []byte(secret))
				} else {
					s.Write(Change{Add: []Record{record(1, "secret", secret)}})
				}
				for id := range uint64(40) { // These make pages split around it.
					s.Write(Change{Add: []Record{record(2+id, "other", noise(200))}})
				}
				flush(t, s)
				_, lines := startWriter(t, s, 100, 1)
				committed(lines, 99)
				piecesOnDisk := func() (count int) {
					paths, _ := filepath.Glob(s.path + "*")
					for _, path := range paths {
						data := bytesOf(t, path)
						for piece := range slices.Chunk([]byte(secret), 26) {
							count += bytes.Count(data, piece)
						}
					}
					return count
				}
				if piecesOnDisk() == 0 {
					t.Fatal("the search cannot see the text")
				}
				erase(s)
				flush(t, s)
				equal(t, "pieces left", piecesOnDisk(), 0)
				equal(t, "other failures", len(s.Failures(2)), 1)
				equal(t, "problems", s.Problems(), nil)
			})
		}
	}
}

// everything is all that can be read from a store, by the id of each record.
func everything(t *testing.T, s *Store) map[uint64]string {
	all := map[uint64]string{}
	c := stored(t, s, 99)
	for _, h := range c.Headers {
		outcomes, failures := s.Outcomes([]uint64{h.ID}), s.Failures(h.ID)
		if len(outcomes) > 0 {
			all[h.ID] = fmt.Sprint(h, outcomes, listsOf(s, h.List), failures)
		}
	}
	all[0] = fmt.Sprint(c.Forgotten)
	// A kept blob whose name is damaged looks like one that was never kept.
	if kept := s.Kept("index"); kept != nil {
		equal(t, "kept blob", string(kept), "files")
	}
	return all
}

func sample(t *testing.T) (*Store, map[uint64]string) {
	s := Open(t.TempDir(), project)
	s.Keep("index", []byte("files"))
	for id := range uint64(6) {
		write(t, s, Change{Add: []Record{record(1+id, "a", noise(1500))}, Forget: map[uint64]Forgotten{id: {1, 2}}})
	}
	return s, everything(t, s)
}

func TestDamageIsNeverSilent(t *testing.T) {
	original, want := sample(t)
	whole := bytesOf(t, original.path)
	damages := map[string][]byte{"garbage": []byte(noise(5000))}
	for _, size := range []int{0, 1, 100, 4096, len(whole) / 2, len(whole) - 4096, len(whole) - 1} {
		damages[fmt.Sprint("cut to ", size)] = whole[:size]
	}
	for page := 0; page < len(whole); page += 4096 {
		for _, at := range []int{0, 4, 9, 3000, 3900, 4000, 4050, 4090} {
			flipped := slices.Clone(whole)
			flipped[page+at] ^= 1
			damages[fmt.Sprint("flipped at ", page+at)] = flipped
		}
	}
	for name, data := range damages {
		s := Open(t.TempDir(), project)
		must(t, disk.Replace(s.path, data))
		got := everything(t, s)
		if problems := s.Problems(); len(problems) > 0 {
			if len(problems) > 1 || !strings.HasSuffix(problems[0], s.damagedPath(1)) || !bytes.Equal(bytesOf(t, s.damagedPath(1)), data) {
				t.Errorf("%s: the damaged file was not kept: %q", name, problems)
			}
		} else if !maps.Equal(got, want) || !strings.HasPrefix(name, "flipped") {
			t.Errorf("%s: nothing was reported", name)
		}
		add(t, s, record(50, "a", ""))
		if !slices.Contains(idsOf(stored(t, s, 99)), 50) {
			t.Errorf("%s: later runs are lost", name)
		}
	}
}

func TestRepairSavesWhatIsWhole(t *testing.T) {
	s, want := sample(t)
	isFresh(s, 99)
	execute(t, s, "UPDATE blobs SET data = x'0102030405' WHERE name = '"+outcomesBlob(3)+"'")
	equal(t, "outcomes", len(s.Outcomes([]uint64{2, 3, 4})), 2)
	equal(t, "fresh", isFresh(s, 99), true)
	delete(want, 3)
	equal(t, "what is left", everything(t, s), want)

	whole := bytesOf(t, s.path)
	for _, cut := range []int{1, 4096} {
		must(t, os.WriteFile(s.path, whole[:len(whole)-cut], 0o600))
		if left := len(stored(t, s, 99).Headers); left < 3 {
			t.Errorf("%d bytes were cut, and only %d records of 5 are left", cut, left)
		}
	}
	equal(t, "problems of a later process", len(Open(s.dir, project).Problems()), 3)
}

func TestHeaderThatForbidsWritingIsRepaired(t *testing.T) {
	s, _ := sample(t)
	data := bytesOf(t, s.path)
	data[18] = 5
	must(t, os.WriteFile(s.path, data, 0o600))
	add(t, s, record(7, "a", ""))
	equal(t, "records", idsOf(stored(t, s, 9)), []uint64{1, 2, 3, 4, 5, 6, 7})
	equal(t, "problems", len(s.Problems()), 1)
}

func TestLaterVersionIsLeftAlone(t *testing.T) {
	s, _ := sample(t)
	execute(t, s, "PRAGMA user_version = 3")
	before := bytesOf(t, s.path)
	equal(t, "fresh", isFresh(s, 5), false)
	equal(t, "outcomes", len(s.Outcomes([]uint64{1})), 0)
	s.Write(Change{Add: []Record{record(50, "a", "")}})
	if s.Flush(time.Minute) == nil {
		t.Error("the write did not fail")
	}
	equal(t, "problems", s.Problems(), []string{s.path + ": " + errLater.Error()})
	equal(t, "unchanged", bytes.Equal(bytesOf(t, s.path), before), true)
}

func TestUnwritableFolderCostsOnlyHistory(t *testing.T) {
	s := Open(t.TempDir(), project)
	must(t, os.WriteFile(filepath.Dir(s.path), nil, 0o600))
	equal(t, "first read", isFresh(s, 5), true)
	s.Write(Change{Add: []Record{record(1, "a", "")}})
	if s.Flush(time.Minute) == nil {
		t.Error("the write did not fail")
	}
	equal(t, "fresh", isFresh(s, 5), false)
	must(t, os.Remove(filepath.Dir(s.path)))
	add(t, s, record(2, "a", ""))
	equal(t, "records", idsOf(stored(t, s, 5)), []uint64{2})
}

func TestFullOrReadOnlyFileIsNotDamage(t *testing.T) {
	s, want := sample(t)
	for _, limit := range []string{"PRAGMA max_page_count = 1", "PRAGMA query_only = ON"} {
		err := connect(s.path, 0, func(db *sql.DB) error {
			_, err := db.Exec(limit)
			must(t, err)
			return s.write(db, []job{{change: &Change{Add: []Record{record(50, "a", noise(100_000))}, Remove: []uint64{1}}}})
		})
		if err == nil || isDamage(err) {
			t.Errorf("%s: %v", limit, err)
		}
		equal(t, "contents", everything(t, s), want)
	}
}

func TestOddPathsAndModes(t *testing.T) {
	name := "a #b %41 é&mode=ro"
	if runtime.GOOS != "windows" {
		name += "?c"
	}
	top := t.TempDir()
	s := Open(filepath.Join(top, name), project)
	add(t, s, record(1, "a", ""))
	equal(t, "records", idsOf(stored(t, s, 5)), []uint64{1})
	// The journal exists only during a write.
	modes := map[string]string{}
	write(t, s, Change{Add: []Record{record(3, "a", "boom")}, Erase: func(Header, result.TestKey) bool {
		_ = filepath.Walk(s.dir, func(path string, info os.FileInfo, _ error) error {
			modes[strings.TrimPrefix(filepath.Base(path), disk.FileName(project))] = info.Mode().Perm().String()
			return nil
		})
		return false
	}})
	if runtime.GOOS != "windows" {
		const folder, file = "-rwx------", "-rw-------"
		equal(t, "modes", modes, map[string]string{name: folder, "projects": folder, ".db": file,
			".db.owner": file, ".db.lock": file, ".db-journal": file})
	}
}

func TestRetention(t *testing.T) {
	s := Open(t.TempDir(), project)
	s.maxRecords = 3
	add(t, s, record(1, "rare", ""), record(2, "a", "still failing"))
	for id := range uint64(5) {
		add(t, s, record(3+id, "a", ""))
	}
	equal(t, "by count", idsOf(stored(t, s, 99)), []uint64{1, 2, 5, 6, 7})

	s.maxRecords, s.maxBytes = 99, 290_000
	s.Keep("index", []byte(noise(500_000)))
	for id := range uint64(4) {
		r := record(10+id, "a", "")
		r.List, r.Tests = r.ID, func() []result.TestKey { return []result.TestKey{{Name: noise(100_000)}} }
		add(t, s, r)
	}
	equal(t, "by size", idsOf(stored(t, s, 99)), []uint64{1, 2, 12, 13})
	s.maxBytes = 1
	add(t, s, record(20, "a", ""))
	equal(t, "the newest of each report", idsOf(stored(t, s, 99)), []uint64{1, 20})
}

func TestSweep(t *testing.T) {
	dir, folders := t.TempDir(), t.TempDir()
	stores := map[string]*Store{}
	for name, days := range map[string]int{"gone": 91, "just gone": 89, "": 400} {
		s := Open(dir, filepath.Join(folders, name))
		add(t, s, record(1, "a", ""))
		must(t, clock.SetFileTime(s.path, clock.Now().Add(-time.Duration(days)*day)))
		stores[name] = s
	}
	Sweep(dir)
	must(t, os.Remove(folders))
	Sweep(dir) // The folder was there a moment ago.
	for name, files := range map[string]int{"gone": 0, "just gone": 3, "": 3} {
		paths, _ := filepath.Glob(stores[name].path + "*")
		equal(t, "files of "+name, len(paths), files)
	}
}
