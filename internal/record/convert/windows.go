package convert

import (
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

// window is one of MPI's. As in the libraries, it has a communicator of its own, by which its members know it.
type window struct {
	id uint32
	// The groups of the latest MPI_Win_start and MPI_Win_post
	accessed, exposedTo uint32
}

// partWindows is what a rank defines for one-sided communication.
type partWindows struct {
	// Comms has each window's, as an index into the part's.
	Comms []uint32
	// Groups has world ranks.
	Groups [][]uint64

	groupIDs map[string]uint32
}

// groupID returns the same number for the same ranks.
func (w *partWindows) groupID(ranks []uint64) uint32 {
	key := fmt.Sprint(ranks)
	id, isKnown := w.groupIDs[key]
	if !isKnown {
		if w.groupIDs == nil {
			w.groupIDs = map[string]uint32{}
		}
		id = uint32(len(w.Groups))
		w.groupIDs[key] = id
		w.Groups = append(w.Groups, slices.Clone(ranks))
	}
	return id
}

func (t *thread) createWindow(handle, commHandle uint64) {
	handles := &t.process.mpi
	delete(handles.windows, handle)
	parent := handles.comms[commHandle]
	if parent == nil {
		return
	}

	own := handles.newComm("window on "+parent.definition.Key, parent.definition.Groups)
	windows := &t.rank.windows
	handles.windows[handle] = &window{id: uint32(len(windows.Comms))}
	windows.Comms = append(windows.Comms, uint32(len(t.rank.comms)))
	t.rank.comms = append(t.rank.comms, own.definition)
}

// handleOneSided writes the events that Score-P does for the same calls. On a window that is not known, they name none.
func (t *thread) handleOneSided() {
	values := t.record.Values
	used := t.process.mpi.windows[values[0]]
	if used == nil {
		used = &window{id: otf2.Undefined}
	}

	event := otf2.Event{Comm: used.id, Peer: uint32(values[1])}
	switch t.record.Kind {
	case spool.WindowCollective:
		t.writeWindowCollective(used.id, otf2.Op(values[1]))
	case spool.EpochBegin, spool.EpochEnd:
		t.writeGroupSync(used)
	case spool.WindowLock:
		event.Kind = otf2.WindowRequestLock
		event.IsShared = values[2] == 0
		t.writeMergedAccesses(t.record.Optional(3))
		t.write(withPrevious, event)
	case spool.WindowUnlock:
		event.Kind = otf2.WindowReleaseLock
		t.write(t.record.Time, event)
	case spool.WindowFlush:
		event.Kind = otf2.WindowSync
		t.write(t.record.Time, event)
	case spool.WindowAccess:
		t.writeAccess(event)
	}
}

func (t *thread) writeWindowCollective(id uint32, op otf2.Op) {
	t.write(withPrevious, otf2.Event{Kind: otf2.WindowCollectiveBegin})
	switch op {
	case otf2.CreateHandle:
		t.write(t.record.Time, otf2.Event{Kind: otf2.WindowCreate, Comm: id})
	case otf2.DestroyHandle:
		t.write(t.record.Time, otf2.Event{Kind: otf2.WindowDestroy, Comm: id})
		delete(t.process.mpi.windows, t.record.Values[0])
	}
	t.write(t.record.Time, otf2.Event{Kind: otf2.WindowCollectiveEnd, Comm: id, Op: op, Serial: otf2.SyncsProcesses | otf2.SyncsMemory})
}

func (t *thread) writeGroupSync(used *window) {
	values := t.record.Values
	group := &used.accessed
	if isPost := values[1] != 0; isPost {
		group = &used.exposedTo
	}

	level := uint64(otf2.SyncsProcesses | otf2.SyncsMemory)
	if t.record.Kind == spool.EpochBegin {
		level = otf2.SyncsProcesses
		*group = t.rank.windows.groupID(values[2:])
	}
	t.write(t.record.Time, otf2.Event{Kind: otf2.WindowGroupSync, Comm: used.id, Tag: *group, Serial: level})
}

var atomicOperations = map[spool.AccessKind]otf2.Atomic{
	spool.AccessAccumulate: otf2.Accumulate,
	spool.AccessFetch:      otf2.FetchAndAccumulate,
	spool.AccessAdd:        otf2.FetchAndAdd,
	spool.AccessSwap:       otf2.Swap,
	spool.AccessCompare:    otf2.CompareAndSwap,
	spool.AccessUpdate:     otf2.FetchAndAccumulate,
}

// writeAccess takes an event that has its window and its target.
func (t *thread) writeAccess(event otf2.Event) {
	values := t.record.Values
	kind := spool.AccessKind(values[2])
	displacement := values[3]
	bytes := values[4]
	merged := values[5]

	event.Kind = otf2.WindowAtomic
	event.Atomic = atomicOperations[kind]
	event.Bytes = bytes
	switch kind {
	case spool.AccessPut:
		event.Kind = otf2.WindowPut
	case spool.AccessGet:
		event.Kind = otf2.WindowGet
	case spool.AccessAccumulate:
	case spool.AccessFetch:
		event.Received = bytes
	default:
		event.Received = bytes
		event.Bytes += bytes
	}

	t.write(withPrevious, otf2.Event{Kind: otf2.ParameterValue, Parameter: otf2.Displacement, Serial: displacement})
	t.writeMergedAccesses(merged)
	t.process.mpi.requestCount++
	event.Request = t.process.mpi.requestCount
	t.write(withPrevious, event)
	if handle, isNonblocking := t.nonblockingHandle(); isNonblocking {
		event.Kind = otf2.WindowDoneNonBlocking
		t.awaitCompletion(handle, event)
	}
}

func (t *thread) writeMergedAccesses(count uint64) {
	if count > 0 {
		t.write(withPrevious, otf2.Event{Kind: otf2.ParameterValue, Parameter: otf2.MergedAccesses, Serial: count})
	}
}

// translateWindows adds a rank's windows and groups to the archive's. The tables must have its communicators.
func (m *merger) translateWindows(windows partWindows, tables *otf2.LocalDefinitions) {
	for _, local := range windows.Comms {
		comm := tables.Comms.Dense[local]
		id, isKnown := m.windowIDs[comm]
		if !isKnown {
			id = uint32(len(m.archive.Windows))
			m.windowIDs[comm] = id
			m.archive.Windows = append(m.archive.Windows, otf2.Window{ID: id, Comm: comm})
		}
		tables.Windows.Dense = append(tables.Windows.Dense, id)
	}
	for _, ranks := range windows.Groups {
		tables.Groups.Dense = append(tables.Groups.Dense, m.addGroup(otf2.GroupCommRanks, otf2.ParadigmMPI, ranks))
	}
}
