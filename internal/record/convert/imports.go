package convert

import "github.com/pathtune/pathtune/internal/symbols"

// calleeAt is codeAt for a frame of a call path, given the return addresses of its callers, the nearest first.
// Code without a symbol gets the name that it was called by: a stripped glibc has none for the memcpy that it picks at run time.
func (s *symbolizer) calleeAt(address uint64, callers []uint64, time int64) code {
	found := s.codeAt(address, time)
	region := s.rank.defined.regions[found.outermost()]
	if !region.Build.IsUnnamed || len(callers) == 0 {
		return found
	}

	key := codeKey{address: address, epoch: s.names.EpochAt(time), returnAddress: callers[0]}
	if known, isKnown := s.known[key]; isKnown {
		return known
	}
	if name := s.importedName(key); name != "" {
		function := symbols.Function{Name: name}
		function.Build.Object = region.Build.Object
		function.Build.IsProgram = region.Build.IsProgram
		found.steps = s.stepsOf([]symbols.Function{function})
	}
	s.known[key] = found
	return found
}

// importedName returns nothing unless the code's file has the function that was called, which may have jumped on to another file.
func (s *symbolizer) importedName(key codeKey) string {
	tables := s.rank.converter.symbols
	caller, _ := s.names.SegmentAt(key.returnAddress, key.epoch)
	callee, _ := s.names.SegmentAt(key.address, key.epoch)

	var called, name string
	tables.consult(caller, key.returnAddress, func(table *symbols.Table, inFile uint64) {
		called = table.ImportCalledBefore(inFile)
	})
	tables.consult(callee, key.address, func(table *symbols.Table, _ uint64) {
		if table.Exports(called) {
			name = called
		}
	})
	return name
}
