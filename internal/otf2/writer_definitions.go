package otf2

import (
	"fmt"

	"github.com/google/renameio/v2"
)

// Finish writes the global definitions and, last, the anchor, so that a half-written archive does not open.
// Each kind of definition should be numbered from 0, as libotf2's tools expect.
func (w *Writer) Finish(defs Definitions) error {
	out, err := createChunks(w.stem+".def", writtenDefinitionChunkSize, w.bigEndian)
	if err != nil {
		return err
	}
	d := definer{chunkWriter: out, strings: map[string]uint32{}}
	out.body.uint64(defs.TicksPerSecond)
	out.body.uint64(0) // global offset
	out.body.uint64(w.lastTime)
	out.body.bytes(markAllBits) // wall-clock time
	out.define(defClock)
	d.locations(defs.Locations, w.events)
	for _, region := range defs.Regions {
		d.region(region)
	}
	for _, group := range defs.Groups {
		d.group(group)
	}
	for _, comm := range defs.Comms {
		d.comm(comm)
	}
	for _, context := range defs.Contexts {
		out.body.uint32(context.ID, context.Region, Undefined, context.Parent)
		out.define(defContext)
	}
	for _, property := range defs.Properties {
		d.property(property)
	}
	if defs.IsSampled {
		d.timer()
	}
	if err := out.close(); err != nil {
		return err
	}
	return renameio.WriteFile(w.stem+".otf2", w.anchor(len(defs.Locations), out.records), 0o666)
}

func (w *Writer) anchor(locations int, definitions uint64) []byte {
	const anchorFormat, traceFormat, major = 3, 2, 3
	e := encoder{bigEndian: w.bigEndian}
	e.bytes(markChunk, e.orderMark())
	e.bytes([]byte(anchorMagic)...)
	e.bytes(anchorFormat, traceFormat, major, 0, 0)
	e.fixed(writtenEventChunkSize, 8)
	e.fixed(writtenDefinitionChunkSize, 8)
	e.bytes(substrateFiles, compressionNone)
	e.fixed(uint64(locations), 8)
	e.fixed(definitions, 8)
	e.string("") // machine
	e.string("pathtune")
	e.string("")  // description
	e.fixed(0, 4) // properties
	e.fixed(1, 8) // trace id
	e.fixed(0, 4) // snapshots
	e.fixed(0, 4) // thumbnails
	e.bytes(markEndOfFile, markEndOfBuffer, markPadding)
	return e.data
}

// definer writes global definitions, each after the strings that it uses.
type definer struct {
	*chunkWriter
	strings map[string]uint32
}

func (d definer) text(text string) uint32 {
	id, known := d.strings[text]
	if !known {
		id = uint32(len(d.strings))
		d.strings[text] = id
		d.body.uint32(id)
		d.body.string(text)
		d.define(defString)
	}
	return id
}

func (d definer) locations(locations []Location, events map[uint64]uint64) {
	const processGroup = 1
	machine := d.text("machine")
	d.body.uint32(0, machine, machine, Undefined)
	d.define(defSystemTreeNode)
	defined := map[uint32]bool{}
	for _, location := range locations {
		if !defined[location.Process] {
			defined[location.Process] = true
			d.body.uint32(location.Process, d.text(fmt.Sprintf("Process %d", location.Process)))
			d.body.bytes(processGroup)
			d.body.uint32(0, Undefined)
			d.define(defLocationGroup)
		}
	}
	thread := d.text("Thread")
	for _, location := range locations {
		d.body.uint64(location.ID)
		d.body.uint32(thread)
		d.body.bytes(byte(location.Type))
		d.body.uint64(events[location.ID])
		d.body.uint32(location.Process)
		d.define(defLocation)
	}
}

func (d definer) region(region Region) {
	name, blank, file := d.text(region.Name), d.text(""), Undefined
	if region.File != "" {
		file = d.text(region.File)
	}
	d.body.uint32(region.ID, name, blank)
	d.body.bytes(0) // the type that role and paradigm replaced
	d.body.uint32(file, region.FirstLine, region.LastLine, name)
	d.body.bytes(byte(region.Role), byte(region.Paradigm))
	d.body.uint32(0) // flags
	d.define(defRegion)
}

func (d definer) group(group Group) {
	d.body.uint32(group.ID, d.text(""))
	d.body.bytes(0) // the type of archives before 1.2
	d.body.uint32(uint32(len(group.Members)))
	for _, member := range group.Members {
		d.body.uint64(member)
	}
	d.body.bytes(byte(group.Type), byte(group.Paradigm))
	if group.GlobalMembers {
		d.body.uint32(groupFlagGlobalMembers)
	} else {
		d.body.uint32(0)
	}
	d.define(defGroup)
}

func (d definer) comm(comm Comm) {
	d.body.uint32(comm.ID, d.text(fmt.Sprintf("Comm %d", comm.ID)), comm.Group)
	kind := byte(defComm)
	if comm.Inter {
		kind = defInterComm
		d.body.uint32(comm.OtherGroup)
	}
	d.body.uint32(Undefined, 0) // parent and flags
	d.define(kind)
}

func (d definer) property(property Property) {
	name := d.text(property.Name)
	d.body.uint64(property.Location)
	d.body.uint32(name, Undefined) // the value is no text
	d.body.bytes(typeUint64)
	d.body.uint64(property.Value)
	d.define(defLocationProperty)
}

// timer defines the source of samples, with the period that the recorder asks for: 2 x 10^-3 seconds.
func (d definer) timer() {
	const byTime, decimal = 0, 1
	exponent := int64(-3)
	d.body.uint32(0, d.text("CPU time"))
	d.body.bytes(byTime, decimal)
	d.body.uint64(uint64(exponent))
	d.body.uint64(2)
	d.define(defInterruptGenerator)
}

// WorldOf defines ranks of one thread each, with the location ids 0 and up, and MPI_COMM_WORLD as communicator 0.
func WorldOf(ranks int, ticksPerSecond uint64) Definitions {
	defs := Definitions{TicksPerSecond: ticksPerSecond, Comms: []Comm{{ID: 0, Group: 1}}}
	var all []uint64
	for rank := range uint64(ranks) {
		all = append(all, rank)
		defs.Locations = append(defs.Locations, Location{ID: rank, Type: LocationThread, Process: uint32(rank)})
	}
	defs.Groups = []Group{
		{ID: 0, Type: GroupCommLocations, Paradigm: ParadigmMPI, Members: all},
		{ID: 1, Type: GroupCommRanks, Paradigm: ParadigmMPI, Members: all},
	}
	return defs
}
