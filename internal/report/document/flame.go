package document

// Flame is a flame graph whose frames can be measured in several ways, with what is known of the code behind them.
type Flame struct {
	Measures []Measure
	// Root is no function. It has the whole of each measure.
	Root Frame
	Keys []Key
	Code []Code
}

// Measure is what the width of a frame may stand for.
type Measure struct{ Name, Note string }

// Frame is a function as called from one other.
type Frame struct {
	Key
	// Values and Texts have an entry for each measure. A value includes those of the Callees.
	Values []float64
	Texts  []string
	// Remark may be empty.
	Remark string
	// CodeName is the Name of the Code that the frame leads to, if there is one.
	CodeName string
	Callees  []Frame
}

// Code is what is known of one function. A name in a table leads to the Code of that Name.
type Code struct {
	Name, Source string
	Summary      string
	Lists        ShareLists
	// Findings are sentences.
	Findings []string
	// IsAlwaysShown is set for those that matter most. Any other shows once it is chosen.
	IsAlwaysShown bool
}
