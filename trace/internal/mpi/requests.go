package mpi

import (
	"github.com/pathtune/pathtune/internal/otf2"
)

// request is a non-blocking operation under way.
type request struct {
	kind    otf2.Kind // of the record that started it
	call    uint32
	order   uint32   // for a send, its position in the channel
	channel *channel // for a send
}

// requestTable keeps the newest request out of the map, since most complete before the next one starts.
type requestTable struct {
	newestID uint64
	newest   request
	older    map[uint64]request
}

func (t *requestTable) put(id uint64, r request) {
	if t.newest.kind != 0 && t.newestID != id {
		t.older[t.newestID] = t.newest
	}
	t.newestID, t.newest = id, r
}

// take removes a request. Its kind is 0 if it is not known.
func (t *requestTable) take(id uint64) (r request) {
	if t.newest.kind != 0 && t.newestID == id {
		r = t.newest
		t.newest.kind = 0
	} else {
		r = t.older[id]
	}
	if len(t.older) > 0 {
		delete(t.older, id)
	}
	return r
}
