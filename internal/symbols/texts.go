package symbols

import (
	"os"
	"path"
	"regexp"

	"github.com/pathtune/pathtune/internal/source"
)

// textLoop has the first and the last line of a loop in a source file.
type textLoop struct{ first, last int }

// sourceTexts finds loops in the source files of a program or a library.
type sourceTexts struct {
	object string
	loops  map[string][]textLoop // by file
}

// loopAround returns the first line of the innermost loop around a line, or 0.
func (s sourceTexts) loopAround(line source.Line) int {
	loops, isRead := s.loops[line.File]
	if !isRead {
		loops = s.read(line.File)
		s.loops[line.File] = loops
	}
	first := 0
	for _, loop := range loops {
		if loop.first <= line.Number && line.Number <= loop.last {
			first = max(first, loop.first)
		}
	}
	return first
}

var (
	isC       = regexp.MustCompile(`(?i)\.([ch](pp|xx|\+\+)?|cc|hh|cu|tcc|[it]pp|inl)$`).MatchString
	isFortran = regexp.MustCompile(`(?i)\.f(or|tn|pp|\d\d)?$`).MatchString
)

func (s sourceTexts) read(file string) []textLoop {
	if !isC(file) && !isFortran(file) || !s.isAsCompiled(file) {
		return nil
	}
	text, _ := os.ReadFile(file)
	if isFortran(file) {
		return loopsInFortran(string(text))
	}
	return loopsInC(string(text))
}

// isAsCompiled is false for a file that was changed after the object was built, since its lines may have moved.
func (s sourceTexts) isAsCompiled(file string) bool {
	const largest = 16 << 20 // twice SQLite's amalgamation
	text, err := os.Stat(file)
	if err != nil || !path.IsAbs(file) || !text.Mode().IsRegular() || text.Size() > largest {
		return false
	}
	object, err := os.Stat(s.object)
	return err == nil && !text.ModTime().After(object.ModTime())
}
