package convert

import (
	"regexp"
	"time"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/source"
)

// pythonFiles is what the processes of a rank know together of their Python files.
type pythonFiles struct {
	// programs has the main scripts. A forked child or a further thread never runs the top level that shows which those are.
	programs map[string]bool
	loops    map[string]pythonLoops
}

func newPythonFiles() pythonFiles {
	return pythonFiles{programs: map[string]bool{}, loops: map[string]pythonLoops{}}
}

// pythonSymbolizer finds the functions and lines of one process's Python frames.
type pythonSymbolizer struct {
	rank        *rank
	isQualified bool // whether names have those of the classes and functions around them
	codes       map[uint64]*pythonCode
	codesByFile map[string][]*pythonCode
	regions     map[*pythonCode]uint32
	hasProgram  bool

	frames           int
	unreadableFrames int
}

// newPythonSymbolizer returns nil for a process whose paths have no Python frames.
func newPythonSymbolizer(r *rank, python *spool.Python) *pythonSymbolizer {
	const firstQualified = 11 // the version that has co_qualname
	if python == nil || python.Minor == 0 {
		return nil
	}
	p := &pythonSymbolizer{
		rank:        r,
		isQualified: python.Minor >= firstQualified,
		codes:       map[uint64]*pythonCode{},
		codesByFile: map[string][]*pythonCode{},
		regions:     map[*pythonCode]uint32{},
	}
	for number, noted := range python.Codes {
		code := newPythonCode(number, noted, python)
		p.codes[number] = code
		p.codesByFile[code.File] = append(p.codesByFile[code.File], code)
	}
	return p
}

var interpreterFile = regexp.MustCompile(`^(lib)?python[\d.]*[dt]*(\.so[\d.]*)?$`)

// isInterpreter reports whether a file's native frames give way to the Python frames that they run.
// A program that has the interpreter linked into it keeps them all, since they cannot be told from its own.
func (p *pythonSymbolizer) isInterpreter(file string) bool {
	return p != nil && interpreterFile.MatchString(file)
}

// rootOf returns the context that stands for the interpreter's main, which would be mistaken for the script's own.
// Only a path without Python frames needs one.
func (p *pythonSymbolizer) rootOf(path callPath) uint32 {
	for _, word := range path.addresses {
		if _, isPython := spool.PythonFrameOf(word); isPython {
			return otf2.Undefined
		}
	}
	defined := p.rank.defined
	return defined.contextID(otf2.Undefined, step{region: defined.regionID(exitRegion)})
}

// appendFrame adds a frame's step to those of its callers. It returns the frame's code too, as the caller for the next.
func (p *pythonSymbolizer) appendFrame(steps []step, frame spool.PythonFrame, caller *pythonCode) ([]step, *pythonCode) {
	code := p.codes[frame.Code]
	p.frames++
	if code == nil {
		p.unreadableFrames++
	}
	if code == nil || code.isTrampoline() {
		return steps, caller
	}
	if code.isModule() {
		p.noteModule(code, caller)
	}

	next := p.stepAt(code, frame.Instruction)
	last := len(steps) - 1
	if code.isAnonymous() && last >= 0 && steps[last].region == next.region { // It counts as inlined, as a comprehension is from 3.12.
		steps = steps[:last]
	}
	return append(steps, next), code
}

// noteModule tells the main script by its caller. Only the first without any counts, since a deep path may have lost a module's.
func (p *pythonSymbolizer) noteModule(module, caller *pythonCode) {
	isFirst := caller == nil && !p.hasProgram && !module.isBuiltIn()
	if isFirst || caller != nil && caller.startsPrograms() {
		p.rank.python.programs[module.File] = true
		p.hasProgram = true
	}
}

func (p *pythonSymbolizer) stepAt(code *pythonCode, instruction int) step {
	region := p.regionOf(code)
	line := code.lines.lineAt(instruction)
	at := source.Position{Line: source.Line{File: code.File, Number: line}}
	// A loop that begins before the function is one around its definition.
	if loop := p.loopsOf(code.File).around(line); loop >= int(p.rank.defined.regions[region].FirstLine) {
		at.Loop = source.Line{File: code.File, Number: loop}
	}
	return step{region: region, at: at}
}

func (p *pythonSymbolizer) regionOf(code *pythonCode) uint32 {
	region, isKnown := p.regions[code]
	if !isKnown {
		owner := code.ownerAmong(p.codesByFile[code.File], p.isQualified)
		region = p.rank.defined.regionID(otf2.Region{
			Name:      owner.regionName(p.isQualified),
			File:      owner.File,
			FirstLine: uint32(owner.FirstLine),
			LastLine:  uint32(owner.lines.lastLine()),
			Role:      otf2.RoleFunction,
			Paradigm:  otf2.ParadigmCompiler,
			Build:     source.Build{Object: owner.File, IsProgram: p.rank.python.programs[owner.File]},
		})
		p.regions[code] = region
	}
	return region
}

func (p *pythonSymbolizer) loopsOf(file string) pythonLoops {
	loops, isKnown := p.rank.python.loops[file]
	if !isKnown {
		root := p.rank.root
		loops = readPythonLoops(file, time.Unix(0, root.Began+root.TimeOfDay))
		p.rank.python.loops[file] = loops
	}
	return loops
}

// lacksPythonFrames reports whether the process ran Python code that its samples do not name.
// A sample now and then finds a frame half built. Many such frames show a build that is not laid out as its version should be.
func (p *process) lacksPythonFrames() bool {
	if p.symbolizer.names.Python == nil || p.samples < leastSamplesInRuntime {
		return false
	}
	python := p.symbolizer.python
	if python == nil || p.spooled.IsCollected != 0 {
		return true
	}
	return python.unreadableFrames >= leastSamplesInRuntime && float64(python.unreadableFrames) > noticeableShare*float64(python.frames)
}
