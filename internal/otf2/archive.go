package otf2

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// Archive is an opened OTF2 archive.
type Archive struct {
	Definitions
	Version string // of the format, such as "2.3.0"
	Creator string

	stem                string // the anchor's path without its extension
	latestTime          uint64 // A later time is taken for damage. It is 0 if the archive gives no length.
	eventChunkSize      int64
	definitionChunkSize int64
	parameters          map[uint32]Parameter // by their ids in the archive
	attributes          map[uint32]attribute // likewise
}

// Open reads the anchor at path and the global definitions beside it.
func Open(path string) (*Archive, error) {
	a := &Archive{stem: strings.TrimSuffix(path, filepath.Ext(path))}
	if err := a.readAnchor(path); err != nil {
		return nil, err
	}
	if err := a.readDefinitions(); err != nil {
		return nil, err
	}
	return a, nil
}

func locationPath(stem string, location uint64, extension string) string {
	return filepath.Join(stem, strconv.FormatUint(location, 10)+extension)
}

// EventBytes returns the size of all event files together. Missing files count as empty.
func (a *Archive) EventBytes() int64 {
	var total int64
	for _, location := range a.Locations {
		if info, err := os.Stat(locationPath(a.stem, location.ID, ".evt")); err == nil {
			total += info.Size()
		}
	}
	return total
}
