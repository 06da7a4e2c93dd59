package find

import (
	"os"
	"path/filepath"
	"strings"
)

// resolve returns the file that a run in root writes, as a folder and a path
// from it. Only the second can hold strftime placeholders.
func (c configured) resolve(root string) (base, rest string) {
	path := c.path
	if c.target == htmlTarget {
		path = reportFolder(path) + "/" + jsonReport
	}
	if c.target == cacheTarget {
		path += "/" + lastFailedFile
	}
	path = os.Expand(path, func(name string) string {
		if value, set := os.LookupEnv(name); set {
			return value
		}
		return "$" + name
	})
	if inHome, found := strings.CutPrefix(path, "~/"); found {
		if home, err := os.UserHomeDir(); err == nil {
			root, path = home, "./"+inHome
		}
	}
	path = filepath.Clean(path)
	if filepath.IsAbs(path) {
		root = filepath.VolumeName(path) + string(filepath.Separator)
		path = strings.TrimPrefix(path, root)
	}
	for up := ".." + string(filepath.Separator); strings.HasPrefix(path, up); {
		root, path = filepath.Dir(root), path[len(up):]
	}
	return root, path
}

// reportFolder reads --html-report as the plugin does: any ".html" makes the
// value a file, and one before the last slash sends the report to the working folder.
func reportFolder(value string) string {
	if !strings.Contains(value, ".html") {
		return value
	}
	folder := value[:max(strings.LastIndexByte(value, '/'), 0)]
	if folder == "" || strings.Contains(folder, ".html") {
		return "."
	}
	return folder
}

// strftimeGlob turns a slash-separated path into a glob for what the plugin can
// expand it to. With no placeholder, it is not dated and is returned as a plain path.
func strftimeGlob(path string) (glob string, dated bool) {
	var pattern strings.Builder
	for i := 0; i < len(path); i++ {
		if path[i] == '%' && i+1 < len(path) {
			if wildcard := placeholderGlob(path[i+1]); wildcard != "" {
				pattern.WriteString(wildcard)
				dated = true
				i++
				continue
			}
			if path[i+1] == '%' {
				i++
			}
		}
		if strings.IndexByte(`*?[]{}\`, path[i]) >= 0 {
			pattern.WriteByte('\\')
		}
		pattern.WriteByte(path[i])
	}
	if !dated {
		return strings.ReplaceAll(path, "%%", "%"), false
	}
	return pattern.String(), true
}

// placeholderGlob is strict about digits, so that %Y%m%d.xml leaves coverage.xml alone.
func placeholderGlob(directive byte) string {
	const digit, two = "[0-9]", "[0-9][0-9]"
	switch directive {
	case 'u', 'w':
		return digit
	case 'd', 'H', 'I', 'm', 'M', 'S', 'U', 'V', 'W', 'y':
		return two
	case 'j':
		return two + digit
	case 'G', 'Y':
		return two + two
	case 'f':
		return two + two + two
	case 'x':
		return two + "/" + two + "/" + two
	case 'X':
		return two + ":" + two + ":" + two
	case 'a', 'A', 'b', 'B', 'c', 'p':
		return "?*"
	case 'z', 'Z': // empty, for the plugin's time has no zone
		return "{,?*}"
	}
	return ""
}
