package otf2

import (
	"fmt"

	"github.com/pathtune/pathtune/internal/source"
)

// definitionReader fills in an archive's global definitions. A string may be defined after its use, so names come last.
// Later versions of the format add fields at the end of a record, which is why some are read only if there is more.
type definitionReader struct {
	archive        *Archive
	strings        map[uint32]string
	regionStrings  []regionStrings   // one for each region
	propertyNames  []uint32          // one for each property
	parameterNames map[uint32]uint32 // by parameter
	attributeNames map[uint32]uint32 // by attribute

	lines             map[uint32]lineDefinition
	contextLines      []uint32 // one for each context
	contextProperties []contextProperty
}

type lineDefinition struct {
	file   uint32
	number uint32
}

// contextProperty is one whose value is a line of source.
type contextProperty struct {
	context uint32
	name    uint32
	line    uint32
}

// regionStrings has the ids of a region's strings.
type regionStrings struct {
	name        uint32
	description uint32
	file        uint32
}

func (a *Archive) readDefinitions() error {
	r := &definitionReader{archive: a, strings: map[uint32]string{}, lines: map[uint32]lineDefinition{}}
	r.parameterNames = map[uint32]uint32{}
	r.attributeNames = map[uint32]uint32{}
	if err := readDefinitionFile(a.stem+".def", a.definitionChunkSize, r.add); err != nil {
		return err
	}
	r.resolveStrings()
	r.resolveLines()
	r.resolveParameters()
	r.resolveAttributes()
	return nil
}

func (r *definitionReader) add(kind byte, f *fields) {
	a := r.archive
	switch kind {
	case defClock:
		r.addClock(f)
	case defString:
		id := f.uint32()
		r.strings[id] = f.string()
	case defLocation:
		a.Locations = append(a.Locations, decodeLocation(f))
	case defRegion:
		r.addRegion(f)
	case defGroup:
		a.Groups = append(a.Groups, decodeGroup(f))
	case defContext:
		r.addContext(f)
	case defContextProperty:
		r.addContextProperty(f)
	case defSourceLine:
		id := f.uint32()
		r.lines[id] = lineDefinition{file: f.uint32(), number: f.uint32()}
	case defParameter:
		id := f.uint32()
		r.parameterNames[id] = f.uint32()
	case defAttribute:
		id := f.uint32()
		r.attributeNames[id] = f.uint32()
	case defLocationGroup:
		r.addCreator(f)
	case defLocationProperty:
		r.addProperty(f)
	case defInterruptGenerator:
		a.IsSampled = true
	case defWindow:
		a.Windows = append(a.Windows, decodeWindow(f))
	case defComm, defInterComm:
		a.Comms = append(a.Comms, decodeComm(f, kind == defInterComm))
	}
}

func (r *definitionReader) resolveStrings() {
	for i, ids := range r.regionStrings {
		region := &r.archive.Regions[i]
		region.Name = r.strings[ids.name]
		region.File = r.strings[ids.file]
		region.Build = buildIn(r.strings[ids.description])
		if region.Name == "" {
			region.Name = fmt.Sprintf("region %d", region.ID)
		}
	}
	for i, id := range r.propertyNames {
		r.archive.Properties[i].Name = r.strings[id]
	}
}

func (r *definitionReader) resolveParameters() {
	r.archive.parameters = map[uint32]Parameter{}
	for id, name := range r.parameterNames {
		if parameter := parameterNamed(r.strings[name]); parameter != ForeignParameter {
			r.archive.parameters[id] = parameter
			r.archive.HasParameters = true
		} else if r.strings[name] == callSiteParameter {
			r.archive.parameters[id] = CallSite
		}
	}
}

func (r *definitionReader) resolveLines() {
	loops := map[uint32]source.Line{}
	for _, property := range r.contextProperties {
		if r.strings[property.name] == loopProperty {
			loops[property.context] = r.line(property.line)
		}
	}
	for i, id := range r.contextLines {
		context := &r.archive.Contexts[i]
		context.At = source.Position{Line: r.line(id), Loop: loops[context.ID]}
	}
}

func (r *definitionReader) line(id uint32) source.Line {
	defined := r.lines[id]
	line := source.Line{File: r.strings[defined.file], Number: int(int32(defined.number))} // With a sign, Undefined is negative.
	if !line.IsKnown() {
		return source.Line{}
	}
	return line
}

// addClock also sets the time beyond which an event is taken for damage. Events may lie past the length that the archive
// gives, and clocks may be wrong, but not by ten times that length and a day. Those margins are a judgement.
func (r *definitionReader) addClock(f *fields) {
	const (
		lengthsAllowed = 10
		secondsAllowed = 24 * 60 * 60
		safeToAdd      = 1 << 58 // The sum below cannot overflow with smaller terms.
	)
	r.archive.TicksPerSecond = f.uint64()
	start := f.uint64()
	length := f.uint64()

	margin := secondsAllowed * r.archive.TicksPerSecond
	if length > 0 && max(start, length, margin) < safeToAdd {
		r.archive.latestTime = start + lengthsAllowed*length + margin
	}
}

func (r *definitionReader) addRegion(f *fields) {
	region := Region{ID: f.uint32()}
	ids := regionStrings{name: f.uint32(), description: f.uint32()}
	f.byte() // the type that role and paradigm replaced
	ids.file = f.uint32()
	region.FirstLine = f.uint32()
	region.LastLine = f.uint32()
	if f.more() {
		f.uint32() // canonical name
	}
	if f.more() {
		region.Role = Role(f.byte())
	}
	if f.more() {
		region.Paradigm = Paradigm(f.byte())
	}

	r.archive.Regions = append(r.archive.Regions, region)
	r.regionStrings = append(r.regionStrings, ids)
}

func (r *definitionReader) addProperty(f *fields) {
	location := f.uint64()
	name := f.uint32()
	f.uint32() // the text that was the only type of value before version 2.0
	if !f.more() || f.byte() != typeUint64 {
		return
	}

	r.archive.Properties = append(r.archive.Properties, Property{Location: location, Value: f.uint64()})
	r.propertyNames = append(r.propertyNames, name)
}

// addCreator takes a location group. Only a GPU's context has a creator that counts, since a child process is one of its own.
func (r *definitionReader) addCreator(f *fields) {
	const typeAccelerator = 2
	group := f.uint32()
	f.uint32() // name
	isAccelerator := f.byte() == typeAccelerator
	f.uint32() // its node in the system tree
	if !isAccelerator || !f.more() {
		return
	}
	if r.archive.Creators == nil {
		r.archive.Creators = map[uint32]uint32{}
	}
	r.archive.Creators[group] = f.uint32()
}

func decodeLocation(f *fields) Location {
	location := Location{ID: f.uint64()}
	f.uint32() // name
	location.Type = LocationType(f.byte())
	location.Events = f.uint64()
	location.Process = f.uint32()
	return location
}

func (r *definitionReader) addContext(f *fields) {
	context := Context{ID: f.uint32(), Region: f.uint32()}
	r.contextLines = append(r.contextLines, f.uint32())
	context.Parent = f.uint32()
	r.archive.Contexts = append(r.archive.Contexts, context)
}

func (r *definitionReader) addContextProperty(f *fields) {
	property := contextProperty{context: f.uint32(), name: f.uint32()}
	if f.byte() == typeSourceLine {
		property.line = f.uint32()
		r.contextProperties = append(r.contextProperties, property)
	}
}

// oldGroupTypes translates the group types of archives before version 1.2, which are all MPI's.
var oldGroupTypes = map[byte]GroupType{4: GroupCommRanks, 5: GroupCommSelf, 6: GroupCommLocations}

func decodeGroup(f *fields) Group {
	group := Group{ID: f.uint32(), Paradigm: ParadigmMPI}
	f.uint32() // name
	group.Type = oldGroupTypes[f.byte()]

	size := f.count(uint64(f.uint32()))
	group.Members = make([]uint64, size)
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

func decodeComm(f *fields, isInter bool) Comm {
	comm := Comm{ID: f.uint32(), Inter: isInter}
	f.uint32() // name
	comm.Group = f.uint32()
	if isInter {
		comm.OtherGroup = f.uint32()
	}
	return comm
}
