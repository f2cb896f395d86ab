package convert

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"github.com/pathtune/pathtune/internal/otf2"
)

// comm is a communicator. It gets a number in the rank's definitions once an event needs one.
type comm struct {
	definition partComm
	id         uint32
	hasID      bool
}

// commID returns the number of the communicator that a handle stands for, or Undefined.
func (t *thread) commID(handle uint64) uint32 {
	used := t.process.mpi.comms[handle]
	if t.nextComm != nil { // MPI_Mrecv names no communicator, so the record before has given it.
		used = t.nextComm
		t.nextComm = nil
	}
	if used == nil {
		return otf2.Undefined
	}

	if !used.hasID {
		used.id = uint32(len(t.rank.comms))
		used.hasID = true
		t.rank.comms = append(t.rank.comms, used.definition)
	}
	return used.id
}

// duplicate returns nil if the parent is not known.
func (h *mpiHandles) duplicate(parentHandle uint64) *comm {
	parent := h.comms[parentHandle]
	if parent == nil {
		return nil
	}
	return h.newComm(parent.definition.Key, parent.definition.Groups)
}

// create takes the world ranks of the process's own group, followed by those of any remote group.
// It returns nil if there are members of another job.
func (h *mpiHandles) create(parentHandle, ownSize uint64, members []uint64, worldSize uint64) *comm {
	if ownSize > uint64(len(members)) || slices.Max(members) >= worldSize {
		return nil
	}

	// Both sides of an inter-communicator must list the groups in one order.
	own := slices.Clone(members[:ownSize])
	remote := slices.Clone(members[ownSize:])
	groups := [2][]uint64{own, remote}
	if len(remote) > 0 && slices.Compare(remote, own) < 0 {
		groups = [2][]uint64{remote, own}
	}

	parentKey := "none"
	if parent := h.comms[parentHandle]; parent != nil {
		parentKey = parent.definition.Key
	}
	return h.newComm(digestOf(fmt.Sprint(parentKey, groups)), groups)
}

// newComm gives a communicator the same key on all its members, without their agreeing on one. They all make the
// communicators of one origin in the same order, so the origin and a count are enough.
func (h *mpiHandles) newComm(origin string, groups [2][]uint64) *comm {
	h.commsMade[origin]++
	key := digestOf(fmt.Sprint(origin, " ", h.commsMade[origin]))
	return &comm{definition: partComm{Key: key, Paradigm: otf2.ParadigmMPI, Groups: groups}}
}

func digestOf(text string) string {
	const bytesKept = 16
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:bytesKept])
}
