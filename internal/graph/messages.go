package graph

import (
	"cmp"
	"math/bits"
	"slices"
)

// Messages sums up what the calls of one site communicate. Unlike Edges.Bytes, that takes no memory for each message.
// Its JSON is that of the graph file.
type Messages struct {
	// Each counts for the call that completes it. A collective's size is that of one member's block.
	Sends       Sizes `json:"sends,omitempty"`
	Receives    Sizes `json:"receives,omitempty"`
	Collectives Sizes `json:"collectives,omitempty"`
	// MostBytes is the most that one call starts or completes, in all directions together.
	MostBytes float64 `json:"most_bytes,omitempty"`
}

// Sizes has an entry for each power of two that some messages' size lies below.
type Sizes []SizeClass

// SizeClass has some messages of about one size, their bytes together, and the time of their calls with its waiting.
type SizeClass struct {
	Count int64   `json:"count"`
	Bytes float64 `json:"bytes"`
	Time  float64 `json:"time"`
}

func (c SizeClass) mean() float64 { return c.Bytes / float64(max(c.Count, 1)) }

// Powers is the number of values that Power can have.
const Powers = 65

// Power returns that of the least power of two above the mean size.
func (c SizeClass) Power() int { return bits.Len64(uint64(int64(c.mean()))) }

// Add adds further messages.
func (c *SizeClass) Add(more SizeClass) {
	c.Count += more.Count
	c.Bytes += more.Bytes
	c.Time += more.Time
}

// Add adds further messages to their class.
func (s *Sizes) Add(more SizeClass) {
	i := slices.IndexFunc(*s, func(class SizeClass) bool { return class.Power() == more.Power() })
	if i < 0 {
		*s = append(*s, more)
	} else {
		(*s)[i].Add(more)
	}
}

// Typical returns the mean size in the class whose calls take longest, or nil for none. A mean over all would be that of
// a few large messages, even where it is the small ones that are waited for.
func (s Sizes) Typical() *float64 {
	if len(s) == 0 {
		return nil
	}
	return new(slices.MaxFunc(s, func(a, b SizeClass) int { return cmp.Compare(a.Time, b.Time) }).mean())
}

// IsValid reports whether no figure is below 0, or too large for a count of bytes. Nil is valid.
func (m *Messages) IsValid() bool {
	if m == nil {
		return true
	}
	isOutOfRange := func(class SizeClass) bool {
		return class.Count < 0 || class.Time < 0 || class.Bytes < 0 || class.Bytes > mostBytes
	}
	classes := slices.Concat(m.Sends, m.Receives, m.Collectives, Sizes{{Bytes: m.MostBytes}})
	return !slices.ContainsFunc(classes, isOutOfRange)
}

// mostBytes is what a trace's records can add up to: as many as an int64 counts, each of a uint64's largest size.
const mostBytes = 0x1p127

// Plus returns the messages of two sites together, and changes neither. Nil stands for none.
func (m *Messages) Plus(more *Messages) *Messages {
	if m == nil || more == nil {
		return cmp.Or(m, more)
	}
	return &Messages{
		Sends:       m.Sends.plus(more.Sends),
		Receives:    m.Receives.plus(more.Receives),
		Collectives: m.Collectives.plus(more.Collectives),
		MostBytes:   max(m.MostBytes, more.MostBytes),
	}
}

func (s Sizes) plus(more Sizes) Sizes {
	sum := slices.Clone(s)
	for _, class := range more {
		sum.Add(class)
	}
	return sum
}
