package convert

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/testenv"
)

// pythonFacts is what testdata/lines.py prints.
type pythonFacts struct {
	Minor int
	Files []struct {
		Path  string
		Loops map[int]int
		Codes []struct {
			FirstLine int
			Table     string
			Starts    map[int]int
		}
	}
}

// bench/python.sh runs this with other versions.
func TestPythonLinesAndLoopsAreThoseOfCPython(t *testing.T) {
	python := testenv.Program(t, cmp.Or(os.Getenv("PATHTUNE_TEST_PYTHON"), "/usr/bin/python3"))
	text, err := exec.CommandContext(t.Context(), python, "testdata/lines.py").Output()
	check(t, err)
	var facts pythonFacts
	check(t, json.Unmarshal(text, &facts))
	if len(facts.Files) == 0 {
		t.Fatal("there is nothing to compare")
	}

	for _, file := range facts.Files {
		loops := readPythonLoops(file.Path, time.Now())
		for line, want := range file.Loops {
			if got := loops.around(line); got != want {
				t.Errorf("%s:%d is in the loop of line %d, want %d", file.Path, line, got, want)
			}
		}
		for _, code := range file.Codes {
			data, err := hex.DecodeString(code.Table)
			check(t, err)
			table := lineTableOf(spool.PythonCode{FirstLine: code.FirstLine, LineTable: data}, facts.Minor)
			for instruction, want := range code.Starts {
				if got := table.lineAt(instruction); got != want {
					t.Errorf("%s:%d: instruction %d is in line %d, want %d", file.Path, code.FirstLine, instruction, got, want)
				}
			}
		}
	}
}

func TestIndentationCountsOnlyWhereAStatementBegins(t *testing.T) {
	text := strings.Join([]string{
		`for a in b:`,
		`    x = """`,
		`while this is text`,
		`""" + f(')', # (`,
		`1) + \`,
		`2`,
		`# for nothing`,
		`    while(x): x -= 1`,
		`    form = 1`,
		`else:`,
		`    pass`,
	}, "\r\n")
	want := pythonLoops{1, 1, 1, 1, 1, 1, 1, 8, 1, 0, 0}
	if got := pythonLoopsIn(text); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAPythonFileThatHasChangedHasNoLoops(t *testing.T) {
	path := testenv.Save(t, "a.py", "while True: pass\n")
	if got := readPythonLoops(path, time.Now().Add(-time.Minute)); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestALambdaIsNotGivenToAFunctionThatDidNotMakeIt(t *testing.T) {
	code := func(name string, lines ...int) *pythonCode {
		made := &pythonCode{PythonCode: spool.PythonCode{Name: name, File: "/pack/__init__.py", FirstLine: lines[0]}}
		for i, line := range lines {
			made.lines = append(made.lines, lineRange{start: i, line: line})
		}
		return made
	}
	module := code("<module>", 1, 4, 8)
	for _, test := range []struct {
		lambda      *pythonCode
		isQualified bool
		want        string
	}{
		{code("<lambda>", 1), false, "seen"},
		{code("<lambda>", 2), false, "seen"},
		{code("<lambda>", 5), false, "lambda (pack/__init__.py:5)"},
		{code("<lambda>", 8), false, "pack/__init__.py (top level)"},
		{code("Class.unseen.<locals>.<lambda>", 4), true, "Class.unseen"},
	} {
		owner := test.lambda.ownerAmong([]*pythonCode{module, code("seen", 1, 2), test.lambda}, test.isQualified)
		if got := owner.regionName(test.isQualified); got != test.want {
			t.Errorf("line %d belongs to %q, want %q", test.lambda.FirstLine, got, test.want)
		}
	}
}

func FuzzPythonLinesAndLoops(f *testing.F) {
	f.Add([]byte("for a in '''\n''':\n\twhile \\\n(b): pass"), 11, 1)
	f.Add([]byte{0xf0, 0x43, 0x01, 0xd8, 0x80, 0x02, 0x80}, 10, 3)
	f.Fuzz(func(t *testing.T, data []byte, minor, firstLine int) {
		for i, loop := range pythonLoopsIn(string(data)) {
			if loop > i+1 {
				t.Errorf("line %d is in a loop that begins later, in line %d", i+1, loop)
			}
		}
		table := lineTableOf(spool.PythonCode{FirstLine: firstLine, LineTable: data}, minor)
		if line := table.lineAt(len(data)); line < 0 || line > table.lastLine() {
			t.Errorf("line %d is outside the code", line)
		}
	})
}
