package otf2

import "slices"

// References are the attributes with which Score-P says what a call to a GPU is about.
type References struct {
	// Stream is a location.
	Stream    uint64
	HasStream bool
	// Event is the address of one, or 0.
	Event uint64
}

// attribute is one of those that are read.
type attribute uint8

const (
	foreignAttribute attribute = iota
	streamAttribute
	eventAttribute
)

// The first of each list is the one that is written.
var (
	streamAttributeNames = []string{"CUDA_STREAM_REF", "OPENCL_QUEUE_REF", "HIP_STREAM_REF"}
	eventAttributeNames  = []string{"CUDA_EVENT_REF", "OPENCL_EVENT_REF", "HIP_EVENT_REF"}
)

const typeLocation = 13

func (r *definitionReader) resolveAttributes() {
	r.archive.attributes = map[uint32]attribute{}
	for id, name := range r.attributeNames {
		switch {
		case slices.Contains(streamAttributeNames, r.strings[name]):
			r.archive.attributes[id] = streamAttribute
			r.archive.HasReferences = true
		case slices.Contains(eventAttributeNames, r.strings[name]):
			r.archive.attributes[id] = eventAttribute
		}
	}
}

// References returns those of the event that Next found.
func (r *EventReader) References() References { return r.references }

// decodeAttributes reads the list that comes before an event. That event is then a batch by itself.
func (r *EventReader) decodeAttributes() {
	if len(r.attributes) == 0 {
		return
	}
	body := &r.body
	for range body.count(uint64(body.uint32())) {
		id := r.local.attributes.global(body.uint32())
		value := decodeAttributeValue(body)
		switch r.attributes[id] {
		case streamAttribute:
			if global, isMapped := r.local.locations[value]; isMapped {
				value = global
			}
			r.references.Stream = value
			r.references.HasStream = true
		case eventAttribute:
			r.references.Event = value
		}
	}
}

// decodeAttributeValue reads a type, and then a value of that type.
func decodeAttributeValue(body *fields) uint64 {
	const (
		typeUint8  = 1
		typeUint16 = 2
		typeInt8   = 5
		typeInt16  = 6
		typeFloat  = 9
		typeDouble = 10
	)
	switch body.byte() {
	case typeUint8, typeInt8:
		return body.fixed(1)
	case typeUint16, typeInt16:
		return body.fixed(2)
	case typeFloat:
		return body.fixed(4)
	case typeDouble:
		return body.fixed(8)
	}
	return body.uint64()
}

// decodeLocationMapping is decodeMapping for ids of 64 bits.
func decodeLocationMapping(f *fields) map[uint64]uint64 {
	size := f.count(f.uint64())
	isDense := f.byte() == mappingDense
	globals := make(map[uint64]uint64, size)
	for i := range size {
		local := uint64(i)
		if !isDense {
			local = f.uint64()
		}
		globals[local] = f.uint64()
	}
	return globals
}

// writtenID counts from 0, as libotf2's tools expect.
func (a attribute) writtenID() uint32 { return uint32(a) - 1 }

func (d definitionWriter) attributes() {
	d.attribute(streamAttribute, streamAttributeNames[0], typeLocation)
	d.attribute(eventAttribute, eventAttributeNames[0], typeUint64)
}

func (d definitionWriter) attribute(which attribute, name string, valueType byte) {
	text := d.text(name)
	d.body.uint32(which.writtenID(), text)
	d.body.bytes(valueType)
	d.body.uint32(text) // its description
	d.define(defAttribute)
}

func encodeAttributes(body *encoder, references References) {
	count := uint32(1)
	if references.HasStream && references.Event != 0 {
		count = 2
	}
	body.uint32(count)
	if references.HasStream {
		body.uint32(streamAttribute.writtenID())
		body.bytes(typeLocation)
		body.uint64(references.Stream)
	}
	if references.Event != 0 {
		body.uint32(eventAttribute.writtenID())
		body.bytes(typeUint64)
		body.uint64(references.Event)
	}
}
