package document

// Colour is one of the style sheet's, which has the classes c0 to c10 for them.
type Colour int

// NamedColours is how many colours, counted from 0, are free to stand for anything. They stay apart for colour-blind readers.
const NamedColours = 7

// The colours that always mean the same.
const (
	OtherCode Colour = NamedColours + iota
	MPI
	Overhead
	Waiting
)

// Key explains a colour.
type Key struct {
	Name   string `json:"name"`
	Colour Colour `json:"colour"`
}
