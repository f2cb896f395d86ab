package record

import (
	"fmt"
	"maps"
	"slices"
	"syscall"
	"time"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// merger joins the ranks' definitions into the archive's. Each location gets tables from its rank's numbers to those.
type merger struct {
	out     *otf2.Writer
	archive otf2.Definitions
	code    *definitions
	commIDs map[string]uint32 // by key
	teams   []mergedTeam
	losses  accounting.Losses
	fault   uint64
	changed map[string]bool
}

type mergedTeam struct {
	partComm
	id uint32
}

// worldComm and worldGroup are the numbers that otf2.WorldOf gives MPI_COMM_WORLD and its ranks.
const worldComm, worldGroup = 0, 1

func newMerger(out *otf2.Writer, ranks int) *merger {
	return &merger{
		out: out, archive: otf2.WorldOf(ranks, uint64(time.Second)), code: newDefinitions(),
		commIDs: map[string]uint32{"": worldComm}, changed: map[string]bool{},
	}
}

func (m *merger) addRank(rank uint64, root *spooled) error {
	if root == nil {
		m.losses[accounting.AbsentRanks]++
		empty, err := m.out.Location(rank, otf2.LocalDefinitions{})
		if err != nil {
			return err
		}
		return empty.Close()
	}
	p, err := root.readPart()
	if err != nil {
		return err
	}
	tables := m.translate(p)
	for _, location := range p.Locations {
		if location.ID != rank {
			further := otf2.Location{ID: location.ID, Type: otf2.LocationThread, Process: uint32(rank)}
			m.archive.Locations = append(m.archive.Locations, further)
		}
		if location.Time.Wall > 0 {
			m.archive.Properties = append(m.archive.Properties, location.Time.Properties(location.ID)...)
		}
		if err := m.out.Define(location.ID, tables, location.Written); err != nil {
			return err
		}
	}
	m.archive.IsSampled = m.archive.IsSampled || p.IsSampled
	m.losses.Add(p.Losses)
	m.fault = max(m.fault, p.Fault)
	for _, path := range p.Changed {
		m.changed[path] = true
	}
	return nil
}

func (m *merger) translate(p part) otf2.LocalDefinitions {
	var regions, contexts, comms []uint32
	for _, region := range p.Regions {
		regions = append(regions, m.code.region(region))
	}
	for _, context := range p.Contexts {
		parent := otf2.Undefined
		if context.Parent != otf2.Undefined {
			parent = contexts[context.Parent]
		}
		contexts = append(contexts, m.code.context(parent, regions[context.Region]))
	}
	for _, c := range p.Comms {
		comms = append(comms, m.comm(c))
	}
	return otf2.LocalDefinitions{
		Regions:  otf2.Mapping{Dense: regions},
		Contexts: otf2.Mapping{Dense: contexts},
		Comms:    otf2.Mapping{Dense: comms},
	}
}

func (m *merger) group(kind otf2.GroupType, paradigm otf2.Paradigm, members []uint64) uint32 {
	id := uint32(len(m.archive.Groups))
	m.archive.Groups = append(m.archive.Groups, otf2.Group{ID: id, Type: kind, Paradigm: paradigm, Members: members})
	return id
}

func (m *merger) comm(c partComm) uint32 {
	if id, isKnown := m.commIDs[c.Key]; isKnown && c.Paradigm == otf2.ParadigmMPI {
		return id
	}
	defined := otf2.Comm{ID: uint32(len(m.archive.Comms)), Group: worldGroup}
	if c.Paradigm != otf2.ParadigmMPI {
		m.teams = append(m.teams, mergedTeam{c, defined.ID})
	} else {
		m.commIDs[c.Key] = defined.ID
		if len(c.Groups[0]) > 0 {
			defined.Group = m.group(otf2.GroupCommRanks, c.Paradigm, c.Groups[0])
		}
		if len(c.Groups[1]) > 0 {
			defined.Inter = true
			defined.OtherGroup = m.group(otf2.GroupCommRanks, c.Paradigm, c.Groups[1])
		}
	}
	m.archive.Comms = append(m.archive.Comms, defined)
	return defined.ID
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
		if !isListed[team.Paradigm] {
			isListed[team.Paradigm] = true
			m.group(otf2.GroupCommLocations, team.Paradigm, locations)
		}
		var members []uint64
		for _, location := range team.Groups[0] {
			members = append(members, indexOf[location])
		}
		m.archive.Comms[team.id].Group = m.group(otf2.GroupCommRanks, team.Paradigm, members)
	}
}

// finish returns the doubts about the archive. They are those that reading it will give, with the details that it does not keep.
func (m *merger) finish() (doubts []string, _ error) {
	m.defineTeams()
	m.archive.Regions = m.code.Regions
	m.archive.Contexts = m.code.Contexts
	m.archive.Properties = append(m.archive.Properties, m.losses.Properties(0)...)
	for _, notice := range m.losses.Notices() {
		if notice.Kind == accounting.StoppedThreads {
			notice.Message = fmt.Sprintf("the recording stopped before the program did: %v", syscall.Errno(m.fault))
		}
		doubts = append(doubts, notice.Message)
	}
	for _, path := range slices.Sorted(maps.Keys(m.changed)) {
		doubts = append(doubts, path+" has changed or is gone since the run, so its functions have no names")
	}
	return doubts, m.out.Finish(m.archive)
}
