package convert

import (
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// knownPath is the callers that a Path record has defined, for later records to refer to.
type knownPath struct {
	callers []uint64
	// end is the mark that says how far the unwinder has got, and main the address of that function if the path runs within it.
	end  spool.Mark
	main uint64
	// contexts has those of the calls that were made along it, since a program may make millions.
	contexts map[callKey]uint32
}

type callKey struct {
	returnAddress uint64
	base          uint32
	epoch         int
}

// place is where a record says that a thread was.
type place struct {
	callPath
	known *knownPath // nil if the stack was not unwound
	end   spool.Mark // once it is expanded
}

func (t *thread) definePath(number uint64, words []uint64) {
	if t.paths == nil {
		t.paths = map[uint64]*knownPath{}
	}
	last := len(words) - 1
	end, main := spool.SplitMark(words[last])
	t.paths[number%spool.KnownPaths] = &knownPath{callers: slices.Clone(words[:last]), end: end, main: main}
	t.rank.hasPaths = true
}

// placeOf takes the values that a record ends in. It leaves out the callers of a known path until they are needed.
func (t *thread) placeOf(values []uint64, time int64) place {
	found := place{callPath: callPath{addresses: values, time: time}}
	if len(values) < 2 {
		return found
	}
	if mark, number := spool.SplitMark(values[1]); mark == spool.KnownPath {
		found.addresses = values[:1]
		found.known = t.paths[number]
	}
	return found
}

// expand adds the callers of a known path, in memory that the next call reuses.
// It ends the path at a guess of the unwinder's that the symbols refute.
func (t *thread) expand(at place) place {
	if at.known == nil {
		return at
	}
	symbolizer := t.process.symbolizer
	at.end = at.known.end
	at.addresses = append(t.scratchWords[:0], at.addresses...)
	for _, word := range at.known.callers {
		mark, function := spool.SplitMark(word)
		if mark != spool.Guess {
			at.addresses = append(at.addresses, word)
		} else if symbolizer.refutes(at.callPath, function) {
			at.end = spool.Cut
			break
		}
	}
	t.scratchWords = at.addresses
	return at
}

// refutes reports whether the outermost frame of a path is not in the function that begins at an address.
func (s *symbolizer) refutes(path callPath, function uint64) bool {
	last := len(path.addresses) - 1
	mark, _ := spool.SplitMark(path.addresses[last])
	return mark == 0 && s.codeIn(path, last).outermost() != s.codeAt(function, path.time).outermost()
}

// callerAt returns the context from which something is called, given the place that its record ends in.
func (t *thread) callerAt(values []uint64) uint32 {
	if !t.rank.isSampled {
		return otf2.Undefined
	}
	at := t.placeOf(values, t.record.Time)
	if at.known == nil {
		return t.contextOf(at)
	}

	key := callKey{returnAddress: values[0], base: t.baseContext(), epoch: t.process.symbolizer.names.EpochAt(at.time)}
	context, isKnown := at.known.contexts[key]
	if isKnown {
		return context
	}
	if at.known.contexts == nil {
		at.known.contexts = map[callKey]uint32{}
	}
	context = t.contextOf(t.expand(at))
	at.known.contexts[key] = context
	return context
}

// baseContext returns the context that the thread's paths continue.
func (t *thread) baseContext() uint32 {
	if len(t.stack) > 0 {
		return t.innermost().context
	}
	return t.life.origin
}

// contextOf puts an expanded place within the innermost frame. Only in a scope does its path tell more than the frame.
func (t *thread) contextOf(at place) uint32 {
	if len(t.stack) > 0 && t.innermost().kind != scopeFrame {
		return t.innermost().context
	}
	if len(t.stack) > 0 {
		return t.contextInScope(at, t.innermost())
	}
	return t.contextFromRoot(at)
}

// contextFromRoot lets a path begin at main, or else where its thread was created.
func (t *thread) contextFromRoot(at place) uint32 {
	defined := t.rank.defined
	if at.end == spool.FromStart {
		at.addresses = t.process.symbolizer.withoutStartUp(at.callPath)
	}
	steps := t.stepsOf(at.callPath)
	if at.end == spool.Cut {
		steps = slices.Insert(steps, 0, step{region: defined.regionID(unknownCallersRegion)})
	}
	if at.known == nil || at.known.main == 0 {
		return defined.contextAfter(t.life.origin, steps)
	}

	root := t.process.symbolizer.codeAt(at.known.main, at.time)
	if root.isInterpreter {
		return defined.contextAfter(t.process.symbolizer.python.rootOf(at.callPath), steps)
	}

	// If main has ended in a jump to another function, it is no longer on the stack.
	region := root.outermost()
	main := step{region: defined.asMain(region)}
	if len(steps) > 0 && steps[0].region == region {
		main.at = steps[0].at
		steps = steps[1:]
	}
	return defined.contextAfter(defined.contextID(otf2.Undefined, main), steps)
}

// contextInScope adds what lies within a scope's function. The rest of a path is in the scope's own context already.
func (t *thread) contextInScope(at place, scope *frame) uint32 {
	defined := t.rank.defined
	beginsInScope := at.end == spool.FromRoot
	if scope.isOpenMP {
		at.addresses, beginsInScope = t.process.symbolizer.withinOpenMP(at.callPath)
	}
	if !beginsInScope && at.end == spool.FromStart {
		at.addresses = t.process.symbolizer.withoutStartUp(at.callPath)
	}
	steps := t.stepsOf(at.callPath)
	if !beginsInScope {
		steps = fromLast(steps, scope.sampledAs)
	}
	if len(steps) == 0 || steps[0].region != scope.sampledAs {
		return defined.contextAfter(scope.context, steps)
	}

	// The scope's own context has no line, so its function at a line stands beside that.
	atLine := defined.contextID(defined.contexts[scope.context].Parent, step{region: scope.region, at: steps[0].at})
	return defined.contextAfter(atLine, steps[1:])
}

// fromLast returns the steps from the last one in a region on, or all if there is none.
func fromLast(steps []step, region uint32) []step {
	for i, candidate := range slices.Backward(steps) {
		if candidate.region == region {
			return steps[i:]
		}
	}
	return steps
}

// stepsOf returns a path's steps, the outermost first, in memory that the next call reuses.
func (t *thread) stepsOf(path callPath) []step {
	steps := t.scratchPath[:0]
	for gap := lastGap(path.addresses); gap >= 0; gap = lastGap(path.addresses) {
		steps = t.process.symbolizer.appendSteps(steps, callPath{addresses: path.addresses[gap+1:], time: path.time})
		steps = append(steps, step{region: t.rank.defined.regionID(unknownCallersRegion)})
		path.addresses = path.addresses[:gap]
	}
	t.scratchPath = t.process.symbolizer.appendSteps(steps, path)
	return t.scratchPath
}

// lastGap returns the index of the outermost place at which frames are left out, or -1.
func lastGap(addresses []uint64) int {
	for i, word := range slices.Backward(addresses) {
		if word == spool.Gap.With(0) {
			return i
		}
	}
	return -1
}

// codeIn returns the code of one frame of a path.
func (s *symbolizer) codeIn(path callPath, index int) code {
	if path.isSample && index == 0 {
		return s.codeAt(path.addresses[0], path.time)
	}
	return s.codeAt(path.addresses[index]-1, path.time)
}

// withoutStartUp takes a path with all frames. It drops the outermost, which is _start or clone, and the system's within that.
func (s *symbolizer) withoutStartUp(path callPath) []uint64 {
	length := max(1, len(path.addresses)-1)
	for length > 1 && s.codeIn(path, length-1).isSystem {
		length--
	}
	return path.addresses[:length]
}

// withinOpenMP returns the frames from where an OpenMP runtime last called the program, and whether the path shows that.
// GCC's runtime does so by way of the recorder.
func (s *symbolizer) withinOpenMP(path callPath) (addresses []uint64, isFound bool) {
	for i := 1; i < len(path.addresses); i++ {
		if s.codeIn(path, i).runtime != openMPRuntime {
			continue
		}
		called := s.codeIn(path, i-1)
		if called.runtime != openMPRuntime && called.runtime != yielding && !called.isSystem {
			return path.addresses[:i], true
		}
	}

	// A deep path may have lost that frame. Else the runtime is still on its way to the program.
	for i, address := range path.addresses {
		if address == spool.Gap.With(0) || s.codeIn(path, i).runtime == openMPRuntime {
			return path.addresses[:i+1], true
		}
	}
	return path.addresses, false
}
