package rundata

// GPURun is what a reader has counted in a run on GPUs, or in one of PyTorch. The keys are those of a graph file.
type GPURun struct {
	// Operations are the kernels and copies of all streams.
	Operations    int `json:"operations"`
	WithoutLaunch int `json:"without_launch"`
	LostKernels   int `json:"lost_kernels"`
	// QueueLimit is how many launches a stream held when it was full, or 0 if none was.
	QueueLimit int `json:"queue_limit"`

	// The rest is known only of PyTorch. Collectives counts each once, however many ranks take part.
	IsOfPyTorch bool `json:"pytorch"`
	SyncRecords int  `json:"sync_records"`
	Collectives int  `json:"collectives"`
	Steps       int  `json:"steps"`
	AbsentRanks int  `json:"absent_ranks"`
}
