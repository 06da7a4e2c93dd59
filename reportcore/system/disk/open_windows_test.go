package disk

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAFolderThatIsBeingListedCanBeDeleted(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "logs")
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	opened, err := OpenFolder(folder)
	if err != nil {
		t.Fatal(err)
	}
	defer opened.Close()
	if err := os.Remove(folder); err != nil {
		t.Error(err)
	}
}
