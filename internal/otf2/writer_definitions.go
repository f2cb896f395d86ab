package otf2

import (
	"fmt"

	"github.com/google/renameio/v2"

	"github.com/pathtune/pathtune/internal/source"
)

// Finish writes the global definitions and, last, the anchor, so that a half-written archive does not open.
// Each kind of definition should be numbered from 0, as libotf2's tools expect.
func (w *Writer) Finish(defs Definitions) error {
	out, err := createChunks(w.stem+".def", writtenDefinitionChunkSize, w.bigEndian)
	if err != nil {
		return err
	}

	d := definitionWriter{chunkWriter: out, strings: map[string]uint32{}, lines: map[source.Line]uint32{}}
	d.clock(defs.TicksPerSecond, w.lastTime)
	d.processes(defs.Locations)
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
	for _, window := range defs.Windows {
		d.window(window)
	}
	for _, context := range defs.Contexts {
		d.context(context)
	}
	for _, property := range defs.Properties {
		d.property(property)
	}
	if defs.HasParameters {
		d.parameters()
	}
	if defs.HasReferences {
		d.attributes()
	}
	if defs.IsSampled {
		d.timer()
	}
	if err := out.close(); err != nil {
		return err
	}

	anchor := encodeAnchor(len(defs.Locations), out.records, w.bigEndian)
	return renameio.WriteFile(w.stem+".otf2", anchor, 0o666)
}

// definitionWriter writes global definitions, each after the strings that it uses.
type definitionWriter struct {
	*chunkWriter
	strings map[string]uint32
	lines   map[source.Line]uint32
}

// text returns the id of a string, and defines it at its first use. That needs the scratch body, which must be empty.
func (d definitionWriter) text(text string) uint32 {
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

func (d definitionWriter) clock(ticksPerSecond, length uint64) {
	d.body.uint64(ticksPerSecond)
	d.body.uint64(0) // global offset
	d.body.uint64(length)
	d.body.bytes(markAllBits) // The wall-clock time is not known.
	d.define(defClock)
}

// processes defines one machine, and the processes of the locations on it.
func (d definitionWriter) processes(locations []Location) {
	const (
		machineID   = 0
		typeProcess = 1
	)
	machine := d.text("machine")
	d.body.uint32(machineID, machine, machine, Undefined) // Its name, class and parent follow the id.
	d.define(defSystemTreeNode)

	isDefined := map[uint32]bool{}
	for _, location := range locations {
		if isDefined[location.Process] {
			continue
		}
		isDefined[location.Process] = true
		name := d.text(fmt.Sprintf("Process %d", location.Process))
		d.body.uint32(location.Process, name)
		d.body.bytes(typeProcess)
		d.body.uint32(machineID, Undefined) // No other process has created it.
		d.define(defLocationGroup)
	}
}

func (d definitionWriter) locations(locations []Location, events map[uint64]uint64) {
	name := d.text("Thread")
	for _, location := range locations {
		d.body.uint64(location.ID)
		d.body.uint32(name)
		d.body.bytes(byte(location.Type))
		d.body.uint64(events[location.ID])
		d.body.uint32(location.Process)
		d.define(defLocation)
	}
}

func (d definitionWriter) region(region Region) {
	name := d.text(region.Name)
	description := d.text(describe(region.Build))
	file := Undefined
	if region.File != "" {
		file = d.text(region.File)
	}

	d.body.uint32(region.ID, name, description)
	d.body.bytes(0) // the type that role and paradigm replaced
	d.body.uint32(file, region.FirstLine, region.LastLine)
	d.body.uint32(name) // canonical name
	d.body.bytes(byte(region.Role), byte(region.Paradigm))
	d.body.uint32(0) // flags
	d.define(defRegion)
}

func (d definitionWriter) context(context Context) {
	line := d.line(context.At.Line)
	d.body.uint32(context.ID, context.Region, line, context.Parent)
	d.define(defContext)
	if !context.At.Loop.IsKnown() {
		return
	}

	name := d.text(loopProperty)
	loop := d.line(context.At.Loop)
	d.body.uint32(context.ID, name)
	d.body.bytes(typeSourceLine)
	d.body.uint32(loop)
	d.define(defContextProperty)
}

// line is to a line of source what text is to a string.
func (d definitionWriter) line(line source.Line) uint32 {
	if !line.IsKnown() {
		return Undefined
	}
	id, known := d.lines[line]
	if !known {
		id = uint32(len(d.lines))
		d.lines[line] = id
		file := d.text(line.File)
		d.body.uint32(id, file, uint32(line.Number))
		d.define(defSourceLine)
	}
	return id
}

func (d definitionWriter) group(group Group) {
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

func (d definitionWriter) comm(comm Comm) {
	d.body.uint32(comm.ID, d.text(fmt.Sprintf("Comm %d", comm.ID)), comm.Group)
	kind := byte(defComm)
	if comm.Inter {
		kind = defInterComm
		d.body.uint32(comm.OtherGroup)
	}
	d.body.uint32(Undefined, 0) // parent and flags
	d.define(kind)
}

func (d definitionWriter) property(property Property) {
	name := d.text(property.Name)
	d.body.uint64(property.Location)
	d.body.uint32(name, Undefined) // the value is no text
	d.body.bytes(typeUint64)
	d.body.uint64(property.Value)
	d.define(defLocationProperty)
}

// timer defines the source of samples, with the period that the recorder asks for: 2 x 10^-3 seconds.
func (d definitionWriter) timer() {
	const (
		modeByTime  = 0
		baseDecimal = 1
		period      = 2
	)
	exponent := int64(-3)
	d.body.uint32(0, d.text("CPU time"))
	d.body.bytes(modeByTime, baseDecimal)
	d.body.uint64(uint64(exponent))
	d.body.uint64(period)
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
