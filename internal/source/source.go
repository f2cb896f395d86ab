// Package source has the types that say where code comes from: its line, its loop, and the file that it was built into.
// They pass unchanged from the recorder through an archive into a graph, and their JSON is that of the graph file.
package source

import (
	"fmt"
	"path"
)

// Line is a line of a source file. The zero value is not known.
type Line struct {
	File   string `json:"file"`
	Number int    `json:"line"`
}

// IsKnown reports whether it has a number.
func (l Line) IsKnown() bool { return l.Number > 0 }

// String returns "folder/file:number".
func (l Line) String() string { return fmt.Sprintf("%s:%d", l.File, l.Number) }

// Brief returns "file:number", without the folder.
func (l Line) Brief() string { return fmt.Sprintf("%s:%d", path.Base(l.File), l.Number) }

// LoopPrefix goes before a line to make the name of the loop that begins there.
const LoopPrefix = "loop at "

// These follow a function's name, for what is left of it beside its lines or its loops.
const (
	WithoutLine  = " (no line)"
	OutsideLoops = " (outside loops)"
)

// Position is where a function is at some moment: in a line that runs, or in one that has called something.
type Position struct {
	Line Line `json:"line,omitzero"`
	// Loop is the first line of the function's innermost loop around Line. It is not known outside every loop.
	Loop Line `json:"loop,omitzero"`
}

// Build says what a function was built into, and how. Only pathtune's own recorder knows it.
type Build struct {
	// Object is the path of the program, the shared library or the script that holds the code, or Kernel.
	Object string `json:"object,omitempty"`
	// IsProgram is set if Object is the executable of its process, or the script that an interpreter was started with.
	IsProgram bool `json:"program,omitempty"`
	// Library is the name of the library that the reader has taken the function for, or empty for the user's own code.
	Library string `json:"library,omitempty"`
	// SourceChecksum is that of the function's source file when the run was recorded, or 0 if that was not at hand.
	SourceChecksum uint32 `json:"source_checksum,omitempty"`
	// IsUnnamed is set if Object has no symbol for the function. DebugPackage is what would bring one, if that is known.
	IsUnnamed    bool   `json:"unnamed,omitempty"`
	DebugPackage string `json:"debug_package,omitempty"`
	// IsInlined is set for a function of a system header that was inlined into its caller, and for a stub that calls a library.
	IsInlined bool `json:"inlined,omitempty"`
	// Compiler is the compiler with its flags, as DWARF has it. It is kept only where IsUnoptimised, as the evidence.
	Compiler      string `json:"compiler,omitempty"`
	IsUnoptimised bool   `json:"unoptimised,omitempty"`
}

// Kernel is the Object of what the kernel does for the code above it in a call path.
const Kernel = "[kernel]"

// UnknownCallers stands in a call path for the frames that could not be unwound.
const UnknownCallers = "(unknown callers)"

// StartingTeam stands for the fork of an OpenMP team, which has no call in a trace.
const StartingTeam = "(starting a team)"

// PageFaults is the function of the Kernel that serves page faults.
const PageFaults = "(page faults)"
