package record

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

// segment is where some code of a file lay in a process.
type segment struct {
	start, end uint64
	// Version 1 gives the base at which the file was loaded, and version 2 the segment's offset in the file.
	base, offset uint64
	hasOffset    bool
	modified     int64 // the file's time, in seconds
	seen         int64
	path         string
}

// names is a process's file of names.
type names struct {
	calls []string // by number, in version 1
	code  []segment
	// closings has the times at which a library was closed, after which others may lie where it lay.
	closings []int64
}

func (p *spooled) readNames() (names, error) {
	var n names
	text, err := os.ReadFile(p.stem + ".names")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return n, err
	}
	for line := range bytes.SplitSeq(text, []byte{0}) {
		n.add(string(line))
	}
	slices.Sort(n.closings)
	slices.SortStableFunc(n.code, func(a, b segment) int { return cmp.Compare(a.seen, b.seen) })
	return n, nil
}

// add passes over a line that it cannot read.
func (n *names) add(line string) {
	word, rest, _ := strings.Cut(line, " ")
	var s segment
	var err error
	numbers := 0
	switch word {
	case "call":
		n.calls = append(n.calls, rest)
	case "closed":
		var time int64
		if _, err := fmt.Sscan(rest, &time); err == nil {
			n.closings = append(n.closings, time)
		}
	case "code": // Version 1 has no times, but its lines are in order.
		if len(n.closings) > 0 {
			s.seen = n.closings[len(n.closings)-1] + 1
		}
		numbers, err = fmt.Sscan(rest, &s.start, &s.end, &s.base, &s.modified)
	case "map":
		s.hasOffset = true
		numbers, err = fmt.Sscan(rest, &s.seen, &s.start, &s.end, &s.offset, &s.modified)
	}
	if fields := strings.SplitN(rest, " ", numbers+1); err == nil && numbers > 0 && len(fields) > numbers {
		s.path = fields[numbers]
		n.code = append(n.code, s)
	}
}

// epochAt returns how many libraries had been closed by some time.
func (n *names) epochAt(time int64) int {
	epoch, _ := slices.BinarySearch(n.closings, time)
	return epoch
}

// segmentAt takes what was seen last up to the epoch's end. Code is noted some time after it is loaded, but always before
// it is closed.
func (n *names) segmentAt(address uint64, epoch int) (segment, bool) {
	for _, s := range slices.Backward(n.code) {
		if s.start <= address && address < s.end && n.epochAt(s.seen) <= epoch {
			return s, true
		}
	}
	return segment{}, false
}
