package record

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/ianlancetaylor/demangle"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/symbols"
)

// symbolTables has one for each file so far, or nil where it could not be read.
type symbolTables map[string]*symbols.Table

// definitions numbers what the events refer to, as it turns up.
type definitions struct {
	otf2.Definitions
	regions  map[otf2.Region]uint32
	contexts map[otf2.Context]uint32
	comms    map[commKey]*comm
	world    *comm
	teams    []*team
	tables   symbolTables
	changed  map[string]bool
}

func newDefinitions(world otf2.Definitions, tables symbolTables) *definitions {
	return &definitions{
		Definitions: world, tables: tables, world: &comm{isDefined: true, groups: [2][]uint64{world.Groups[1].Members}},
		regions: map[otf2.Region]uint32{}, contexts: map[otf2.Context]uint32{}, comms: map[commKey]*comm{}, changed: map[string]bool{},
	}
}

func (d *definitions) region(region otf2.Region) uint32 {
	key := otf2.Region{Name: region.Name, File: region.File, FirstLine: region.FirstLine, Paradigm: region.Paradigm}
	id, isKnown := d.regions[key]
	if !isKnown {
		id = uint32(len(d.Regions))
		region.ID = id
		d.regions[key], d.Regions = id, append(d.Regions, region)
	}
	return id
}

func (d *definitions) context(parent, region uint32) uint32 {
	key := otf2.Context{Region: region, Parent: parent}
	id, isKnown := d.contexts[key]
	if !isKnown {
		id = uint32(len(d.Contexts))
		d.contexts[key], d.Contexts = id, append(d.Contexts, otf2.Context{ID: id, Region: region, Parent: parent})
	}
	return id
}

// Time that belongs to no function of the program.
var (
	blockedRegion = otf2.Region{Name: "(blocked outside MPI)", Role: otf2.RoleArtificial, Paradigm: otf2.ParadigmMeasurement}
	startRegion   = otf2.Region{Name: "(code before MPI_Init)", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmUser}
)

// runtimes are the libraries whose code a user does not tune.
var runtimes = []struct {
	files *regexp.Regexp
	otf2.Region
}{
	{
		regexp.MustCompile(`^(libmpi(ch)?(fort|cxx|_mpifh|_usempi\w*|_cxx|_cray|_gnu\w*|_intel)?|libopen-(pal|rte)|libpmi[2x]?|libuc[mpst]|libfabric|libpsm2|(lib)?mca_\w+)\.so`),
		otf2.Region{Name: "(MPI library)", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmMPI},
	},
	{regexp.MustCompile(`^lib(gomp|omp|iomp5)\.so`), otf2.Region{Name: "(OpenMP runtime)", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmOpenMP}},
	{regexp.MustCompile(`^` + regexp.QuoteMeta(libraryName)), otf2.Region{Name: "(recorder)", Role: otf2.RoleArtificial, Paradigm: otf2.ParadigmMeasurement}},
}

// place is the regions at an address, the outermost first.
type place struct {
	regions   []uint32
	isRuntime bool
}

// namer looks up the addresses of one process.
type namer struct {
	*definitions
	code   []segment
	seen   int // how much of the code can have been there so far
	places map[uint64]place
}

// advance moves on to a time of the process. Code is noted some time after it is loaded, but always before it is closed.
func (n *namer) advance(time int64) {
	for n.seen < len(n.code) && (n.seen == 0 || n.code[n.seen-1].until < time) {
		for until := n.code[n.seen].until; n.seen < len(n.code) && n.code[n.seen].until == until; {
			n.seen++
		}
		clear(n.places)
	}
}

func (n *namer) segmentAt(address uint64) (segment, bool) {
	for _, s := range slices.Backward(n.code[:n.seen]) {
		if s.start <= address && address < s.end {
			return s, true
		}
	}
	return segment{}, false
}

func (n *namer) placeOf(address uint64) place {
	p, isKnown := n.places[address]
	if !isKnown {
		p = n.lookUp(address)
		n.places[address] = p
	}
	return p
}

func (n *namer) lookUp(address uint64) (p place) {
	functions := []symbols.Function{{Name: "(unknown code)"}}
	if s, isKnown := n.segmentAt(address); isKnown {
		file := filepath.Base(s.path)
		for _, runtime := range runtimes {
			if runtime.files.MatchString(file) {
				return place{[]uint32{n.region(runtime.Region)}, true}
			}
		}
		if functions = n.functionsAt(s, address); functions == nil {
			functions = []symbols.Function{{Name: "(code in " + file + ")"}}
		}
	}
	for _, f := range functions {
		p.regions = append(p.regions, n.region(otf2.Region{
			Name: demangle.Filter(f.Name), File: f.File, FirstLine: uint32(f.Line), LastLine: uint32(f.LastLine), Role: otf2.RoleFunction, Paradigm: otf2.ParadigmCompiler,
		}))
	}
	return p
}

func (n *namer) functionsAt(s segment, address uint64) []symbols.Function {
	if s.modified == 0 { // the kernel's own code, which has no file
		return nil
	} else if info, err := os.Stat(s.path); err != nil || info.ModTime().Unix() != s.modified {
		n.changed[s.path] = true
		return nil
	}
	if _, wasTried := n.tables[s.path]; !wasTried {
		n.tables[s.path], _ = symbols.Open(s.path)
	}
	if n.tables[s.path] == nil {
		return nil
	}
	return n.tables[s.path].At(address - s.base)
}

// pathOf returns the context of some addresses, the innermost first. Each is a return address, except the first of a sample.
// A runtime counts only as that first one.
func (n *namer) pathOf(addresses []uint64, isSample bool) uint32 {
	context := otf2.Undefined
	for i, address := range slices.Backward(addresses) {
		isRunning := isSample && i == 0
		if !isRunning {
			address-- // which is within the call
		}
		if p := n.placeOf(address); !p.isRuntime || isRunning {
			for _, region := range p.regions {
				context = n.context(context, region)
			}
		}
	}
	return context
}
