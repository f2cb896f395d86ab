package convert

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/record/spool"
)

// pythonCode is one of a process's code objects.
type pythonCode struct {
	spool.PythonCode // with an absolute File, unless that is a name in angle brackets
	number           uint64
	lines            lineTable
}

// moduleName is what CPython calls the code of a file that is outside its functions and classes.
const moduleName = "<module>"

func newPythonCode(number uint64, noted spool.PythonCode, python *spool.Python) *pythonCode {
	switch {
	case filepath.IsAbs(noted.File):
		noted.File = filepath.Clean(noted.File)
	case !strings.HasPrefix(noted.File, "<"):
		noted.File = filepath.Join(python.Folder, noted.File)
	}
	return &pythonCode{PythonCode: noted, number: number, lines: lineTableOf(noted, python.Minor)}
}

func (c *pythonCode) isModule() bool { return c.Name == moduleName }

// isAnonymous is true for the likes of <lambda>, <listcomp> and <genexpr>.
func (c *pythonCode) isAnonymous() bool { return strings.HasSuffix(c.Name, ">") && !c.isModule() }

// isTrampoline is true for code that the interpreter has made for itself, such as that which follows an __init__.
func (c *pythonCode) isTrampoline() bool { return c.FirstLine <= 0 }

// isBuiltIn is true for the modules that the interpreter runs by itself as it starts.
func (c *pythonCode) isBuiltIn() bool { return strings.HasPrefix(c.File, "<frozen ") }

// startsPrograms is true within runpy, which runs the module of python -m and the script in a child of multiprocessing.
func (c *pythonCode) startsPrograms() bool {
	return c.File == "<frozen runpy>" || filepath.Base(c.File) == "runpy.py"
}

// function returns the qualified name without its parts in angle brackets. It is empty outside all functions and classes.
func (c *pythonCode) function() string {
	parts := slices.DeleteFunc(strings.Split(c.Name, "."), func(part string) bool { return strings.HasPrefix(part, "<") })
	return strings.Join(parts, ".")
}

// regionName can name anonymous code after the function around it only where names are qualified.
func (c *pythonCode) regionName(isQualified bool) string {
	switch {
	case c.function() != "":
		return c.function()
	case c.isModule() || isQualified:
		return briefPythonFile(c.File) + " (top level)"
	}
	return fmt.Sprintf("%s (%s:%d)", strings.Trim(c.Name, "<>"), briefPythonFile(c.File), c.FirstLine)
}

// briefPythonFile keeps the package with a name that every package has.
func briefPythonFile(file string) string {
	name := filepath.Base(file)
	if name == "__init__.py" || name == "__main__.py" {
		return filepath.Join(filepath.Base(filepath.Dir(file)), name)
	}
	return strings.Trim(name, "<>")
}

// ownerAmong returns the function or module that anonymous code stands in. Only code that was seen running is known,
// so the result may still be anonymous.
func (c *pythonCode) ownerAmong(sameFile []*pythonCode, isQualified bool) *pythonCode {
	owner := c
	for owner.isAnonymous() {
		makers := slices.DeleteFunc(slices.Clone(sameFile), func(other *pythonCode) bool {
			return !other.couldMake(owner) || isQualified && other.function() != owner.function()
		})
		if len(makers) == 0 {
			break
		}
		owner = slices.MaxFunc(makers, compareNesting)
	}
	return owner
}

// couldMake tells by the lines: the code that makes a function has an instruction in that function's first line.
func (c *pythonCode) couldMake(inner *pythonCode) bool {
	isOutside := c.FirstLine < inner.FirstLine || c.FirstLine == inner.FirstLine && !c.isAnonymous()
	return isOutside && c.lines.hasLine(inner.FirstLine)
}

// compareNesting puts the outer of two code objects around one line first.
func compareNesting(a, b *pythonCode) int {
	start := func(c *pythonCode) int {
		if c.isModule() {
			return 0
		}
		return c.FirstLine
	}
	return cmp.Or(cmp.Compare(start(a), start(b)), cmp.Compare(a.number, b.number))
}
