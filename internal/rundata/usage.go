package rundata

// Memory is the name of the resource that stands for a host's memory. Its units are mebibytes.
const Memory = "memory"

// JobSlots is the name of the resource that stands for how many jobs an engine may have on a cluster at once.
// Such a run has no limit on its cores.
const JobSlots = "job slots"

// Usage is what a job really used, as opposed to what it asked for. A field is 0 where the record lacks it.
type Usage struct {
	// PeakMemory is in mebibytes.
	PeakMemory float64
	// Cores is how many it kept busy on average.
	Cores float64
}

// MemoryUnit is the name under which an engine's steps ask for memory, such as mem_gb, and the size of one unit of that.
type MemoryUnit struct {
	Name      string
	Mebibytes int
}
