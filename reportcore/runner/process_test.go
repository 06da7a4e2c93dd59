package runner

import "testing"

func TestANameCannotReachCmdThroughABatchFile(t *testing.T) {
	// Windows finds these for a name with no extension, also at the end of a whole path.
	for path, refused := range map[string]bool{`C:\shop\gradlew.bat`: true, `C:\shop\mvnw.CMD`: true, `node.exe`: false} {
		lookPath := func(string) (string, error) { return path, nil }
		if err := guardBatchFile([]string{`C:\shop\wrapper`, "--tests=reads&writes"}, lookPath); (err != nil) != refused {
			t.Errorf("%s: %v", path, err)
		}
		if err := guardBatchFile([]string{`C:\shop\wrapper`, "--tests=reads"}, lookPath); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}
