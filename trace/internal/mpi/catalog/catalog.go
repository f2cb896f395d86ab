package catalog

import (
	"errors"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// Catalog is the definitions of one archive. It is never changed, so all threads may be decoded with it at once.
type Catalog struct {
	Clock Clock
	// Ranks has the location of each rank's first thread, and OtherLocations all the rest.
	Ranks          []otf2.Location
	OtherLocations []otf2.Location

	// The maps go by the ids in the records. A definition that makes no sense is left out.
	Functions     map[uint32]*Function // by region
	Kernels       map[uint32]*Function // by region, for when a stream enters it
	Contexts      map[uint32]*Context
	Communicators map[uint32]*Communicator
	Groups        map[uint32]*Group
	// Windows has those of one-sided MPI. Without any, the archive does not say whom such calls wait for.
	Windows map[uint32]*Communicator

	// IsEZTrace is set for an archive of that tracer, whose clocks and non-blocking receives cannot be believed.
	IsEZTrace bool
	// KnowsWildcards is set if the archive tells which receives and probes could take any rank's message.
	KnowsWildcards bool

	isInLibrary map[*Function]bool
	creators    map[uint32]uint32
}

// IsOwn reports whether a function is the user's code, and no library's.
func (c *Catalog) IsOwn(function *Function) bool {
	return function.IsCode() && !c.isInLibrary[function]
}

// ProcessOf returns the location group of the process that a location belongs to.
func (c *Catalog) ProcessOf(location otf2.Location) uint32 {
	if creator, isOfGPU := c.creators[location.Process]; isOfGPU {
		return creator
	}
	return location.Process
}

// ezTraceEnd is a region that only EZTrace defines.
const ezTraceEnd = "EZTrace finalize"

// New fails only if the definitions do not say where the ranks ran.
func New(definitions otf2.Definitions) (*Catalog, error) {
	ranks, others, err := findRanks(definitions)
	if err != nil {
		return nil, err
	}
	functions := functionsByRegion(definitions.Regions)
	kernels := followGPUs(definitions, functions)
	groups := resolveGroups(definitions.Groups, len(ranks))
	communicators := resolveCommunicators(definitions.Comms, groups)
	windows := resolveWindows(definitions.Windows, communicators)
	if len(windows) > 0 {
		followActiveTargets(functions)
	}
	isInLibrary := inLibraries(functions)
	return &Catalog{
		Clock:          newClock(definitions.TicksPerSecond),
		Ranks:          ranks,
		OtherLocations: others,
		Functions:      functions,
		Kernels:        kernels,
		Communicators:  communicators,
		Groups:         groups,
		Windows:        windows,
		Contexts:       resolveContexts(definitions, functions, isInLibrary),
		IsEZTrace:      slices.ContainsFunc(definitions.Regions, func(r otf2.Region) bool { return r.Name == ezTraceEnd }),
		KnowsWildcards: slices.Contains(definitions.Properties, accounting.Wildcards),
		isInLibrary:    isInLibrary,
		creators:       definitions.Creators,
	}, nil
}

func findRanks(definitions otf2.Definitions) (ranks, others []otf2.Location, _ error) {
	unused := map[uint64]otf2.Location{}
	for _, location := range definitions.Locations {
		unused[location.ID] = location
	}

	for rank, id := range rankLocations(definitions) {
		location, ok := unused[id]
		if !ok {
			return nil, nil, fmt.Errorf("rank %d is said to run at location %d, which is undefined or runs another rank", rank, id)
		}
		delete(unused, id)
		ranks = append(ranks, location)
	}
	if len(ranks) == 0 {
		return nil, nil, errors.New("the archive has no process or thread")
	}

	for _, location := range definitions.Locations {
		if _, ok := unused[location.ID]; ok {
			others = append(others, location)
			delete(unused, location.ID)
		}
	}
	return ranks, others, nil
}

// rankLocations returns the locations that MPI lists, or for a program without MPI each process's first thread.
func rankLocations(definitions otf2.Definitions) []uint64 {
	for _, group := range definitions.Groups {
		if group.Type == otf2.GroupCommLocations && group.Paradigm == otf2.ParadigmMPI && len(group.Members) > 0 {
			return group.Members
		}
	}
	var ids []uint64
	isSeen := map[uint32]bool{}
	for _, location := range definitions.Locations {
		if location.Type == otf2.LocationThread && !isSeen[location.Process] {
			isSeen[location.Process] = true
			ids = append(ids, location.ID)
		}
	}
	return ids
}
