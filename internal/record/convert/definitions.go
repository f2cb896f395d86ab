package convert

import (
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/source"
)

// definitions numbers regions and calling contexts as they turn up. Each rank has its own, and the archive those of all.
type definitions struct {
	regions    []otf2.Region
	contexts   []otf2.Context // A parent comes before its children.
	regionIDs  map[regionKey]uint32
	contextIDs map[contextKey]uint32
}

type regionKey struct {
	name      string
	file      string
	firstLine uint32
	paradigm  otf2.Paradigm
	build     source.Build
}

// step is one entry of a call path: a region, and where in it the thread is.
type step struct {
	region uint32
	at     source.Position
}

type contextKey struct {
	parent uint32
	step
}

func newDefinitions() *definitions {
	return &definitions{regionIDs: map[regionKey]uint32{}, contextIDs: map[contextKey]uint32{}}
}

func (d *definitions) regionID(region otf2.Region) uint32 {
	key := regionKey{name: region.Name, file: region.File, firstLine: region.FirstLine, paradigm: region.Paradigm, build: region.Build}
	id, isKnown := d.regionIDs[key]
	if !isKnown {
		id = uint32(len(d.regions))
		region.ID = id
		d.regionIDs[key] = id
		d.regions = append(d.regions, region)
	}
	return id
}

func (d *definitions) contextID(parent uint32, next step) uint32 {
	key := contextKey{parent: parent, step: next}
	id, isKnown := d.contextIDs[key]
	if !isKnown {
		id = uint32(len(d.contexts))
		d.contextIDs[key] = id
		d.contexts = append(d.contexts, otf2.Context{ID: id, Region: next.region, Parent: parent, At: next.at})
	}
	return id
}

// contextAfter returns the context that some steps lead to.
func (d *definitions) contextAfter(context uint32, steps []step) uint32 {
	for _, next := range steps {
		context = d.contextID(context, next)
	}
	return context
}

// asMain returns the region of a program's main function under that name, which a stripped program lacks.
func (d *definitions) asMain(region uint32) uint32 {
	main := d.regions[region]
	main.Name = "main"
	main.Build.IsUnnamed = false
	main.Build.DebugPackage = ""
	return d.regionID(main)
}

// unwindDistance is what OTF2 wants with each context: one more than the regions that are new since the previous context.
func (d *definitions) unwindDistance(context, previous uint32) uint32 {
	// Both climb to their common ancestor. A parent has the lower number, and adding 1 makes Undefined the lowest.
	distance := uint32(1)
	for context != previous {
		if context+1 > previous+1 {
			context = d.contexts[context].Parent
			distance++
		} else {
			previous = d.contexts[previous].Parent
		}
	}
	return distance
}
