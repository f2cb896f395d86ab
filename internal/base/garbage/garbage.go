// Package garbage keeps the memory of a large input near what is really in use.
//
// By default Go lets as much garbage lie as there is live data, which doubles the peak. The arrays of a trace and of a graph have
// few pointers, so collecting them more often is cheap.
package garbage

import (
	"runtime/debug"
	"sync"
)

// sparingPercent is how much garbage may lie beside the live data.
const sparingPercent = 15

// callers counts those that have not restored the setting yet, since that is the whole process's.
var callers struct {
	sync.Mutex
	count        int
	usualPercent int
}

// CollectOften holds until its result is called.
func CollectOften() (restore func()) {
	callers.Lock()
	defer callers.Unlock()
	if callers.count == 0 {
		callers.usualPercent = debug.SetGCPercent(sparingPercent)
	}
	callers.count++

	return func() {
		callers.Lock()
		defer callers.Unlock()
		callers.count--
		if callers.count == 0 {
			debug.SetGCPercent(callers.usualPercent)
		}
	}
}
