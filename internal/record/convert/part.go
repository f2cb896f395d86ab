package convert

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
	"github.com/pathtune/pathtune/internal/record/spool"
)

const partVersion = 1

// part is what the archive needs of a rank beside its event files. Once it is in the spool, the rank's records can go.
type part struct {
	Version   int
	Regions   []otf2.Region
	Contexts  []otf2.Context
	Comms     []partComm
	Windows   partWindows
	Locations []partLocation
	IsSampled bool
	HasPaths  bool
	// LacksWildcards is set if the recorder did not note them yet.
	LacksWildcards bool
	Losses         accounting.Losses
	// Fault is the errno that stopped the recording of some thread, and Changed the files that are no longer those that ran.
	Fault   uint64
	Changed []string
}

// partComm is a communicator, or a team of threads, which OTF2 defines as one.
type partComm struct {
	// Key is the same on all members of a communicator. It is empty for MPI_COMM_WORLD and for a team.
	Key      string
	Paradigm otf2.Paradigm
	// Groups has world ranks, or a team's locations. The second is only for an inter-communicator. Without any, it is all ranks.
	Groups [2][]uint64
}

type partLocation struct {
	ID      uint64
	Written otf2.Written
	Time    accounting.Time
}

// hasPart reports whether an earlier try has converted the rank.
func hasPart(root *spool.Process) bool {
	_, err := os.Lstat(root.PartPath())
	return err == nil
}

func writePart(root *spool.Process, content part) error {
	content.Version = partVersion
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return spool.WriteWhole(root.PartPath(), data)
}

func readPart(root *spool.Process) (part, error) {
	data, err := os.ReadFile(root.PartPath())
	if err != nil {
		return part{}, err
	}

	var content part
	err = json.Unmarshal(data, &content)
	if err != nil || content.Version != partVersion || !content.isSound() {
		return part{}, fmt.Errorf("%s: this is not a converted rank of version %d", root.PartPath(), partVersion)
	}
	return content, nil
}

// isSound reports whether each context and window refers only to what is defined before it.
func (p part) isSound() bool {
	for i, context := range p.Contexts {
		hasRegion := int(context.Region) < len(p.Regions)
		hasParent := context.Parent == otf2.Undefined || int(context.Parent) < i
		if !hasRegion || !hasParent {
			return false
		}
	}
	return !slices.ContainsFunc(p.Windows.Comms, func(comm uint32) bool { return int(comm) >= len(p.Comms) })
}
