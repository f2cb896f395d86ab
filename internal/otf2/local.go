package otf2

import (
	"errors"
	"io/fs"
	"strings"
)

// LocalDefinitions translate one location's events into global terms.
type LocalDefinitions struct {
	Regions  Mapping
	Comms    Mapping
	Contexts Mapping
	Groups   Mapping
	Windows  Mapping
	// These are only read.
	attributes, parameters Mapping
	locations              map[uint64]uint64
	Offsets                []ClockOffset // in order of time
}

// Mapping translates local ids to global ones. An id that it lacks maps to itself.
type Mapping struct {
	Dense  []uint32 // indexed by local id
	Sparse map[uint32]uint32
}

func (m *Mapping) global(local uint32) uint32 {
	if int64(local) < int64(len(m.Dense)) {
		return m.Dense[local]
	}
	if m.Sparse != nil {
		if global, ok := m.Sparse[local]; ok {
			return global
		}
	}
	return local
}

// ClockOffset is what must be added to a location's clock at the given local time.
type ClockOffset struct {
	Time   uint64
	Offset int64
}

// The types of the records in a file of local definitions, and the values of their fields.
const (
	localMapping     = 5
	localClockOffset = 6

	mappingOfAttributes = 1
	mappingOfLocations  = 2
	mappingOfParameters = 7
	mappingOfRegions    = 3
	mappingOfComms      = 6
	mappingOfContexts   = 10
	mappingDense        = 0
	mappingSparse       = 1
)

func (a *Archive) readLocalDefinitions(location uint64) (LocalDefinitions, error) {
	var local LocalDefinitions
	err := readDefinitionFile(locationPath(a.stem, location, ".def"), a.definitionChunkSize, local.add)

	// The file is optional, but Score-P always writes it, and without its tables every function would be misnamed.
	if errors.Is(err, fs.ErrNotExist) && !strings.HasPrefix(a.Creator, "Score-P") {
		return local, nil
	}
	return local, err
}

func (l *LocalDefinitions) add(kind byte, f *fields) {
	switch kind {
	case localMapping:
		switch f.byte() {
		case mappingOfRegions:
			l.Regions = decodeMapping(f)
		case mappingOfContexts:
			l.Contexts = decodeMapping(f)
		case mappingOfComms:
			l.Comms = decodeMapping(f)
		case mappingOfGroups:
			l.Groups = decodeMapping(f)
		case mappingOfAttributes:
			l.attributes = decodeMapping(f)
		case mappingOfParameters:
			l.parameters = decodeMapping(f)
		case mappingOfLocations:
			l.locations = decodeLocationMapping(f)
		case mappingOfWindows:
			l.Windows = decodeMapping(f)
		}
	case localClockOffset:
		offset := ClockOffset{Time: f.fixed(8), Offset: int64(f.uint64())}
		isInOrder := len(l.Offsets) == 0 || offset.Time > l.Offsets[len(l.Offsets)-1].Time
		if isInOrder {
			l.Offsets = append(l.Offsets, offset)
		}
	}
}

func decodeMapping(f *fields) Mapping {
	var m Mapping
	size := f.count(f.uint64())
	if f.byte() == mappingDense {
		m.Dense = make([]uint32, size)
		for i := range m.Dense {
			m.Dense[i] = uint32(f.uint64())
		}
		return m
	}
	m.Sparse = make(map[uint32]uint32, size)
	for range size {
		local := uint32(f.uint64())
		m.Sparse[local] = uint32(f.uint64())
	}
	return m
}
