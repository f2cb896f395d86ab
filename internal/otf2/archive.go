package otf2

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

const (
	anchorMagic     = "OTF2\x00"
	anchorHeadSize  = 64 << 10 // the fields that we read come first; properties may follow without limit
	substrateFiles  = 1
	compressionNone = 1
	newestMajor     = 3
)

// Archive is an opened OTF2 archive.
type Archive struct {
	Definitions
	Version string // of the format, such as "2.3.0"
	Creator string

	stem                string // the anchor's path without its extension
	latestTime          uint64 // beyond which a time is damage, or 0
	eventChunkSize      int64
	definitionChunkSize int64
}

// IsAnchor reports whether a file that starts with head is an OTF2 anchor.
func IsAnchor(head []byte) bool {
	return len(head) >= 2+len(anchorMagic) && head[0] == markChunk && string(head[2:2+len(anchorMagic)]) == anchorMagic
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

func (a *Archive) readAnchor(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, anchorHeadSize))
	if err != nil {
		return err
	}
	refuse := func(offset int, format string, args ...any) error {
		return &FormatError{File: path, Offset: int64(offset), Cause: fmt.Sprintf(format, args...)}
	}
	if !IsAnchor(data) {
		return refuse(0, "this is not an OTF2 anchor file")
	}
	const versionAt, chunkSizesAt, substrateAt = 9, 12, 28
	f := fields{data: data, pos: min(versionAt, len(data)), bigEndian: data[1] == markBigEndian}
	major, minor, bugfix := f.byte(), f.byte(), f.byte()
	a.Version = fmt.Sprintf("%d.%d.%d", major, minor, bugfix)
	a.eventChunkSize, a.definitionChunkSize = int64(f.fixed(8)), int64(f.fixed(8))
	substrate, compression := f.byte(), f.byte()
	f.fixed(8) // locations
	f.fixed(8) // definitions
	f.string() // machine
	a.Creator = f.string()
	switch {
	case f.bad:
		return refuse(len(data), "the anchor file is cut short")
	case major < 1 || major > newestMajor:
		return refuse(versionAt, "OTF2 version %s is not supported: versions 1.1 to 3.1 are", a.Version)
	case min(a.eventChunkSize, a.definitionChunkSize) < minChunkSize || max(a.eventChunkSize, a.definitionChunkSize) > maxChunkSize:
		return refuse(chunkSizesAt, "chunk sizes %d and %d are outside OTF2's range of 256 KiB to 16 MiB", a.eventChunkSize, a.definitionChunkSize)
	case substrate != substrateFiles:
		return refuse(substrateAt, "the events are not in plain files; record with SCOREP_TRACING_USE_SION=false")
	case compression != compressionNone:
		return refuse(substrateAt+1, "compressed archives are not supported")
	}
	return nil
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
