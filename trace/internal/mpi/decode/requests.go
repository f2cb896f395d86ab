package decode

import (
	"maps"
	"slices"

	"github.com/pathtune/pathtune/trace/internal/mpi/timeline"
)

type requestKind uint8

const (
	unknownRequest requestKind = iota
	sendRequest
	receiveRequest
	collectiveRequest
)

// request is an operation that has been started.
type request struct {
	kind    requestKind
	call    uint32            // that started a receive or a collective
	order   uint32            // among those; for a send, its position in the channel
	channel *timeline.Channel // for a send
	bytes   uint64            // for a send
}

// requestTable has the requests under way. It keeps the newest out of the map, since most complete before the next one starts.
type requestTable struct {
	newestID uint64
	newest   request
	older    map[uint64]request
}

func (t *requestTable) put(id uint64, started request) {
	if t.newest.kind != unknownRequest && t.newestID != id {
		t.older[t.newestID] = t.newest
	}
	t.newestID = id
	t.newest = started
}

// take removes a request and returns it.
func (t *requestTable) take(id uint64) (taken request) {
	if t.newest.kind != unknownRequest && t.newestID == id {
		taken = t.newest
		t.newest.kind = unknownRequest
	} else {
		taken = t.older[id]
	}
	if len(t.older) > 0 {
		delete(t.older, id)
	}
	return taken
}

// firstOpenReceive returns the order of the earliest receive that is still under way, or timeline.NoCall.
func (t *requestTable) firstOpenReceive() uint32 {
	first := timeline.NoCall
	for _, open := range append(slices.Collect(maps.Values(t.older)), t.newest) {
		if open.kind == receiveRequest {
			first = min(first, open.order)
		}
	}
	return first
}
