package spool

// Mark is the top byte of a word in a call path that is not an address.
type Mark uint8

// These are enum mark of pmpi/spool.h, which explains them.
const (
	KnownPath Mark = iota + 0xf0
	Gap
	FromRoot
	FromStart
	Cut
	Guess
)

// KnownPaths is how many paths a thread can refer to at a time. A new one takes the number of an old one.
const KnownPaths = 1 << 10

const markShift = 56

// With returns the word that has the mark and a value.
func (m Mark) With(value uint64) uint64 { return uint64(m)<<markShift | value }

// SplitMark returns a word's mark, which is 0 for an address, and its value.
func SplitMark(word uint64) (Mark, uint64) { return Mark(word >> markShift), word & (1<<markShift - 1) }
