package record

import (
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/ianlancetaylor/demangle"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/symbols"
)

// symbolTables reads each file's symbols once, for all the ranks that are converted side by side.
type symbolTables struct {
	mutex  sync.Mutex
	byPath map[string]*symbolFile
}

type symbolFile struct {
	mutex    sync.Mutex
	isOpened bool
	modified int64          // -1 if the file is gone
	table    *symbols.Table // nil if it cannot be read
}

func (s *symbolTables) fileAt(path string) *symbolFile {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byPath[path] == nil {
		s.byPath[path] = &symbolFile{}
	}
	return s.byPath[path]
}

// functionsAt reports too whether the file is still the one that ran.
func (s *symbolTables) functionsAt(code segment, address uint64) (_ []symbols.Function, isSame bool) {
	file := s.fileAt(code.path)
	file.mutex.Lock()
	defer file.mutex.Unlock()
	if !file.isOpened {
		file.isOpened = true
		file.modified = -1
		if info, err := os.Stat(code.path); err == nil && info.Mode().IsRegular() {
			file.modified = info.ModTime().Unix()
			file.table, _ = symbols.Open(code.path)
		}
	}
	switch {
	case file.modified != code.modified:
		return nil, false
	case file.table == nil:
		return nil, true
	case code.hasOffset:
		return file.table.At(file.table.AddressOf(address - code.start + code.offset)), true
	}
	return file.table.At(address - code.base), true
}

// place is the regions at an address, the outermost first.
type place struct {
	regions   []uint32
	isRuntime bool
	isSystem  bool
}

type placeKey struct {
	address uint64
	epoch   int
}

// namer looks up the addresses of one process.
type namer struct {
	defined *definitions
	names
	tables  *symbolTables
	changed map[string]bool // the files that are no longer those that ran
	places  map[placeKey]place
}

func (n *namer) placeOf(address uint64, time int64) place {
	key := placeKey{address, n.epochAt(time)}
	p, isKnown := n.places[key]
	if !isKnown {
		p = n.lookUp(key)
		n.places[key] = p
	}
	return p
}

func (n *namer) lookUp(key placeKey) place {
	if key.address == inKernel {
		return place{regions: []uint32{n.defined.region(kernelRegion)}, isRuntime: true}
	}
	var p place
	functions := []symbols.Function{{Name: unknownCode}}
	if code, isKnown := n.segmentAt(key.address, key.epoch); isKnown {
		file := filepath.Base(code.path)
		for _, runtime := range runtimes {
			if runtime.files.MatchString(file) {
				return place{regions: []uint32{n.defined.region(runtime.region)}, isRuntime: true}
			}
		}
		p.isSystem = systemCode.MatchString(file)
		functions = n.functionsAt(code, key.address)
		if p.isSystem && strings.HasSuffix(functions[0].Name, "sched_yield") { // Whoever calls it is waiting.
			return place{regions: []uint32{n.defined.region(yieldRegion)}, isRuntime: true}
		}
	}
	for _, f := range functions {
		p.regions = append(p.regions, n.defined.region(otf2.Region{
			Name: demangle.Filter(f.Name), File: f.File, FirstLine: uint32(f.Line), LastLine: uint32(f.LastLine),
			Role: otf2.RoleFunction, Paradigm: otf2.ParadigmCompiler,
		}))
	}
	return p
}

func (n *namer) functionsAt(code segment, address uint64) []symbols.Function {
	var functions []symbols.Function
	if strings.HasPrefix(code.path, "/") { // The kernel's own code has no file.
		var isSame bool
		functions, isSame = n.tables.functionsAt(code, address)
		if !isSame {
			n.changed[code.path] = true
		}
	}
	if functions == nil {
		return []symbols.Function{{Name: "(code in " + filepath.Base(code.path) + ")"}}
	}
	return functions
}

// appendPath adds the regions at some addresses, which come innermost first, to a path that has the outermost first.
// Each is a return address, except the first of a sample. A runtime counts only as that first one.
func (n *namer) appendPath(path []uint32, addresses []uint64, time int64, isSample bool) []uint32 {
	for i := len(addresses) - 1; i >= 0; i-- {
		address := addresses[i]
		isRunning := isSample && i == 0
		if !isRunning {
			address-- // which is within the call
		}
		if p := n.placeOf(address, time); !p.isRuntime || isRunning {
			path = append(path, p.regions...)
		}
	}
	return path
}
