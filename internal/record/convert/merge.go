package convert

import (
	"fmt"
	"maps"
	"slices"
	"syscall"
	"time"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
	"github.com/pathtune/pathtune/internal/source"
)

// merger joins the ranks' definitions into the archive's. The event files stay as they are: each location gets tables from
// its rank's numbers to the archive's.
type merger struct {
	out            *otf2.Writer
	archive        otf2.Definitions
	defined        *definitions
	commIDs        map[string]uint32 // by partComm.Key
	windowIDs      map[uint32]uint32 // by their communicators
	teams          []mergedTeam
	losses         accounting.Losses
	hasPaths       bool
	lacksWildcards bool
	errno          uint64
	changedFiles   map[string]bool
}

// mergedTeam is a team whose group can be defined only once all locations are known.
type mergedTeam struct {
	comm      uint32
	paradigm  otf2.Paradigm
	locations []uint64
}

// These are the numbers that otf2.WorldOf gives MPI_COMM_WORLD and its ranks.
const (
	worldComm  = 0
	worldGroup = 1
)

func newMerger(out *otf2.Writer, ranks int) *merger {
	return &merger{
		out:          out,
		archive:      otf2.WorldOf(ranks, uint64(time.Second)),
		defined:      newDefinitions(),
		commIDs:      map[string]uint32{"": worldComm},
		windowIDs:    map[uint32]uint32{},
		changedFiles: map[string]bool{},
	}
}

// addRank takes nil for a rank that left no record.
func (m *merger) addRank(rank uint64, root *spool.Process) error {
	if root == nil {
		return m.addAbsentRank(rank)
	}
	converted, err := readPart(root)
	if err != nil {
		return err
	}

	tables := m.translate(converted)
	m.translateWindows(converted.Windows, &tables)
	for _, location := range converted.Locations {
		if err := m.addLocation(rank, location, tables); err != nil {
			return err
		}
	}

	m.archive.IsSampled = m.archive.IsSampled || converted.IsSampled
	m.hasPaths = m.hasPaths || converted.HasPaths
	m.lacksWildcards = m.lacksWildcards || converted.LacksWildcards
	m.losses.Add(converted.Losses)
	m.errno = max(m.errno, converted.Fault)
	for _, path := range converted.Changed {
		m.changedFiles[path] = true
	}
	return nil
}

func (m *merger) addAbsentRank(rank uint64) error {
	m.losses[accounting.AbsentRanks]++
	empty, err := m.out.Location(rank, otf2.LocalDefinitions{})
	if err != nil {
		return err
	}
	return empty.Close()
}

func (m *merger) addLocation(rank uint64, location partLocation, tables otf2.LocalDefinitions) error {
	if location.ID != rank { // otf2.WorldOf has defined each rank's first.
		further := otf2.Location{ID: location.ID, Type: otf2.LocationThread, Process: uint32(rank)}
		m.archive.Locations = append(m.archive.Locations, further)
	}
	if location.Time.Wall > 0 {
		m.archive.Properties = append(m.archive.Properties, location.Time.Properties(location.ID)...)
	}
	return m.out.Define(location.ID, tables, location.Written)
}

// translate adds a rank's definitions to the archive's, and returns the tables from the one to the other.
func (m *merger) translate(converted part) otf2.LocalDefinitions {
	var regions, contexts, comms []uint32
	for _, region := range converted.Regions {
		regions = append(regions, m.defined.regionID(region))
	}
	for _, context := range converted.Contexts {
		parent := otf2.Undefined
		if context.Parent != otf2.Undefined {
			parent = contexts[context.Parent]
		}
		contexts = append(contexts, m.defined.contextID(parent, step{region: regions[context.Region], at: context.At}))
	}
	for _, comm := range converted.Comms {
		if comm.Paradigm == otf2.ParadigmMPI {
			comms = append(comms, m.commID(comm))
		} else {
			comms = append(comms, m.addTeam(comm))
		}
	}

	return otf2.LocalDefinitions{
		Regions:  otf2.Mapping{Dense: regions},
		Contexts: otf2.Mapping{Dense: contexts},
		Comms:    otf2.Mapping{Dense: comms},
	}
}

func (m *merger) addGroup(kind otf2.GroupType, paradigm otf2.Paradigm, members []uint64) uint32 {
	id := uint32(len(m.archive.Groups))
	m.archive.Groups = append(m.archive.Groups, otf2.Group{ID: id, Type: kind, Paradigm: paradigm, Members: members})
	return id
}

// commID defines a communicator when the first of its members comes.
func (m *merger) commID(comm partComm) uint32 {
	if id, isKnown := m.commIDs[comm.Key]; isKnown {
		return id
	}

	defined := otf2.Comm{ID: uint32(len(m.archive.Comms)), Group: worldGroup}
	if members := comm.Groups[0]; len(members) > 0 {
		defined.Group = m.addGroup(otf2.GroupCommRanks, otf2.ParadigmMPI, members)
	}
	if others := comm.Groups[1]; len(others) > 0 {
		defined.Inter = true
		defined.OtherGroup = m.addGroup(otf2.GroupCommRanks, otf2.ParadigmMPI, others)
	}
	m.commIDs[comm.Key] = defined.ID
	m.archive.Comms = append(m.archive.Comms, defined)
	return defined.ID
}

func (m *merger) addTeam(team partComm) uint32 {
	id := uint32(len(m.archive.Comms))
	m.archive.Comms = append(m.archive.Comms, otf2.Comm{ID: id})
	m.teams = append(m.teams, mergedTeam{comm: id, paradigm: team.Paradigm, locations: team.Groups[0]})
	return id
}

// defineTeams gives each paradigm a list of all locations, and each team its places in that.
func (m *merger) defineTeams() {
	locations := make([]uint64, len(m.archive.Locations))
	indexOf := map[uint64]uint64{}
	for i, location := range m.archive.Locations {
		locations[i] = location.ID
		indexOf[location.ID] = uint64(i)
	}
	isListed := map[otf2.Paradigm]bool{}
	for _, team := range m.teams {
		if !isListed[team.paradigm] {
			isListed[team.paradigm] = true
			m.addGroup(otf2.GroupCommLocations, team.paradigm, locations)
		}
		var members []uint64
		for _, location := range team.locations {
			members = append(members, indexOf[location])
		}
		m.archive.Comms[team.comm].Group = m.addGroup(otf2.GroupCommRanks, team.paradigm, members)
	}
}

// finish writes the definitions, and returns the doubts about the archive.
func (m *merger) finish() (doubts []string, err error) {
	m.defineTeams()
	m.archive.Regions = withSourceChecksums(m.defined.regions)
	m.archive.Contexts = m.defined.contexts
	m.archive.HasParameters = true
	m.archive.Properties = append(m.archive.Properties, m.losses.Properties(0)...)
	if !m.lacksWildcards {
		m.archive.Properties = append(m.archive.Properties, accounting.Wildcards)
	}
	if m.hasPaths {
		m.archive.Properties = append(m.archive.Properties, accounting.CallPaths)
	}
	return m.doubts(), m.out.Finish(m.archive)
}

// withSourceChecksums lets a report tell whether a source file still has the lines that ran.
func withSourceChecksums(regions []otf2.Region) []otf2.Region {
	checksums := map[string]uint32{}
	for i, region := range regions {
		if _, isKnown := checksums[region.File]; !isKnown {
			checksums[region.File] = source.Checksum(region.File)
		}
		regions[i].Build.SourceChecksum = checksums[region.File]
	}
	return regions
}

// doubts returns the warnings that reading the archive will give, with the details that it does not keep.
func (m *merger) doubts() []string {
	var doubts []string
	for _, notice := range m.losses.Notices() {
		if notice.Kind == accounting.StoppedThreads {
			notice.Message = fmt.Sprintf("the recording stopped before the program did: %v", syscall.Errno(m.errno))
		}
		doubts = append(doubts, notice.Message)
	}
	for _, path := range slices.Sorted(maps.Keys(m.changedFiles)) {
		doubts = append(doubts, path+" has changed or is gone since the run, so its functions have no names")
	}
	return doubts
}
