package warning

// What a trace lost.
var (
	Unreliable = define("unreliable", Damage,
		"Over 1% of the messages are unmatched, or clocks disagree by over 1% of the run; a rank's record is lost, or MPI or "+
			"OpenMP ran unseen; a Nextflow run has no DAG; a workflow's tasks need 10% longer than its recorded run; "+
			"a new schedule ignores a graph file's resources; `--region` or `--inclusive` is given for a recording without call "+
			"paths. It heads the text too.")
	DamagedFiles = define("damaged_files", Damage,
		"Event files are cut short or missing, so only [the sound part](model.md#damaged-traces) counts.")
	UnfinishedRanks = define("unfinished_ranks", Damage,
		"The trace ends before `MPI_Finalize`.")
	OpenRegions = define("open_regions", Damage,
		"Functions were entered and never left.")
	BadNesting = define("bad_nesting", Damage,
		"Functions were left in another order than they were entered.")
	MeasurementOff = define("measurement_off", Damage,
		"The tracer was switched off for a time.")
	LostRecords = define("lost_records", Damage,
		"The recorder [had to leave something out](recording.md#what-is-recorded).")
	UnmatchedMessages = define("unmatched_messages", Damage,
		"Sends or receives lack their other end.")
	IncompleteCollectives = define("incomplete_collectives", Damage,
		"Collectives have a member missing.")
	CyclicDependencies = define("cyclic_dependencies", Damage,
		"Edges were left out because faulty matches made a cycle.")
	ClocksRepaired = define("clocks_repaired", Damage,
		"The ranks' clocks disagreed, and [were shifted](model.md#damaged-traces).")
	ClockViolations = define("clock_violations", Doubt,
		"Calls returned before what they wait for began. A few microseconds are normal.")
	NoClock = define("no_clock", Doubt,
		"The trace gives no unit of time, so times are in ticks.")
	GuessedCollectives = define("guessed_collectives", Doubt,
		"Collectives have no records, and were matched by name.")
)

// What the model leaves out.
var (
	Unmodelled = define("unmodelled", Doubt,
		"The model [does not explain](model.md#what-the-model-does-not-explain) over a tenth of the run. The text opens with "+
			"this instead, and `inspect` has only the share.")
	DynamicWork = define("dynamic_work", Doubt,
		"A rank answers others in changing order, but its jobs are not dealt again.")
	JobsAhead = define("jobs_ahead", Doubt,
		"A [farm's](model.md#task-farms) workers hold jobs in advance, which a prediction gives to whoever is free.")
	ArrivalOrder = define("arrival_order", Doubt,
		"A rank [takes messages as they arrive](model.md#servers), but many keep their recorded order.")
	WorkBetweenPolls = define("work_between_polls", Doubt,
		"What a [server](model.md#servers) or a master does between its polls may not be a fixed amount of work of its own.")
	NoFarm = define("no_farm", Doubt,
		"`--farm on` found no master.")
	ThreadsIgnored = define("threads_ignored", Doubt,
		"The trace shows nobody waiting for [some threads](model.md#threads), so their work is left out.")
	OpenMPTasks = define("openmp_tasks", Doubt,
		"The trace lacks the records of some [OpenMP tasks](model.md#openmp-tasks), so gains are ranges.")
	TaskDependences = define("task_dependences", Doubt,
		"The tracer records no dependences, so [OpenMP tasks](model.md#openmp-tasks) are dealt as if they had none.")
	TaskRaces = define("task_races", Doubt,
		"Chance has decided which threads of a recursive program with [OpenMP tasks](model.md#openmp-tasks) stayed idle.")
	DynamicLoops = define("dynamic_loops", Doubt,
		"The trace lacks [the chunks](model.md#openmp-loops) of a dynamic OpenMP loop, so gains are ranges.")
	SharedAmongProcesses = define("shared_among_processes", Note,
		"[Several processes](large.md#many-nodes) each hold a stretch of the trace. The count is of the messages that cross the cuts.")
	GuidedChunks = define("guided_chunks", Note,
		"A guided loop or plain `taskloop` has [the chunks of its recorded team](model.md#openmp-loops), so `--threads` gives a range.")
	UnevenLoops = define("uneven_loops", Doubt,
		"`--threads` [cuts static loops anew](model.md#more-or-fewer-workers) whose iterations differ in an unknown way.")
	ReorderedJobs = define("reordered_jobs", Doubt,
		"With `--threads`, LLVM's runtime would [deal long jobs in another order](model.md#more-or-fewer-workers) than the recorded.")
	OneThread = define("one_thread", Doubt,
		"`--threads` starts from [a single thread](model.md#more-or-fewer-workers), whose record lacks static loops and locks.")
	MergedPieces = define("merged_pieces", Note,
		"Short chunks or tasks were merged into blocks as they were recorded.")
	ThreadQueues = define("thread_queues", Doubt,
		"Threads take turns at a condition variable that fits [no known pattern](model.md#patterns-that-are-not-recognised).")
	UnknownBound = define("unknown_bound", Note,
		"A bounded queue was never full in the record, so a prediction gives it no bound.")
	SleepingLoop = define("sleeping_loop", Doubt,
		"A thread sleeps in a loop for over 5% of the run, and what it [waits for](model.md#pools-and-pipelines) is not known.")
	StarvedThreads = define("starved_threads", Doubt,
		"With `--threads`, the recorded queues and batches never have a job for each thread.")
	QuickLocks = define("quick_locks", Doubt,
		"A lock is taken too quickly for each turn to be recorded, so its waiting does not change in a prediction.")
	GPUIgnored = define("gpu_ignored", Doubt,
		"The trace has only the calls to a GPU, or only its kernels, so its [streams](gpu.md#streams) are not modelled.")
	InferredWaits = define("inferred_waits", Doubt,
		"The trace [does not say](gpu.md#what-is-inferred) what some calls to a GPU or to gloo wait for, so gains may be ranges.")
	UntracedRanks = define("untraced_ranks", Doubt,
		"The files of some of PyTorch's ranks [are missing](gpu.md#ranks), so waiting for those is fixed time.")
	LoaderWorkers = define("loader_workers", Doubt,
		"The loop waits for the workers of a [data loader](gpu.md#the-advice), so faster code elsewhere may only wait longer.")
	LostKernels = define("lost_kernels", Doubt,
		"Launches have no kernel in the trace, so waiting for those is fixed time.")
	WithoutLaunch = define("without_launch", Note,
		"Kernels or copies have no launch in the trace, as when they were queued before it began.")
	GPUClock = define("gpu_clock", Note,
		"Kernels or copies seemed to start before their launches, or to outlast a wait for them, and were moved.")
	ClocksAligned = define("clocks_aligned", Note,
		"The clocks of PyTorch's ranks [were aligned](gpu.md#ranks) on their collectives.")
	OneSidedIgnored = define("one_sided_ignored", Doubt,
		"Some waiting in one-sided MPI is not modelled, or all of it where the trace has no records of windows.")
	CodeOutsideRun = define("code_outside_run", Doubt,
		"User code before `MPI_Init` or after `MPI_Finalize` takes over 5% as long as the run.")
	LongPollGaps = define("long_poll_gaps", Doubt,
		"Pauses of over 2 ms between polls, counted as waiting, make up over 5% of the run.")
)

// How the run was measured.
var (
	FewSamples = define("few_samples", Doubt,
		"There are [too few samples](recording.md#where-the-names-come-from) to trust the shares. Record a longer run, or else "+
			"use hooks without the short functions.")
	OffCPU = define("off_cpu", Doubt,
		"Running code waited for a core, or was blocked, for over a tenth of its time and 10 ms.")
	ShortFunctions = define("short_functions", Doubt,
		"Functions have 10,000 calls or more of under 5 µs, which the tracer inflates. Leave them out of the recording.")
)

// Several runs.
var (
	RunsDisagree = define("runs_disagree", Doubt,
		"[Several runs](verifying.md#several-runs) want other plans.")
	RunsUnlike = define("runs_unlike", Doubt,
		"[A folder's runs](verifying.md#several-runs) look like different jobs.")
	RunsDiffer = define("runs_differ", Doubt,
		"The run after has other processors.")
	NewTypes = define("new_types", Note,
		"The run after has functions that the run before lacks.")
	LoadDiffers = define("load_differs", Doubt,
		"[The machine's load](verifying.md#load-on-the-machine) changed between before and after.")
)

// A workflow's record.
var (
	NegativeTimes = define("negative_times", Damage,
		"Tasks have a time below zero.")
	MissingTimes = define("missing_times", Damage,
		"Tasks have no time.")
	TimesIgnored = define("times_ignored", Damage,
		"The recorded order does not fit the times, so the order is simulated.")
	CutRows = define("cut_rows", Doubt,
		"Rows of a Nextflow trace or of sacct's listing are cut off, and left out.")
	RetriedTasks = define("retried_tasks", Note,
		"Tasks [ran more than once](workflows.md#what-is-known-and-what-is-guessed).")
	FailedTasks = define("failed_tasks", Doubt,
		"Tasks failed for good.")
	AbortedTasks = define("aborted_tasks", Doubt,
		"Tasks were stopped before their end.")
	CachedTasks = define("cached_tasks", Doubt,
		"Tasks came from the cache, and did not run.")
	WholePipeline = define("whole_pipeline", Doubt,
		"Under `--with-cached`, cached tasks count with the times of earlier runs, in a simulated order.")
	WaitsInCode = define("waits_in_code", Doubt,
		"The tasks' times include waits in a queue and polling, so tuning gains less than predicted.")
	InferredEdges = define("inferred_edges", Doubt,
		"The edges between tasks are guessed.")
	NoDependencies = define("no_dependencies", Doubt,
		"The record has no edges between tasks.")
	ProcessesNotInDAG = define("processes_not_in_dag", Doubt,
		"The trace has processes that the DAG lacks.")
	DAGOfOtherRun = define("dag_of_other_run", Doubt,
		"The only DAG that fits is named after another run.")
	MergedOperators = define("merged_operators", Doubt,
		"The DAG [hides which process feeds which](workflows.md#nextflow), so the times decide.")
	CoresUnknown = define("cores_unknown", Doubt,
		"Tasks of a Nextflow trace have no `cpus`, and no report of its run lies beside it.")
	ThreadsUnknown = define("threads_unknown", Doubt,
		"No log gives the threads of some Snakemake jobs.")
	RequestsUnknown = define("requests_unknown", Doubt,
		"Resources were limited, but a message hides what some Snakemake jobs asked for.")
	MetadataIgnored = define("metadata_ignored", Doubt,
		"Snakemake's metadata and its log disagree, and the log is believed.")
	RoundedTimes = define("rounded_times", Doubt,
		"Only Snakemake's log has the times of some jobs, in whole seconds.")
	PollingAsCode = define("polling_as_code", Doubt,
		"The code of Snakemake jobs on a cluster cannot be told from the delay until their end was seen.")
	GroupsUntimed = define("groups_untimed", Doubt,
		"Nothing shows when each job of a Snakemake group ran.")
	PipedTasks = define("piped_tasks", Doubt,
		"Snakemake jobs are joined by a pipe.")
	SimilarTypes = define("similar_types", Doubt,
		"Names of steps differ only in spelling.")
	UnknownVersion = define("unknown_version", Doubt,
		"The WfFormat is newer than 1.6.")
)

// What holds a workflow back more than its code. The text opens with these instead.
var (
	LimitedByUnexplained = define("limited_by_unexplained", Note,
		"The recorded run took longer than its tasks explain.")
	LimitedByOverhead = define("limited_by_overhead", Note,
		"Queueing, staging and failed attempts limit the run.")
	LimitedByCapacity = define("limited_by_capacity", Note,
		"The number of cores limits the run.")
	LimitedByQuota = define("limited_by_quota", Note,
		"How many tasks of one step may run at once limits the run.")
)

// Schedules and platforms.
var (
	OrderSensitive = define("order_sensitive", Doubt,
		"The gain hangs on the order in which tasks happen to start.")
	UnexplainedWaits = define("unexplained_waits", Doubt,
		"Tasks waited for no known reason, and the gain is smaller if each waits as long again.")
	Deadlock = define("deadlock", Doubt,
		"With the changed times the queues would never finish, so the prediction keeps the present order.")
	HardwareIgnored = define("hardware_ignored", Note,
		"A prediction for [more or fewer workers](model.md#more-or-fewer-workers) does not model memory bandwidth or the number of "+
			"cores. The text says so in a sentence instead.")
	TooFewCores = define("too_few_cores", Doubt,
		"Tasks have more cores than `--processors`.")
	RequestsCut = define("requests_cut", Doubt,
		"Steps asked for more than `--host` has.")
	AssumedMemory = define("assumed_memory", Note,
		"With other cores for a step, the host is taken to have no more memory than the run held at once.")
	BelowPeak = define("below_peak", Doubt,
		"Steps are to ask for less memory than they used.")
	NamesLeftOut = define("names_left_out", Note,
		"An engine's settings cannot hold the names of some steps.")
	QueueingIgnored = define("queueing_ignored", Doubt,
		"The schedule leaves out the time that tasks waited beside idle cores.")
	CoresIgnored = define("cores_ignored", Doubt,
		"Tasks have more cores than the schedule gives them.")
	StageChosen = define("stage_chosen", Note,
		"The stage for shared files was not given, and one was chosen.")
	AssumedBandwidth = define("assumed_bandwidth", Doubt,
		"The link for shared files was not given.")
	Oversubscribed = define("oversubscribed", Doubt,
		"Nodes get more ranks than they have processors.")
	ModelsDisagree = define("models_disagree", Doubt,
		"The measure of a placement and its replay are over 10 points apart.")
	ChangingLoad = define("changing_load", Doubt,
		"The prediction keeps the time lost to a load that changes.")
	AssumedScaling = define("assumed_scaling", Doubt,
		"Tasks have only the default time model.")
	NotFitted = define("not_fitted", Doubt,
		"Steps ran on only one number of cores.")
	UnpairedTasks = define("unpaired_tasks", Doubt,
		"Steps have no task that is in two runs.")
	PoorFit = define("poor_fit", Doubt,
		"Amdahl's law misses a step's times by 15%.")
)

// What was asked for.
var (
	FlagIgnored = define("flag_ignored", Note,
		"A flag [has no effect](commands.md#flags-that-have-no-effect) on this input, or beside the other flags.")
	UnknownKeys = define("unknown_keys", Doubt,
		"A graph file has keys that have no effect.")
	UnusedLimit = define("unused_limit", Doubt,
		"A row of a table, or a glob of --own or --library, matches nothing.")
	UnknownLength = define("unknown_length", Doubt,
		"Functions have no length, under `--effort lines`.")
	GoalOutOfReach = define("goal_out_of_reach", Note,
		"The plan falls short of the goal.")
	SearchStopped = define("search_stopped", Doubt,
		"The result is the best found until the time limit or Ctrl-C.")
	NotLeast = define("not_least", Note,
		"A plan with less effort may gain as much.")
	GraphsLeftOut = define("graphs_left_out", Note,
		"Benchmark graphs are too large, or have no proved gain or known optimum.")
	PartialResults = define("partial_results", Doubt,
		"Shards of a benchmark are missing.")
)
