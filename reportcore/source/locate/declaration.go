package locate

// Declaration is a name that a file defines.
type Declaration struct {
	Name        string
	Class       *Declaration // the one around it, or nil
	IsClass     bool
	First, Last int // 0-based lines
	// Implicit is set for a member that runs without being named, such as a constructor.
	Implicit bool
}

// Outline is what a file defines, a class before its members, and the files that it may import.
type Outline struct {
	Declarations []*Declaration
	// Imports has, for each import, the paths at which it could be, the likeliest first.
	Imports [][]string
}
