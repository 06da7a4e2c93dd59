package track

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"hash/crc32"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// zipOf takes names and contents in turn.
func zipOf(files ...string) string {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for pair := range slices.Chunk(files, 2) {
		file, _ := archive.CreateHeader(&zip.FileHeader{Name: pair[0], Method: zip.Deflate * uint16(min(len(pair[1]), 1))})
		_, _ = file.Write([]byte(pair[1]))
	}
	_ = archive.Close()
	return data.String()
}

// zipStating has files of 1,000 bytes, each said to have another size.
func zipStating(sizes ...uint64) string {
	var data, packed bytes.Buffer
	content := bytes.Repeat([]byte("x"), 1000)
	packer, _ := flate.NewWriter(&packed, flate.BestSpeed)
	_, _ = packer.Write(content)
	_ = packer.Close()
	archive := zip.NewWriter(&data)
	for i, size := range sizes {
		file, _ := archive.CreateRaw(&zip.FileHeader{
			Name: fmt.Sprint(i, ".xml"), Method: zip.Deflate, CRC32: crc32.ChecksumIEEE(content), CompressedSize64: uint64(packed.Len()), UncompressedSize64: size,
		})
		_, _ = file.Write(packed.Bytes())
	}
	_ = archive.Close()
	return data.String()
}

// readZip gives each report's name and content, or the first error.
func readZip(data string) string {
	members, err := listZip(strings.NewReader(data), int64(len(data)))
	if err != nil {
		return err.Error()
	}
	var files []string
	for _, m := range members {
		content, err := unpack(m.file)
		if err != nil {
			return err.Error()
		}
		files = append(files, m.name+"="+string(content))
	}
	return strings.Join(files, " ")
}

func TestZips(t *testing.T) {
	plain := zipOf("a/junit.xml", "one", "shot.png", "no", "__MACOSX/a/._junit.xml", "no")
	for name, c := range map[string]struct{ zip, want string }{
		"plain":            {plain, "a/junit.xml=one"},
		"nested":           {zipOf("py312.zip", plain, "b.xml", "two"), "b.xml=two py312.zip/a/junit.xml=one"},
		"nested twice":     {zipOf("a.zip", zipOf("b.zip", plain)), "a.zip: " + errTooDeep.Error()},
		"upwards":          {zipOf("ok.xml", "one", "a/../../b.txt", ""), `the zip is refused: it names a path outside itself, "a/../../b.txt"`},
		"absolute":         {zipOf("/tmp/a.xml", ""), `the zip is refused: it names a path outside itself, "/tmp/a.xml"`},
		"a drive":          {zipOf(`C:\a.xml`, ""), `the zip is refused: it names a path outside itself, "C:\\a.xml"`},
		"one too large":    {zipStating(maxZipExpanded + 1), errTooLarge.Error()},
		"too large in all": {zipOf("a.zip", zipStating(maxZipExpanded/2), "b.zip", zipStating(maxZipExpanded/2)), "b.zip: " + errTooLarge.Error()},
		"a sum that wraps": {zipStating(1000, 1<<64-1), errTooLarge.Error()},
		"understated":      {zipStating(10), "the zip is damaged, or misstates this file's size: zip: not a valid zip file"},
		"too many":         {zipOf(slices.Repeat([]string{"a", ""}, maxZipEntries+1)...), errTooMany.Error()},
		"cut":              {plain[:len(plain)/2], "the zip is damaged or cut short: zip: not a valid zip file"},
	} {
		if got := readZip(c.zip); got != c.want {
			t.Errorf("%s: got %.200q, want %q", name, got, c.want)
		}
	}
}

func FuzzZip(f *testing.F) {
	plain := zipOf("a/junit.xml", "<testsuite/>")
	for _, seed := range []string{plain, zipOf("a.zip", plain), zipOf("../a.xml", ""), zipStating(10, 1000)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		members, _ := listZip(bytes.NewReader(data), int64(len(data)))
		expanded := 0
		for _, m := range members {
			content, _ := unpack(m.file)
			if expanded += len(content); expanded > maxZipExpanded || !filepath.IsLocal(m.name) {
				t.Fatalf("%q was let through, after %d bytes", m.name, expanded)
			}
		}
	})
}
