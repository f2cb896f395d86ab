package spool

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
)

// NamesSuffix ends the name of a process's file of names. That has lines of text, each ended by a zero.
const NamesSuffix = ".names"

// Segment is where some code of a file lay in a process.
type Segment struct {
	Path     string
	Modified int64 // the file's time, in seconds
	Start    uint64
	End      uint64
	Seen     int64 // when it was noted
	// Version 1 gives the base at which the file was loaded, and version 2 the segment's offset in the file.
	Base      uint64
	Offset    uint64
	HasOffset bool
}

// AppendSegment encodes a segment of version 2, as pmpi/maps.c does.
func AppendSegment(data []byte, s Segment) []byte {
	return fmt.Appendf(data, "map %d %d %d %d %d %s\x00", s.Seen, s.Start, s.End, s.Offset, s.Modified, s.Path)
}

// Names says what the addresses of a process stand for. After a library is closed, another may lie where it lay.
// So time is divided into epochs, and each closing begins a new one.
type Names struct {
	Calls  []string // by number, only in version 1
	Python *Python  // nil for a process without CPython

	segments []Segment // in the order in which they were seen
	closings []int64
}

// ReadNames reads the process's file of names, if it has one.
func (p *Process) ReadNames() (Names, error) {
	var names Names
	text, err := os.ReadFile(p.Stem + NamesSuffix)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return names, err
	}

	for line := range bytes.SplitSeq(text, []byte{0}) {
		names.add(string(line))
	}
	slices.Sort(names.closings)
	slices.SortStableFunc(names.segments, func(a, b Segment) int { return cmp.Compare(a.Seen, b.Seen) })
	return names, nil
}

// add passes over a line that it cannot read.
func (n *Names) add(line string) {
	word, rest, _ := strings.Cut(line, " ")
	switch word {
	case "call":
		n.Calls = append(n.Calls, rest)
	case "closed":
		var time int64
		if _, err := fmt.Sscan(rest, &time); err == nil {
			n.closings = append(n.closings, time)
		}
	case "code": // Version 1 has no times, but its lines are in order.
		var s Segment
		if len(n.closings) > 0 {
			s.Seen = n.closings[len(n.closings)-1] + 1
		}
		n.addSegment(rest, &s, &s.Start, &s.End, &s.Base, &s.Modified)
	case "python":
		n.addPython(rest)
	case "pycode":
		n.addPythonCode(rest)
	case "map":
		s := Segment{HasOffset: true}
		n.addSegment(rest, &s, &s.Seen, &s.Start, &s.End, &s.Offset, &s.Modified)
	}
}

// addSegment scans some numbers into fields of the segment. The rest of the text is its path, which may have spaces.
func (n *Names) addSegment(text string, segment *Segment, numbers ...any) {
	_, err := fmt.Sscan(text, numbers...)
	parts := strings.SplitN(text, " ", len(numbers)+1)
	if err != nil || len(parts) <= len(numbers) {
		return
	}
	segment.Path = parts[len(numbers)]
	n.segments = append(n.segments, *segment)
}

// EpochAt returns how many libraries had been closed by some time.
func (n *Names) EpochAt(time int64) int {
	epoch, _ := slices.BinarySearch(n.closings, time)
	return epoch
}

// SegmentAt returns the code at an address. Code is noted some time after it is loaded, but always before it is closed.
// So this takes what was seen last up to the epoch's end.
func (n *Names) SegmentAt(address uint64, epoch int) (Segment, bool) {
	for _, s := range slices.Backward(n.segments) {
		if s.Start <= address && address < s.End && n.EpochAt(s.Seen) <= epoch {
			return s, true
		}
	}
	return Segment{}, false
}
