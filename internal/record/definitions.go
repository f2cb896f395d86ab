package record

import "github.com/pathtune/pathtune/internal/otf2"

// definitions numbers regions and contexts as they turn up. Each rank has its own, and the archive those of all.
type definitions struct {
	Regions  []otf2.Region
	Contexts []otf2.Context

	regionIDs  map[otf2.Region]uint32
	contextIDs map[otf2.Context]uint32
}

func newDefinitions() *definitions {
	return &definitions{regionIDs: map[otf2.Region]uint32{}, contextIDs: map[otf2.Context]uint32{}}
}

func (d *definitions) region(region otf2.Region) uint32 {
	key := otf2.Region{Name: region.Name, File: region.File, FirstLine: region.FirstLine, Paradigm: region.Paradigm}
	id, isKnown := d.regionIDs[key]
	if !isKnown {
		id = uint32(len(d.Regions))
		region.ID = id
		d.regionIDs[key] = id
		d.Regions = append(d.Regions, region)
	}
	return id
}

func (d *definitions) context(parent, region uint32) uint32 {
	key := otf2.Context{Region: region, Parent: parent}
	id, isKnown := d.contextIDs[key]
	if !isKnown {
		id = uint32(len(d.Contexts))
		d.contextIDs[key] = id
		d.Contexts = append(d.Contexts, otf2.Context{ID: id, Region: region, Parent: parent})
	}
	return id
}
