package convert

import (
	"os"
	"regexp"
	"strings"
	"time"
)

// pythonLoops has, for each line of a Python file, the first line of the innermost for or while around it, or 0.
// They come from the source, since its indentation means the same in every version, and the bytecode does not.
type pythonLoops []int

// largestPythonFile, in bytes, keeps a file of generated data from being read. It is a judgement.
const largestPythonFile = 16 << 20

// readPythonLoops knows no loops of a file that is gone, or has changed since the program began.
func readPythonLoops(path string, began time.Time) pythonLoops {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > largestPythonFile || info.ModTime().After(began) {
		return nil
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	return pythonLoopsIn(string(text))
}

func (l pythonLoops) around(line int) int {
	if line < 1 || line > len(l) {
		return 0
	}
	return l[line-1]
}

var loopStatement = regexp.MustCompile(`^(for|while|async\s+for)([^\pL\pN_]|$)`)

func pythonLoopsIn(text string) pythonLoops {
	type loop struct{ line, indentation int }
	open := []loop{{indentation: -1}}
	var loops pythonLoops
	var scanner pythonScanner
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		statement := strings.TrimLeft(line, " \t\f\r\n")
		if !scanner.isInStatement() && statement != "" && statement[0] != '#' {
			indentation := len(line) - len(statement)
			for open[len(open)-1].indentation >= indentation {
				open = open[:len(open)-1]
			}
			if loopStatement.MatchString(statement) {
				open = append(open, loop{line: len(loops) + 1, indentation: indentation})
			}
		}
		loops = append(loops, open[len(open)-1].line)
		scanner.scan(strings.TrimRight(line, "\r\n"))
	}
	return loops
}

// pythonScanner follows what makes a statement go on in the next line, whose indentation then means nothing.
type pythonScanner struct {
	brackets    int
	quote       string // that will end the string under way
	isContinued bool   // by a backslash
}

func (s *pythonScanner) isInStatement() bool { return s.brackets > 0 || s.quote != "" || s.isContinued }

func (s *pythonScanner) scan(line string) {
	s.isContinued = false
	for line != "" {
		line = line[s.take(line):]
	}
	if len(s.quote) == 1 && !s.isContinued {
		s.quote = ""
	}
}

// take handles the start of what is left of a line, and returns how many bytes that was.
func (s *pythonScanner) take(rest string) int {
	switch first := rest[0]; {
	case first == '\\':
		s.isContinued = len(rest) == 1
		return min(2, len(rest))
	case s.quote != "":
		if strings.HasPrefix(rest, s.quote) {
			length := len(s.quote)
			s.quote = ""
			return length
		}
	case first == '#':
		return len(rest)
	case first == '"' || first == '\'':
		s.quote = rest[:1]
		if triple := strings.Repeat(s.quote, 3); strings.HasPrefix(rest, triple) {
			s.quote = triple
		}
		return len(s.quote)
	case first == '(' || first == '[' || first == '{':
		s.brackets++
	case first == ')' || first == ']' || first == '}':
		s.brackets = max(0, s.brackets-1)
	}
	return 1
}
