package symbols

import (
	"regexp"
	"strings"
)

// These patterns serve fixed and free form alike: none matches a comment that begins with c or *.
var (
	fortranRemark = regexp.MustCompile(`'[^']*'|"[^"]*"|!.*`)
	fortranLabel  = regexp.MustCompile(`^ {0,4}0*(\d+)\s|^\s*0*(\d\d+)\s`) // A digit in column 6 continues a line.
	fortranDo     = regexp.MustCompile(`^[\s\d]*(?:\w+\s*:\s*)?do(?:\s*0*(\d+)[\s,]+|\s+|$)(?:\w+\s*=|while|concurrent|&|$)`)
	fortranEndDo  = regexp.MustCompile(`^[\s\d]*end\s*do(\s+\w+)?\s*$`)
)

// fortranLoops pairs each do with its end do, or with the statement that has its label.
type fortranLoops struct {
	open      []openDo
	closed    []textLoop
	isUnsound bool
}

type openDo struct {
	line  int
	label string
}

// loopsInFortran returns nothing if beginnings and ends do not pair up, as where two branches of a conditional each begin a loop.
func loopsInFortran(text string) []textLoop {
	var loops fortranLoops
	for i, line := range strings.Split(strings.ToLower(text), "\n") {
		for statement := range strings.SplitSeq(fortranRemark.ReplaceAllString(line, ""), ";") {
			loops.add(statement, i+1)
		}
	}
	if loops.isUnsound || len(loops.open) > 0 {
		return nil
	}
	return loops.closed
}

func (f *fortranLoops) add(statement string, line int) {
	if match := fortranDo.FindStringSubmatch(statement); match != nil {
		f.open = append(f.open, openDo{line: line, label: match[1]})
		return
	}
	hasEnded := false
	if match := fortranLabel.FindStringSubmatch(statement); match != nil {
		for f.close(match[1]+match[2], line) { // Several loops may end at one label.
			hasEnded = true
		}
	}
	if !hasEnded && fortranEndDo.MatchString(statement) && !f.close("", line) {
		f.isUnsound = true
	}
}

// close ends the innermost loop if it has a label, and reports whether it did.
func (f *fortranLoops) close(label string, line int) bool {
	last := len(f.open) - 1
	if last < 0 || f.open[last].label != label {
		return false
	}
	f.closed = append(f.closed, textLoop{first: f.open[last].line, last: line})
	f.open = f.open[:last]
	return true
}
