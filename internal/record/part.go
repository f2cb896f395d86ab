package record

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/pathtune/pathtune/internal/accounting"
	"github.com/pathtune/pathtune/internal/otf2"
)

const partVersion = 1

// part is what the archive needs of a rank beside its event files. Once it is in the spool, the rank's records can go.
type part struct {
	Version   int
	Regions   []otf2.Region
	Contexts  []otf2.Context
	Comms     []partComm
	Locations []partLocation
	IsSampled bool
	Losses    accounting.Losses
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

func (p *spooled) partPath() string { return p.stem + ".part" }

func (p *spooled) writePart(content part) error {
	content.Version = partVersion
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	return writeWhole(p.partPath(), data)
}

func (p *spooled) readPart() (part, error) {
	var content part
	data, err := os.ReadFile(p.partPath())
	if err != nil {
		return content, err
	}
	if err := json.Unmarshal(data, &content); err != nil || content.Version != partVersion || !content.isSound() {
		return content, fmt.Errorf("%s: this is not a converted rank of version %d", p.partPath(), partVersion)
	}
	return content, nil
}

func (p part) isSound() bool {
	for i, context := range p.Contexts {
		if int(context.Region) >= len(p.Regions) || context.Parent != otf2.Undefined && int(context.Parent) >= i {
			return false
		}
	}
	return true
}

// discardRecords frees the disk of all but a process's header, by which a later try knows the job.
// It never cuts a file short, which would kill a process that still has it mapped.
func (p *spooled) discardRecords() error {
	first := p.threads[0]
	for _, path := range p.files {
		if path != first && path != p.partPath() {
			_ = os.Remove(path) // What stays goes with the spool.
		}
	}
	if p.Flushed == 0 && !p.isRank() { // It is small, and a script may leave many thousands.
		return nil
	}
	file, err := os.Open(first)
	if err != nil {
		return err
	}
	defer file.Close()
	head, err := io.ReadAll(io.LimitReader(file, p.size()))
	if err != nil {
		return err
	}
	return writeWhole(first, head)
}
