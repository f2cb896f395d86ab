package rundata

// Memory is the name of the resource that stands for a host's memory. Its units are mebibytes.
const Memory = "memory"

// Usage is what a job really used, as opposed to what it asked for. A field is 0 where the record lacks it.
type Usage struct {
	// PeakMemory is in mebibytes.
	PeakMemory float64
	// Cores is how many it kept busy on average.
	Cores float64
}
