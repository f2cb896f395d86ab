package taskgraph

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/graph"
	origin "github.com/pathtune/pathtune/internal/source"
)

// Kind says whose time a function's time is. Only Code can be tuned.
type Kind uint8

// The kinds of time.
const (
	Code     Kind = iota // the user's own
	MPI                  // inside MPI calls, less the waiting
	Overhead             // the tracer, other runtimes, a late start
)

var kindNames = [...]string{Code: "code", MPI: "mpi", Overhead: "overhead"}

func (k Kind) String() string { return kindNames[k] }

// MarshalText returns "code", "mpi" or "overhead".
func (k Kind) MarshalText() ([]byte, error) { return []byte(k.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (k *Kind) UnmarshalText(text []byte) error {
	for kind, name := range kindNames {
		if name == string(text) {
			*k = Kind(kind)
			return nil
		}
	}
	return fmt.Errorf("kind %q is none of code, mpi and overhead", text)
}

// Function is a named piece of code. File and the lines are zero where they are not known.
type Function struct {
	Name     string
	Kind     Kind
	File     string
	Line     int
	LastLine int
	// Role is set by the readers and the schedulers.
	Role Role
	// Build is set only for a recording of pathtune's own.
	Build Build
}

// Build says which program or library holds a function, and how it was compiled.
type Build = origin.Build

// Position is a line of a function, and the loop around it.
type Position = origin.Position

// Role says what time stands for, such as queueing or a GPU's kernel. The zero value says nothing beyond the Kind.
// Its text forms are those of the graph file.
type Role = graph.Role

// Source returns "file:line", or as much of it as is known.
func (f Function) Source() string {
	if f.File == "" || f.Line == 0 {
		return f.File
	}
	return fmt.Sprintf("%s:%d", f.File, f.Line)
}

// None stands for no caller and for no processor.
const None = -1

// Site is a call path: a function, as called from another site.
type Site struct {
	Function int   // index into CallTree.Functions
	Caller   int   // index of an earlier site, or None
	Visits   int64 // how often it was called; 0 if not known
	// At is the line that runs here, or that calls the sites below. A function has a site for each line that is known.
	At Position
	// Callee, if not nil, is what really runs here: a library's function, or one below an inclusive function.
	// Its time is charged to Function.
	Callee *Function
	// Messages is nil but for an MPI call whose trace has their sizes. Copies of the tree share it.
	Messages *Messages
}

// Messages sums up what the calls of a site send and receive.
type Messages = graph.Messages

// CallTree names the code that work is spent in. Function names are unique.
type CallTree struct {
	Functions []Function
	Sites     []Site
}

// FunctionAt returns the function that runs at a site.
func (c CallTree) FunctionAt(site int) Function { return c.Functions[c.Sites[site].Function] }

// RunningAt is FunctionAt, except that it gives a callee where that is charged to its caller.
func (c CallTree) RunningAt(site int) Function {
	if callee := c.Sites[site].Callee; callee != nil {
		return *callee
	}
	return c.FunctionAt(site)
}

// ChargedAt returns where the function of a site is: for a library's code, at the call that has led there.
func (c CallTree) ChargedAt(site int) Position {
	if frame := c.chargedFrame(site); frame != None {
		return c.Sites[frame].At
	}
	return Position{}
}

// chargedFrame returns the nearest site, from this one up, that is the own code of this one's function, or None.
func (c CallTree) chargedFrame(site int) int {
	function := c.Sites[site].Function
	for site != None && (c.Sites[site].Callee != nil || c.Sites[site].Function != function) {
		site = c.Sites[site].Caller
	}
	return site
}

// Work is the time that a task spends in one site, without the site's callees.
type Work struct {
	Site int
	Time float64
	// Resumed is set if the call began in an earlier task of the same processor.
	// Such work is the call's next segment, and comes before any new call of that site in the task.
	Resumed bool
}

// key is what the arrays of a Graph store for the site and Resumed.
func (w Work) key() graph.Key {
	if w.Resumed {
		return graph.KeyOf(w.Site).Resumed()
	}
	return graph.KeyOf(w.Site)
}

// SiteOf returns the first site of a function. What the tree lacks is added, without writing to the lists that it had.
func (c *CallTree) SiteOf(f Function) int {
	function := slices.IndexFunc(c.Functions, func(known Function) bool {
		known.Role = f.Role // a caller need not know it
		return known == f
	})
	if function < 0 {
		function = len(c.Functions)
		c.Functions = append(slices.Clip(c.Functions), f)
	}

	site := slices.IndexFunc(c.Sites, func(known Site) bool { return known.Function == function })
	if site < 0 {
		site = len(c.Sites)
		c.Sites = append(slices.Clip(c.Sites), Site{Function: function, Caller: None})
	}
	return site
}
