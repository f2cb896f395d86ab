package record

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/pathtune/pathtune/internal/otf2"
)

// team is some threads of one process: an OpenMP team, or all its POSIX threads. OTF2 defines each as a communicator.
type team struct {
	comm     uint32
	paradigm otf2.Paradigm
	members  map[uint64]bool // by location
}

// meetings follows what the threads of a process have in common.
type meetings struct {
	teamOf  map[uint64]*team
	serials map[uint64]uint64 // by pthread_t
	locks   map[uint64]*lockState
}

type lockState struct {
	id, order uint32
	holder    *thread
	owed      int64 // of a semaphore: the number of the post that its latest wait needed
}

// posixThreads stands among the names of OpenMP's teams.
const posixThreads = 1 << 63

func (t *thread) teamComm(name uint64) uint32 {
	if t.teamOf[name] == nil {
		d, created := t.job.definitions, &team{paradigm: otf2.ParadigmOpenMP, members: map[uint64]bool{}}
		if created.comm = uint32(len(d.Comms)); name == posixThreads {
			created.paradigm = otf2.ParadigmPthread
		}
		t.teamOf[name], d.teams, d.Comms = created, append(d.teams, created), append(d.Comms, otf2.Comm{ID: created.comm})
	}
	t.teamOf[name].members[t.location] = true
	return t.teamOf[name].comm
}

func (t *thread) meet() {
	v := t.values
	switch t.kind {
	case fork:
		t.write(t.time, otf2.Event{Kind: otf2.ThreadFork, Paradigm: otf2.ParadigmOpenMP, Serial: v[0]})
	case join:
		t.write(t.time, otf2.Event{Kind: otf2.ThreadJoin, Paradigm: otf2.ParadigmOpenMP})
	case teamBegin:
		t.write(t.time, otf2.Event{Kind: otf2.TeamBegin, Comm: t.teamComm(v[0])})
	case teamEnd:
		t.write(t.time, otf2.Event{Kind: otf2.TeamEnd, Comm: t.teamComm(v[0])})
	case create:
		t.serials[v[1]] = v[0]
		t.write(0, otf2.Event{Kind: otf2.ThreadCreate, Comm: t.teamComm(posixThreads), Serial: v[0]})
	case begin:
		t.serial = v[0]
		t.write(t.time, otf2.Event{Kind: otf2.ThreadBegin, Comm: t.teamComm(posixThreads), Serial: v[0]})
	case await:
		if serial := t.serials[v[0]]; serial != 0 {
			t.write(t.time, otf2.Event{Kind: otf2.ThreadWait, Comm: t.teamComm(posixThreads), Serial: serial})
		}
	case acquire, release:
		t.useLock(v[0], v[1] != 0)
	case raise, lower:
		t.useSemaphore(v[0], int64(v[1]))
	}
}

// useSemaphore writes a lock whose k-th wait follows the k-th post, once the value that it was first seen with is used up.
func (t *thread) useSemaphore(address uint64, value int64) {
	if t.locks[address] == nil {
		t.locks[address] = &lockState{id: uint32(len(t.locks)), owed: -value}
	}
	l := t.locks[address]
	e := otf2.Event{Kind: otf2.ReleaseLock, Paradigm: otf2.ParadigmPthread, Lock: l.id}
	if t.kind == raise {
		l.order++
		e.Serial = uint64(l.order)
	} else {
		l.owed = min(l.owed+1, int64(l.order)) // it cannot have needed a post that is yet to come
		e.Kind, e.Serial = otf2.AcquireLock, uint64(max(0, l.owed+1))
	}
	t.write(t.time, e)
}

// useLock counts a release as a turn of its own if the lock was taken unseen.
func (t *thread) useLock(address uint64, isOpenMP bool) {
	if t.locks[address] == nil {
		t.locks[address] = &lockState{id: uint32(len(t.locks))}
	}
	l, e := t.locks[address], otf2.Event{Kind: otf2.ReleaseLock, Paradigm: otf2.ParadigmPthread}
	if t.kind == acquire || l.holder != t {
		l.order++
	}
	if l.holder = nil; t.kind == acquire {
		l.holder, e.Kind = t, otf2.AcquireLock
	}
	if e.Lock, e.Serial = l.id, uint64(l.order); isOpenMP {
		e.Paradigm = otf2.ParadigmOpenMP
	}
	t.write(t.time, e)
}

// defineTeams gives each paradigm a list of all locations, and each team its places in that.
func (d *definitions) defineTeams() {
	locations, indexOf := make([]uint64, len(d.Locations)), map[uint64]uint64{}
	for i, location := range d.Locations {
		locations[i], indexOf[location.ID] = location.ID, uint64(i)
	}
	define := func(kind otf2.GroupType, paradigm otf2.Paradigm, members []uint64) uint32 {
		d.Groups = append(d.Groups, otf2.Group{ID: uint32(len(d.Groups)), Type: kind, Paradigm: paradigm, Members: members})
		return uint32(len(d.Groups) - 1)
	}
	isListed := map[otf2.Paradigm]bool{}
	for _, team := range d.teams {
		if !isListed[team.paradigm] {
			isListed[team.paradigm] = true
			define(otf2.GroupCommLocations, team.paradigm, locations)
		}
		members := slices.Sorted(maps.Keys(team.members))
		for i, location := range members {
			members[i] = indexOf[location]
		}
		d.Comms[team.comm].Group = define(otf2.GroupCommRanks, team.paradigm, members)
	}
}

var roles = map[string]otf2.Role{
	"GOMP_barrier": otf2.RoleBarrier, "GOMP_loop_end": otf2.RoleImplicitBarrier, "GOMP_sections_end": otf2.RoleImplicitBarrier,
	"GOMP_taskwait": otf2.RoleTaskWait, "GOMP_task": otf2.RoleTaskCreate, "GOMP_ordered_start": otf2.RoleOrdered,
	"pthread_create": otf2.RoleThreadCreate, "pthread_join": otf2.RoleThreadWait, "pthread_barrier_wait": otf2.RoleBarrier,
}

// regionOfCall tells what a call is by its name.
func regionOfCall(name string) otf2.Region {
	region := otf2.Region{Name: name, Role: cmp.Or(roles[name], otf2.RoleWrapper)}
	switch prefix, _, _ := strings.Cut(name, "_"); prefix {
	case "MPI":
		region.Role, region.Paradigm = otf2.RoleFunction, otf2.ParadigmMPI
	case "GOMP", "omp":
		region.Paradigm = otf2.ParadigmOpenMP
	case "pthread", "sem":
		region.Paradigm = otf2.ParadigmPthread
	default:
		region.Role, region.Paradigm = otf2.RoleFunction, otf2.ParadigmUser
	}
	return region
}
