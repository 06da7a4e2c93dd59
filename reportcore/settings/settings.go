// Package settings gathers one set of settings from files, the editor and flags.
package settings

// Settings are the values in force for one workspace folder.
type Settings struct {
	// Reports are absolute files, folders or globs. Any replace discovery.
	Reports []string
	// DiscoverIfMissing is set when Reports came from reportJsonPaths, under
	// which discovery still runs when none of the paths exists.
	DiscoverIfMissing bool
	// Builds are absolute folders in which each child is one CI build.
	Builds []string
	// NoDiscovery is set when the command line has said what to read.
	NoDiscovery bool
	// ProjectPaths are the entries of Reports, Builds and TestRoots that a clone may have brought.
	ProjectPaths      []string
	AutoRefresh       bool
	ShowErrorSnippets bool
	MaxErrorLength    int
	History           History

	TestRoots                  []TestRoot
	PrePaths                   []Shape
	TestSuites                 []TestSuite
	GroupRootFoldersByCategory bool
	FailedFirst                bool
}

// History says how much of the past is kept and how it is judged.
type History struct {
	Enabled       bool
	MaxBuilds     int
	FlakyFlips    int
	CarryFailures bool
	KeepSource    bool
}

// TestRoot is a folder of reports.
type TestRoot struct {
	Name string `json:"name,omitempty"` // empty unless the user wrote one
	Path string `json:"path,omitempty"` // absolute
}

// Shape is one entry of pre_paths: a layout that folders are recognised by.
type Shape struct {
	Category     string    `json:"category,omitempty"`
	ShowCategory bool      `json:"show_category"`  // true unless the user says otherwise
	Name         string    `json:"name,omitempty"` // a pattern on the folder's name; it compiles
	Path         string    `json:"path,omitempty"` // a pattern on its whole path, or empty; it compiles
	PrePaths     []PrePath `json:"pre_paths,omitempty"`
}

// PrePath is a place below a recognised folder where reports are.
type PrePath struct {
	Name  string `json:"name,omitempty"`
	Path  string `json:"path,omitempty"`
	Plain bool   `json:"-"` // written as a bare string, so it gets no line in the tree
}

// TestSuite maps the XML files whose path matches Name to test cases.
type TestSuite struct {
	Category    string        `json:"category,omitempty"`
	Name        string        `json:"name,omitempty"` // a pattern on the file's path; it compiles
	BasePath    string        `json:"base_path,omitempty"`
	XMLPathDate string        `json:"xml_path_date,omitempty"`
	Cases       []CaseMapping `json:"cases,omitempty"`
}

// CaseMapping says where one kind of case is in a document, by dotted paths.
type CaseMapping struct {
	Type                      string `json:"type,omitempty"` // "failing", "success" or "skipped"
	XMLPathCase               string `json:"xml_path_case,omitempty"`
	XMLPathCaseLabel          string `json:"xml_path_case_label,omitempty"`
	XMLPathCaseSourceFile     string `json:"xml_path_case_source_file,omitempty"`
	XMLPathCaseSourceLine     string `json:"xml_path_case_source_line,omitempty"`
	XMLPathCaseMessageType    string `json:"xml_path_case_message_type,omitempty"`
	XMLPathCaseMessageContent string `json:"xml_path_case_message_content,omitempty"`
	XMLPathCaseOrder          string `json:"xml_path_case_order,omitempty"` // also accepted on the suite
	XMLPathCaseDate           string `json:"xml_path_case_date,omitempty"`
}

// Default returns the settings that hold when nothing is configured.
func Default() Settings {
	return Settings{
		AutoRefresh:       true,
		ShowErrorSnippets: true,
		MaxErrorLength:    150,
		History: History{
			Enabled: true, MaxBuilds: 50, FlakyFlips: 2, CarryFailures: true, KeepSource: true,
		},
		GroupRootFoldersByCategory: true,
	}
}

// Folder is one workspace folder.
type Folder struct {
	Path string // with symbolic links resolved
	// Project is the top of the checkout or Python project that holds the folder, or else the folder.
	Project string
	Loaded
}

// Projects lists the project of each folder.
func Projects(folders []Folder) (projects []string) {
	for _, folder := range folders {
		projects = append(projects, folder.Project)
	}
	return projects
}
