package convert

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/runtimes"
	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/symbols"
)

// symbolizer finds the functions at the addresses of one process.
type symbolizer struct {
	rank   *rank
	names  spool.Names
	known  map[codeKey]code
	python *pythonSymbolizer // nil unless its paths have Python frames
}

type codeKey struct {
	address uint64
	epoch   int
	// returnAddress is set for code without a symbol, whose name may depend on who calls it.
	returnAddress uint64
}

// code is what lies at an address.
type code struct {
	// steps has the function, followed by those that are inlined there. It is never empty.
	steps   []step
	runtime runtimeKind
	// isSystem is set for code such as the C library's, which runtimes call as well as the program.
	isSystem bool
	// isInterpreter is set for CPython's code, where Python frames stand for it.
	isInterpreter bool
	// isOutlined is set for an OpenMP region, of which clang may make two frames.
	isOutlined bool
	// looksForWork is set for the code of a work-stealing runtime in which it spins. As a caller it is like any library's.
	looksForWork bool
}

func (c code) outermost() uint32 { return c.steps[0].region }
func (c code) isRuntime() bool   { return c.runtime != noRuntime }

func newSymbolizer(r *rank, names spool.Names) *symbolizer {
	return &symbolizer{rank: r, names: names, known: map[codeKey]code{}, python: newPythonSymbolizer(r, names.Python)}
}

func (s *symbolizer) codeAt(address uint64, time int64) code {
	key := codeKey{address: address, epoch: s.names.EpochAt(time)}
	found, isKnown := s.known[key]
	if !isKnown {
		found = s.lookUp(key)
		s.known[key] = found
	}
	return found
}

func (s *symbolizer) lookUp(key codeKey) code {
	if key.address == spool.InKernel {
		return s.runtimeCode(kernel)
	}
	segment, isMapped := s.names.SegmentAt(key.address, key.epoch)
	if !isMapped {
		return code{steps: s.stepsOf([]symbols.Function{{Name: unknownCode}})}
	}
	file := filepath.Base(segment.Path)
	if runtime := runtimeOfFile(file); runtime != noRuntime {
		return s.runtimeCode(runtime)
	}

	functions := s.functionsAt(segment, key.address)
	for i := range functions {
		functions[i].Build.Object = segment.Path
		if interpreterFile.MatchString(file) { // Its script is the program.
			functions[i].Build.IsProgram = false
		}
	}
	isSystem := runtimes.IsSystem(file)
	if isSystem && strings.HasSuffix(functions[0].Name, "sched_yield") { // Whoever calls it is waiting.
		return s.runtimeCode(yielding)
	}
	if s.python.isInterpreter(file) {
		return code{steps: s.stepsOf(functions[len(functions)-1:]), isInterpreter: true}
	}
	found := code{steps: s.stepsOf(functions), isSystem: isSystem, isOutlined: functions[0].IsOutlined()}
	found.looksForWork = slices.ContainsFunc(functions, func(function symbols.Function) bool {
		return runtimes.LooksForWork(file, demangle.Filter(function.Name))
	})
	return found
}

func (s *symbolizer) runtimeCode(runtime runtimeKind) code {
	return code{steps: []step{{region: s.rank.defined.regionID(runtimeRegions[runtime])}}, runtime: runtime}
}

// functionsAt names code after its file if that cannot be read.
func (s *symbolizer) functionsAt(segment spool.Segment, address uint64) []symbols.Function {
	functions := []symbols.Function{symbols.Unnamed(segment.Path)}
	hasChanged := s.rank.converter.symbols.consult(segment, address, func(table *symbols.Table, inFile uint64) {
		functions = table.At(inFile)
	})
	if hasChanged {
		s.rank.changedFiles[segment.Path] = true
	}
	return functions
}

func (s *symbolizer) stepsOf(functions []symbols.Function) []step {
	steps := make([]step, len(functions))
	for i, function := range functions {
		steps[i].at = function.At
		steps[i].region = s.rank.defined.regionID(otf2.Region{
			Name:      demangle.Filter(function.Name),
			File:      function.File,
			FirstLine: uint32(function.Line),
			LastLine:  uint32(function.LastLine),
			Role:      otf2.RoleFunction,
			Paradigm:  otf2.ParadigmCompiler,
			Build:     function.Build,
		})
	}
	return steps
}

// callPath is some of a thread's stack at one time.
type callPath struct {
	// addresses has the innermost first. Each is a return address, except that the first of a sample is the running code.
	addresses []uint64
	time      int64
	isSample  bool
}

// appendSteps adds a path's steps, the outermost first. A runtime or an interpreter counts only where it is the running code.
func (s *symbolizer) appendSteps(steps []step, path callPath) []step {
	var pythonCaller *pythonCode
	for i, address := range slices.Backward(path.addresses) {
		if frame, isPython := spool.PythonFrameOf(address); isPython && s.python != nil {
			steps, pythonCaller = s.python.appendFrame(steps, frame, pythonCaller)
			continue
		}
		isRunning := path.isSample && i == 0
		if !isRunning {
			address-- // A return address may belong to the next function, but the byte before it is within the call.
		}
		found := s.calleeAt(address, path.addresses[i+1:], path.time)
		if last := len(steps) - 1; found.isOutlined && last >= 0 && steps[last].region == found.outermost() {
			steps = steps[:last]
		}
		if isRunning || !found.isRuntime() && !found.isInterpreter {
			steps = append(steps, found.steps...)
		}
		if isRunning && found.looksForWork {
			steps = append(steps, s.runtimeCode(searching).steps...)
		}
	}
	return steps
}
