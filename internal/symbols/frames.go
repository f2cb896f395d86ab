package symbols

import (
	"cmp"
	"slices"

	"github.com/pathtune/pathtune/internal/source"
)

// At returns the function at an address and those inlined there, the outermost first. There is always one.
//
// Of what is inlined from system headers, only the function that was called is kept, such as std::sort without its helpers.
// An inlined lambda counts as code of the user's function around it, if there is one.
func (t *Table) At(address uint64) []Function {
	symbol := symbolAt(t.symbols, address)

	var frames []declaration
	instances := t.debug.at(address)
	for depth, in := range instances {
		frame := *in.declared
		if line := in.lineAt(address); frame.canHold(line) {
			frame.At = source.Position{Line: line, Loop: t.loopAround(line, in, instances[0])}
		}
		frame.Build.IsInlined = depth > 0 && frame.isSystem
		// DWARF has only the bare name of what is local in C++, and the symbol has it in full.
		if depth == 0 && (frame.Name == "" || isMangled(symbol.name) && !isOutlinedBody(symbol.name)) {
			frame.Name = symbol.name
		}
		frames = appendFrame(frames, frame)
	}
	if frames == nil {
		frames = []declaration{{Function: t.withoutLines(symbol, address)}}
	}

	functions := make([]Function, len(frames))
	for i, frame := range frames {
		functions[i] = frame.Function
		functions[i].Build.IsProgram = t.isProgram
	}
	return functions
}

func (t *Table) withoutLines(covering symbol, address uint64) Function {
	if covering.name == "" {
		return t.withoutSymbol(address)
	}
	return Function{Name: t.distinctName(covering)}
}

// appendFrame adds a function that is inlined in the last of the frames, unless it is part of one of them.
func appendFrame(frames []declaration, next declaration) []declaration {
	isWithinHeader := next.isSystem && len(frames) > 0 && frames[len(frames)-1].isSystem
	if next.Name == "" || isWithinHeader {
		return frames
	}
	isBodyOfLast := len(frames) > 0 && isBodyOf(frames[len(frames)-1].Name, next.Name)
	if isBodyOfLast || next.isClosure && !next.isSystem {
		for i, user := range slices.Backward(frames) {
			if !user.isSystem {
				frames[i].At = source.Position{Line: next.At.Line, Loop: cmp.Or(next.At.Loop, user.At.Loop)}
				return frames[:i+1]
			}
		}
	}
	return append(frames, next)
}

// canHold reports whether a line may be the function's own. Where instructions of several functions are mixed, a compiler may
// leave some out of the code that it says is inlined. Another file of the user's may well be included in a function's body.
func (d *declaration) canHold(line source.Line) bool {
	if line.File == d.File {
		return line.Number >= d.Line
	}
	return !d.isSystem && !source.IsSystemHeader(line.File)
}
