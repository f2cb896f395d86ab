package otf2

import "github.com/pathtune/pathtune/internal/source"

// Definitions are the global definitions that describe a run, with their strings resolved.
type Definitions struct {
	TicksPerSecond uint64 // 0 if the archive does not say
	Locations      []Location
	Regions        []Region
	Groups         []Group
	Comms          []Comm
	Windows        []Window
	Contexts       []Context
	Properties     []Property
	IsSampled      bool // it defines a timer or counter that takes samples
	HasParameters  bool // it defines those of parameters.go
	HasReferences  bool // it defines the attributes of references.go
	// Creators has the process that each GPU's context belongs to. Both are location groups.
	Creators map[uint32]uint32
}

// Property is a named count that belongs to a location. Properties of other types are not read.
type Property struct {
	Location uint64
	Name     string
	Value    uint64
}

// Context is a node of the call tree: a region as called from another context, or from Undefined.
type Context struct {
	ID     uint32
	Region uint32
	Parent uint32
	// At is where in its region the context is. Its loop is a property that only pathtune writes.
	At source.Position
}

// Location is a thread, a GPU stream or a metric source.
type Location struct {
	ID      uint64
	Type    LocationType
	Process uint32 // the location group
	Events  uint64 // as claimed by the writer; EZTrace claims 2
}

// LocationType tells threads from other sources of events.
type LocationType byte

// The types that run code.
const (
	LocationThread LocationType = 1
	LocationStream LocationType = 2 // of a GPU
)

// Region is a function or another named stretch of code.
type Region struct {
	ID        uint32
	Name      string
	File      string
	FirstLine uint32
	LastLine  uint32
	Role      Role
	Paradigm  Paradigm
	// Build is kept in the description; see description.go.
	Build source.Build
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

// Comm is a communicator, or a team of threads.
type Comm struct {
	ID         uint32
	Group      uint32
	Inter      bool
	OtherGroup uint32 // of an inter-communicator
}

// The types of the records in the file of global definitions.
const (
	defClock              = 5
	defString             = 10
	defAttribute          = 11
	defSystemTreeNode     = 12
	defLocationGroup      = 13
	defLocation           = 14
	defRegion             = 15
	defGroup              = 18
	defComm               = 22
	defParameter          = 23
	defLocationProperty   = 29
	defSourceLine         = 33
	defContext            = 34
	defContextProperty    = 35
	defInterruptGenerator = 36
	defInterComm          = 43
)

// Values of fields in those records.
const (
	groupFlagGlobalMembers = 1
	typeUint64             = 4
	typeSourceLine         = 20
	loopProperty           = "pathtune::loop"
)
