package trace_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/taskgraph"
	"github.com/pathtune/pathtune/trace"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Communicators of a scripted run of four ranks, besides the world.
const (
	_     = iota
	upper // ranks 3 and 2, in that order
	inter // ranks 0 and 1 against those
)

var recordKinds = map[string]otf2.Kind{
	"send": otf2.Send, "isend": otf2.Isend, "sent": otf2.IsendComplete, "post": otf2.IrecvRequest, "recv": otf2.Recv, "irecv": otf2.Irecv,
	"test": otf2.RequestTest, "cancel": otf2.RequestCancelled, "coll": otf2.CollectiveEnd, "icoll": otf2.CollectiveRequest,
	"done": otf2.CollectiveComplete, "flush": otf2.BufferFlush,
	"fork": otf2.ThreadFork, "join": otf2.ThreadJoin, "team": otf2.TeamBegin, "disband": otf2.TeamEnd, "lock": otf2.AcquireLock, "unlock": otf2.ReleaseLock,
	"create": otf2.ThreadCreate, "begin": otf2.ThreadBegin, "end": otf2.ThreadEnd, "joined": otf2.ThreadWait, "off": otf2.MeasurementOnOff, "on": otf2.MeasurementOnOff,
}

var specialRegions = map[string]otf2.Region{
	"barrier": {Role: otf2.RoleBarrier, Paradigm: otf2.ParadigmOpenMP}, "critical": {Role: otf2.RoleCritical, Paradigm: otf2.ParadigmOpenMP},
	"pthread_join": {Role: otf2.RoleThreadWait, Paradigm: otf2.ParadigmPthread}, "pthread_cond_wait": {Role: otf2.RoleWrapper, Paradigm: otf2.ParadigmPthread},
	"cuSync": {Paradigm: otf2.ParadigmCUDA},
}

// script writes an archive with one string for each rank, which runs inside main. Times are seconds. Items are:
//
//	NAME TIME RECORD...   a call of that length; "." is time in the function that is running
//	+NAME and -NAME       an entry and an exit alone
//	@TIME                 sets the clock, which is otherwise 0 at first
//
// After a "|" comes a further thread of the rank, which has no main.
// A record is a kind with fields, as in "send,p1,t5": peer or root, tag, request, communicator, bytes, operation, flush length, serial.
func script(t *testing.T, ranks ...string) string {
	t.Helper()
	const ticksPerSecond = 1e6
	dir := t.TempDir()
	archive, err := otf2.Create(dir, false)
	check(t, err)
	defs := otf2.WorldOf(len(ranks), ticksPerSecond)
	if len(ranks) == 4 {
		defs.Groups = append(defs.Groups,
			otf2.Group{ID: 2, Type: otf2.GroupCommRanks, Paradigm: otf2.ParadigmMPI, Members: []uint64{3, 2}},
			otf2.Group{ID: 3, Type: otf2.GroupCommRanks, Paradigm: otf2.ParadigmMPI, Members: []uint64{0, 1}})
		defs.Comms = append(defs.Comms, otf2.Comm{ID: upper, Group: 2}, otf2.Comm{ID: inter, Group: 3, Inter: true, OtherGroup: 2})
	}
	var names []string
	texts, locations := []string{}, []uint64{}
	for rank, text := range ranks {
		for thread, text := range strings.Split(text, "|") {
			if thread > 0 {
				defs.Locations = append(defs.Locations, otf2.Location{ID: uint64(rank + thread<<32), Type: otf2.LocationThread, Process: uint32(rank)})
			} else if clock, rest, _ := strings.Cut(text, ";"); strings.HasPrefix(clock, "@") {
				text = clock + ";+main;" + rest + ";-main"
			} else {
				text = "+main;" + text + ";-main"
			}
			texts, locations = append(texts, text), append(locations, uint64(rank+thread<<32))
		}
	}
	for i, text := range texts {
		out, err := archive.Location(locations[i], otf2.LocalDefinitions{})
		check(t, err)
		var now uint64
		region := func(kind otf2.Kind, name string) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
			if name != "." {
				out.Write(otf2.Event{Kind: kind, Time: now, Region: uint32(slices.Index(names, name))})
			}
		}
		for item := range strings.SplitSeq(text, ";") {
			switch words := strings.Fields(item); {
			case len(words) == 0:
			case words[0][0] == '@':
				seconds, err := strconv.ParseFloat(words[0][1:], 64)
				check(t, err)
				now = uint64(seconds*ticksPerSecond + 0.5)
			case words[0][0] == '+':
				region(otf2.Enter, words[0][1:])
			case words[0][0] == '-':
				region(otf2.Leave, words[0][1:])
			default:
				region(otf2.Enter, words[0])
				for _, record := range words[2:] {
					out.Write(parseRecord(t, record, now))
				}
				seconds, err := strconv.ParseFloat(words[1], 64)
				check(t, err)
				now += uint64(seconds*ticksPerSecond + 0.5)
				region(otf2.Leave, words[0])
			}
		}
		check(t, out.Close())
	}
	for id, name := range names {
		name, file, _ := strings.Cut(name, "@")
		defs.Regions = append(defs.Regions, otf2.Region{ID: uint32(id), Name: name, File: file, FirstLine: 7, Role: specialRegions[name].Role, Paradigm: cmp.Or(specialRegions[name].Paradigm, otf2.ParadigmUser)})
	}
	check(t, archive.Finish(defs))
	return dir
}

func parseRecord(t *testing.T, text string, now uint64) otf2.Event {
	t.Helper()
	fields := strings.Split(text, ",")
	e := otf2.Event{Kind: recordKinds[fields[0]], Time: now, Bytes: 8, Off: fields[0] == "off"}
	for _, field := range fields[1:] {
		value, err := strconv.ParseInt(field[1:], 10, 64)
		check(t, err)
		switch field[0] {
		case 'p':
			e.Peer = uint32(value)
		case 't':
			e.Tag = uint32(value)
		case 'r':
			e.Request = uint64(value)
		case 'c':
			e.Comm = uint32(value)
		case 'b':
			e.Bytes = uint64(value)
		case 'o':
			e.Op = otf2.Op(value)
		case 's':
			e.Serial = uint64(value)
		case 'f':
			e.Until = now + uint64(value)*1e6
		}
	}
	return e
}

func read(t testing.TB, path string, options trace.Options) *trace.Run {
	t.Helper()
	run, err := trace.Read(t.Context(), path, options)
	check(t, err)
	return run
}

// without returns the makespan when the named functions take no time.
func without(t *testing.T, run *trace.Run, names ...string) float64 {
	t.Helper()
	types := run.Graph.Types(taskgraph.ByFunction)
	x, found := make([]float64, types.Len()), 0
	for k := range x {
		if slices.Contains(names, types.Name(k)) && types.Function(k).Kind == taskgraph.Code {
			x[k] = 1
			found++
		}
	}
	if found != len(names) {
		t.Fatalf("not all of %v are code", names)
	}
	return types.NewSweeper().Sweep(x)
}

func totals(run *trace.Run, by taskgraph.By) map[string]float64 {
	types, byName := run.Graph.Types(by), map[string]float64{}
	for k := range types.Len() {
		if types.Total(k) > 0 {
			byName[types.Name(k)] = types.Total(k)
		}
	}
	return byName
}

func codes(run *trace.Run) string {
	var list []string
	for _, w := range run.Warnings {
		list = append(list, w.Code)
	}
	return strings.Join(list, " ")
}
