package mpitest

import (
	"cmp"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

// Second is so many ticks in the archives of this package.
const Second = 1_000_000

// A run of four ranks has two communicators besides the world, which is 0.
const (
	upperComm = 1 // ranks 3 and 2, in that order
	interComm = 2 // ranks 0 and 1 against those
)

var recordKinds = map[string]otf2.Kind{
	"send": otf2.Send, "isend": otf2.Isend, "sent": otf2.IsendComplete,
	"recv": otf2.Recv, "post": otf2.IrecvRequest, "irecv": otf2.Irecv,
	"test": otf2.RequestTest, "cancel": otf2.RequestCancelled,
	"coll": otf2.CollectiveEnd, "icoll": otf2.CollectiveRequest, "done": otf2.CollectiveComplete,
	"fork": otf2.ThreadFork, "join": otf2.ThreadJoin, "team": otf2.TeamBegin, "disband": otf2.TeamEnd,
	"task": otf2.TaskCreate, "switch": otf2.TaskSwitch, "complete": otf2.TaskComplete,
	"lock": otf2.AcquireLock, "unlock": otf2.ReleaseLock,
	"create": otf2.ThreadCreate, "begin": otf2.ThreadBegin, "end": otf2.ThreadEnd, "joined": otf2.ThreadWait,
	"flush": otf2.BufferFlush, "off": otf2.MeasurementOnOff, "on": otf2.MeasurementOnOff,
}

// parameters are records too. Their value is the serial number.
var parameters = map[string]otf2.Parameter{
	"round": otf2.Round, "follows": otf2.FollowsRound, "asked": otf2.Asked, "chunks": otf2.Chunks, "offset": otf2.Offset,
	"after": otf2.TaskFollows, "with": otf2.TaskCreatedWith, "later": otf2.TaskCreatedAfter, "excludes": otf2.TaskExcludes,
	"priority": otf2.TaskPriority, "block": otf2.MergedTasks, "scope": otf2.TaskScope, "queues": otf2.TaskQueues,
	"fulfilled": otf2.TaskFulfilled, "fitted": otf2.TasksFitTeam, "ready": otf2.TaskReadyFor, "ordinal": otf2.TaskOrdinal,
	"place": otf2.CallPlace, "merged": otf2.MergedLockCalls, "any": otf2.Matching, "found": otf2.Matching,
}

// specialRegions are those that are not of the user's paradigm.
var specialRegions = map[string]otf2.Region{
	"barrier":           {Role: otf2.RoleBarrier, Paradigm: otf2.ParadigmOpenMP},
	"critical":          {Role: otf2.RoleCritical, Paradigm: otf2.ParadigmOpenMP},
	"ordered":           {Role: otf2.RoleOrdered, Paradigm: otf2.ParadigmOpenMP},
	"omp_next":          {Name: "omp next chunk", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmOpenMP},
	"taskwait":          {Role: otf2.RoleTaskWait, Paradigm: otf2.ParadigmOpenMP},
	"omp_task":          {Name: "!$omp task", Role: otf2.RoleFunction, Paradigm: otf2.ParadigmOpenMP},
	"GOMP_task":         {Role: otf2.RoleTaskCreate, Paradigm: otf2.ParadigmOpenMP},
	"pthread_join":      {Role: otf2.RoleThreadWait, Paradigm: otf2.ParadigmPthread},
	"pthread_cond_wait": {Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"mutex_lock":        {Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"mutex_unlock":      {Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"posix_lock":        {Name: "pthread_mutex_lock", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"futex_wait":        {Name: "futex wait", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"futex_wake":        {Name: "futex wake", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"futex_wake_all":    {Name: "futex wake all", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"rdlock":            {Name: "pthread_rwlock_rdlock", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"mutex_trylock":     {Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"signal":            {Name: "pthread_cond_signal", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"lower":             {Name: "sem_wait", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"raise":             {Name: "sem_post", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"broadcast":         {Name: "pthread_cond_broadcast", Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"cuSync":            {Paradigm: otf2.ParadigmCUDA},
}

// Script writes an archive with one text for each rank, which runs inside main, and returns the path of its anchor.
// After a "|" comes a further thread of the rank, which has no main. Times are seconds. The items, between semicolons, are:
//
//	NAME TIME RECORD...   a call of that length; "." is time in the function that is running, and "f@a.c" is f in a file
//	+NAME and -NAME       an entry and an exit alone
//	@TIME                 sets the clock, which is otherwise 0 at first
//
// A record is a kind with fields, as in "send,p1,t5". They are p for the peer or root, t for the tag, r for the request,
// c for the communicator, b for the bytes, o for the operation, f for the length of a flush, l for the lock,
// and s for a serial number. windows.go has the records of one-sided MPI, and gpu.go the streams of GPUs.
func Script(t testing.TB, ranks ...string) string {
	t.Helper()
	return writeScript(t, nil, ranks)
}

// Recording is a Script that knows its wildcards. The record "any" makes one of the receive after it, or of the probe that
// it is in. "found" is for a probe of a named rank, and "found,s4" for a poll that succeeds after another has failed.
func Recording(t testing.TB, ranks ...string) string {
	t.Helper()
	return writeScript(t, []otf2.Property{accounting.Wildcards}, ranks)
}

func writeScript(t testing.TB, properties []otf2.Property, ranks []string) string {
	t.Helper()
	folder := t.TempDir()
	archive, err := otf2.Create(folder, false)
	Must(t, err)
	definitions := worldOf(len(ranks))

	writer := scriptWriter{t: t, archive: archive}
	for rank, text := range ranks {
		threads := strings.Split(text, "|")
		writer.writeThread(uint64(rank), insideMain(threads[0]))
		for number := 1; number < len(threads); number++ {
			location := otf2.Location{ID: uint64(number)<<32 + uint64(rank), Type: otf2.LocationThread, Process: uint32(rank)}
			if script, isStream := strings.CutPrefix(strings.TrimSpace(threads[number]), streamMark); isStream {
				location.Type = otf2.LocationStream
				threads[number] = script
			}
			definitions.Locations = append(definitions.Locations, location)
			writer.writeThread(location.ID, threads[number])
		}
	}

	definitions.Regions = regionsOf(writer.names)
	definitions.HasParameters = true
	definitions.HasReferences = true
	if writer.usesWindows {
		addWindows(&definitions, len(ranks))
	}
	definitions.Properties = properties
	Must(t, archive.Finish(definitions))
	return anchorIn(folder)
}

func anchorIn(folder string) string { return filepath.Join(folder, "traces.otf2") }

func worldOf(ranks int) otf2.Definitions {
	definitions := otf2.WorldOf(ranks, Second)
	if ranks == 4 {
		upper := otf2.Group{ID: 2, Type: otf2.GroupCommRanks, Paradigm: otf2.ParadigmMPI, Members: []uint64{3, 2}}
		lower := otf2.Group{ID: 3, Type: otf2.GroupCommRanks, Paradigm: otf2.ParadigmMPI, Members: []uint64{0, 1}}
		definitions.Groups = append(definitions.Groups, upper, lower)
		definitions.Comms = append(definitions.Comms,
			otf2.Comm{ID: upperComm, Group: upper.ID},
			otf2.Comm{ID: interComm, Group: lower.ID, Inter: true, OtherGroup: upper.ID})
	}
	return definitions
}

func insideMain(text string) string {
	if clock, rest, _ := strings.Cut(text, ";"); strings.HasPrefix(clock, "@") {
		return clock + ";+main;" + rest + ";-main"
	}
	return "+main;" + text + ";-main"
}

func regionsOf(names []string) (regions []otf2.Region) {
	for id, nameAndFile := range names {
		name, file, _ := strings.Cut(nameAndFile, "@")
		special, isSpecial := specialRegions[name]
		if !isSpecial {
			special = gpuRegion(name)
		}
		regions = append(regions, otf2.Region{
			ID:        uint32(id),
			Name:      cmp.Or(special.Name, name),
			File:      file,
			FirstLine: 7,
			Role:      special.Role,
			Paradigm:  cmp.Or(special.Paradigm, otf2.ParadigmUser),
		})
	}
	return regions
}

type scriptWriter struct {
	t           testing.TB
	archive     *otf2.Writer
	names       []string // by region
	usesWindows bool
}

func (w *scriptWriter) writeThread(location uint64, text string) {
	out, err := w.archive.Location(location, otf2.LocalDefinitions{})
	Must(w.t, err)
	var now uint64
	writeRegion := func(kind otf2.Kind, name string) {
		if name != "." {
			out.Write(otf2.Event{Kind: kind, Time: now, Region: w.regionOf(name)})
		}
	}

	for item := range strings.SplitSeq(text, ";") {
		words := strings.Fields(item)
		if len(words) == 0 {
			continue
		}
		switch name := words[0]; name[0] {
		case '@':
			now = ticksOf(w.t, name[1:])
		case '+':
			writeRegion(otf2.Enter, name[1:])
		case '-':
			writeRegion(otf2.Leave, name[1:])
		case gpuMark:
			now = w.writeGPUItem(out, location, words, now)
		default:
			writeRegion(otf2.Enter, name)
			for _, record := range words[2:] {
				events := withWindowFields(record, parseRecord(w.t, record, now))
				for _, event := range events {
					w.usesWindows = w.usesWindows || event.Kind.IsOneSided()
					out.Write(event)
				}
			}
			now += ticksOf(w.t, words[1])
			writeRegion(otf2.Leave, name)
		}
	}
	Must(w.t, out.Close())
}

func (w *scriptWriter) regionOf(name string) uint32 {
	if !slices.Contains(w.names, name) {
		w.names = append(w.names, name)
	}
	return uint32(slices.Index(w.names, name))
}

func ticksOf(t testing.TB, seconds string) uint64 {
	value, err := strconv.ParseFloat(seconds, 64)
	Must(t, err)
	return uint64(math.Round(value * Second))
}

func parseRecord(t testing.TB, text string, now uint64) otf2.Event {
	fields := strings.Split(text, ",")
	kind := cmp.Or(recordKinds[fields[0]], windowRecords[fields[0]].Kind)
	parameter, isParameter := parameters[fields[0]]
	if isParameter {
		kind = otf2.ParameterValue
	} else if kind == 0 {
		t.Fatalf("%q is no kind of record", fields[0])
	}

	event := otf2.Event{Kind: kind, Time: now, Bytes: 8, Off: fields[0] == "off", Parameter: parameter}
	if fields[0] == "any" {
		event.Serial = uint64(otf2.AnySource)
	}
	for _, field := range fields[1:] {
		value, err := strconv.ParseInt(field[1:], 10, 64)
		Must(t, err)
		switch field[0] {
		case 'p':
			event.Peer = uint32(value)
		case 't':
			event.Tag = uint32(value)
		case 'r':
			event.Request = uint64(value)
		case 'c':
			event.Comm = uint32(value)
		case 'b':
			event.Bytes = uint64(value)
		case 'o':
			event.Op = otf2.Op(value)
		case 'l':
			event.Lock = uint32(value)
		case 's':
			event.Serial = uint64(value)
		case 'f':
			event.Until = now + uint64(value)*Second
		}
	}
	return event
}
