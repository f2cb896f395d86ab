package otf2

import "fmt"

// Definitions are the global definitions that describe a run, with their strings resolved.
type Definitions struct {
	TicksPerSecond uint64 // 0 if the archive does not say
	Locations      []Location
	Regions        []Region
	Groups         []Group
	Comms          []Comm
	Contexts       []Context
	Properties     []Property
	IsSampled      bool // it defines a timer or counter that takes samples
}

// Property is a named count that belongs to a location. Properties of other types are not read.
type Property struct {
	Location uint64
	Name     string
	Value    uint64
}

// Context is a region as called from another context, or from Undefined.
type Context struct{ ID, Region, Parent uint32 }

// Location is a thread, a GPU stream or a metric source.
type Location struct {
	ID      uint64
	Type    LocationType
	Process uint32 // the location group
	Events  uint64 // as claimed by the writer; EZTrace claims 2
}

// LocationType tells threads from other sources of events.
type LocationType byte

// LocationThread is a CPU thread.
const LocationThread LocationType = 1

// Region is a function or another named stretch of code.
type Region struct {
	ID        uint32
	Name      string
	File      string
	FirstLine uint32
	LastLine  uint32
	Role      Role
	Paradigm  Paradigm
}

// Role is what a region does.
type Role byte

// The roles that matter to an analysis of waiting.
const (
	RoleFunction        Role = 1
	RoleWrapper         Role = 2
	RoleCritical        Role = 12
	RoleBarrier         Role = 15
	RoleImplicitBarrier Role = 16
	RoleOrdered         Role = 18
	RoleTaskWait        Role = 22
	RoleTaskCreate      Role = 21
	RoleArtificial      Role = 31
	RoleThreadCreate    Role = 32
	RoleThreadWait      Role = 33
)

// Paradigm is the programming model that a definition belongs to.
type Paradigm byte

// The paradigms that are told apart.
const (
	ParadigmUser        Paradigm = 1
	ParadigmCompiler    Paradigm = 2
	ParadigmOpenMP      Paradigm = 3
	ParadigmMPI         Paradigm = 4
	ParadigmCUDA        Paradigm = 5
	ParadigmMeasurement Paradigm = 6
	ParadigmPthread     Paradigm = 7
	ParadigmSHMEM       Paradigm = 13
	ParadigmOpenACC     Paradigm = 18
	ParadigmOpenCL      Paradigm = 19
	ParadigmSampling    Paradigm = 21
	ParadigmHIP         Paradigm = 23
)

// Group is a list of locations or of ranks. One id may be defined once for each type.
type Group struct {
	ID            uint32
	Type          GroupType
	Paradigm      Paradigm
	GlobalMembers bool // events name their peers by world rank, not by position in Members
	Members       []uint64
}

// GroupType says what a group's members are.
type GroupType byte

// The groups that describe communicators.
const (
	GroupCommLocations GroupType = 4 // the location of each world rank, or of each thread
	GroupCommRanks     GroupType = 5 // world ranks
	GroupCommSelf      GroupType = 6 // whichever rank uses it
)

// Comm is a communicator.
type Comm struct {
	ID         uint32
	Group      uint32
	Inter      bool
	OtherGroup uint32 // of an inter-communicator
}

const (
	defClock              = 5
	defString             = 10
	defSystemTreeNode     = 12
	defLocationGroup      = 13
	defLocation           = 14
	defRegion             = 15
	defGroup              = 18
	defComm               = 22
	defLocationProperty   = 29
	defContext            = 34
	defInterruptGenerator = 36
	defInterComm          = 43

	groupFlagGlobalMembers = 1
	typeUint64             = 4
)

// oldGroupTypes translates the group types of archives before version 1.2, which are all MPI's.
var oldGroupTypes = map[byte]GroupType{4: GroupCommRanks, 5: GroupCommSelf, 6: GroupCommLocations}

type regionStrings struct{ name, file uint32 }

func (a *Archive) readDefinitions() error {
	texts := map[uint32]string{}
	var references []regionStrings // resolved last: a string may be defined after its use
	var propertyNames []uint32
	err := readDefinitionFile(a.stem+".def", a.definitionChunkSize, func(kind byte, f *fields) {
		switch kind {
		case defClock:
			a.TicksPerSecond = f.uint64()
			// Events may lie past the length, and clocks be wrong, but not by ten times that and a day.
			if offset, length := f.uint64(), f.uint64(); length > 0 && max(offset, length, a.TicksPerSecond*86400) < 1<<58 {
				a.latestTime = offset + 10*length + 86400*a.TicksPerSecond
			}
		case defString:
			id := f.uint32()
			texts[id] = f.string()
		case defLocation:
			a.Locations = append(a.Locations, decodeLocation(f))
		case defRegion:
			region, refs := decodeRegion(f)
			a.Regions, references = append(a.Regions, region), append(references, refs)
		case defGroup:
			a.Groups = append(a.Groups, decodeGroup(f))
		case defContext:
			context := Context{ID: f.uint32(), Region: f.uint32()}
			f.uint32() // source line
			context.Parent = f.uint32()
			a.Contexts = append(a.Contexts, context)
		case defLocationProperty:
			if property, name, isCount := decodeProperty(f); isCount {
				a.Properties = append(a.Properties, property)
				propertyNames = append(propertyNames, name)
			}
		case defInterruptGenerator:
			a.IsSampled = true
		case defComm, defInterComm:
			a.Comms = append(a.Comms, decodeComm(f, kind == defInterComm))
		}
	})
	for i, refs := range references {
		region := &a.Regions[i]
		region.Name, region.File = texts[refs.name], texts[refs.file]
		if region.Name == "" {
			region.Name = fmt.Sprintf("region %d", region.ID)
		}
	}
	for i, name := range propertyNames {
		a.Properties[i].Name = texts[name]
	}
	return err
}

func decodeProperty(f *fields) (property Property, name uint32, isCount bool) {
	property.Location = f.uint64()
	name = f.uint32()
	f.uint32() // the text that was the only type of value before version 2.0
	if !f.more() || f.byte() != typeUint64 {
		return property, name, false
	}
	property.Value = f.uint64()
	return property, name, true
}

func decodeLocation(f *fields) Location {
	location := Location{ID: f.uint64()}
	f.uint32() // name
	location.Type, location.Events, location.Process = LocationType(f.byte()), f.uint64(), f.uint32()
	return location
}

func decodeRegion(f *fields) (Region, regionStrings) {
	region := Region{ID: f.uint32()}
	refs := regionStrings{name: f.uint32()}
	f.uint32() // description
	f.byte()   // the type that role and paradigm replaced
	refs.file, region.FirstLine, region.LastLine = f.uint32(), f.uint32(), f.uint32()
	if f.more() {
		f.uint32() // canonical name
	}
	if f.more() {
		region.Role = Role(f.byte())
	}
	if f.more() {
		region.Paradigm = Paradigm(f.byte())
	}
	return region, refs
}

func decodeGroup(f *fields) Group {
	group := Group{ID: f.uint32(), Paradigm: ParadigmMPI}
	f.uint32() // name
	group.Type = oldGroupTypes[f.byte()]
	group.Members = make([]uint64, f.count(uint64(f.uint32())))
	for i := range group.Members {
		group.Members[i] = f.uint64()
	}
	if f.more() {
		group.Type = GroupType(f.byte())
	}
	if f.more() {
		group.Paradigm = Paradigm(f.byte())
	}
	if f.more() {
		group.GlobalMembers = f.uint32()&groupFlagGlobalMembers != 0
	}
	return group
}

func decodeComm(f *fields, inter bool) Comm {
	comm := Comm{ID: f.uint32(), Inter: inter}
	f.uint32() // name
	comm.Group = f.uint32()
	if inter {
		comm.OtherGroup = f.uint32()
	}
	return comm
}
