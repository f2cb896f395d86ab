package memory

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// Go needs some memory beside its objects: for threads, and for the gaps between large arrays. Both are judgements.
const (
	runtimeBytes = 48 << 20
	gapDivisor   = 10
)

// leastUsable keeps a small input from being refused for the sake of those margins.
const leastUsable = 16 << 20

// usersLimit is the variable with which a user tells Go how much memory there is.
const usersLimit = "GOMEMLIMIT"

// Usable returns how many bytes of objects the process can add. A user who knows of more, as of swap, can say so with GOMEMLIMIT.
func Usable() int64 {
	available := availableUnder("/")
	usable := max(leastUsable, available-available/gapDivisor-runtimeBytes)
	if os.Getenv(usersLimit) != "" {
		return max(usable, debug.SetMemoryLimit(-1))
	}
	return usable
}

// KeepGarbageWithin has Go collect garbage before that fills what is usable. It holds for the whole process.
func KeepGarbageWithin() {
	if os.Getenv(usersLimit) == "" {
		debug.SetMemoryLimit(Usable())
	}
}

// Room is the memory for one piece of work.
type Room struct {
	Bytes  int64
	before int64

	mutex sync.Mutex
	// collectedAt is how much was used just after the latest collection of garbage.
	collectedAt int64
}

// NewRoom counts the objects that are made from now on.
func NewRoom(bytes int64) *Room { return &Room{Bytes: bytes, before: objectBytes()} }

// Used includes garbage.
func (r *Room) Used() int64 { return max(0, objectBytes()-r.before) }

// Holds reports whether there is room for what the work will need, given what it uses now.
func (r *Room) Holds(need func(used int64) int64) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	const growthDivisor = 20 // so that collections stay few near the limit
	used := r.Used()
	if need(used) <= r.Bytes {
		return true
	}
	if used > r.collectedAt+r.collectedAt/growthDivisor {
		runtime.GC()
		r.collectedAt = r.Used()
	}
	return need(min(r.collectedAt, r.Used())) <= r.Bytes
}

func objectBytes() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)
	return int64(sample[0].Value.Uint64())
}
