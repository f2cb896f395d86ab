package mpitest

import (
	"strconv"
	"strings"

	"github.com/pathtune/pathtune/internal/otf2"
)

// In a Script, a further thread that begins with the streamMark is a stream. These items are about GPUs:
//
//	!cuNAME TIME q1 e5    a call that refers to the rank's further thread 1 and to event 5; both may be left out
//	!NAME TIME            a kernel
//	!toDevice TIME        a copy, and likewise !toHost
const (
	streamMark = "stream;"
	gpuMark    = '!'
)

var copyKinds = map[string]otf2.Kind{"!toDevice": otf2.WindowGet, "!toHost": otf2.WindowPut}

// gpuRegion returns the zero value for a name without the gpuMark.
func gpuRegion(name string) otf2.Region {
	name, isOfGPU := strings.CutPrefix(name, string(gpuMark))
	switch {
	case !isOfGPU:
		return otf2.Region{}
	case strings.HasPrefix(name, "cu"):
		return otf2.Region{Name: name, Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmCUDA}
	}
	return otf2.Region{Name: name, Role: otf2.RoleFunction, Paradigm: otf2.ParadigmCUDA}
}

// writeGPUItem returns the time at which it ends.
func (w *scriptWriter) writeGPUItem(out *otf2.EventWriter, location uint64, words []string, now uint64) uint64 {
	end := now + ticksOf(w.t, words[1])
	if kind, isCopy := copyKinds[words[0]]; isCopy {
		out.Write(otf2.Event{Kind: kind, Time: now})
		out.Write(otf2.Event{Kind: otf2.WindowDoneBlocking, Time: end})
		return end
	}

	var references otf2.References
	for _, field := range words[2:] {
		value, err := strconv.ParseUint(field[1:], 10, 32)
		Must(w.t, err)
		if field[0] == 'q' {
			references.Stream = value<<32 + uint64(uint32(location))
			references.HasStream = true
		} else {
			references.Event = value
		}
	}
	region := w.regionOf(words[0])
	out.Write(otf2.Event{Kind: otf2.Enter, Time: now, Region: region})
	out.WriteWith(otf2.Event{Kind: otf2.Leave, Time: end, Region: region}, references)
	return end
}
