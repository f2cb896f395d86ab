// Package decode is the first stage of the MPI reader. It turns the events of an OTF2 archive into a timeline.Run.
//
//  1. The ranks' first threads are decoded side by side, and then the further threads, which are timed while their rank is.
//     The streams of their GPUs follow (streams.go).
//  2. Each rank takes over the messages and collectives of its threads (merge.go).
//  3. If an event file is damaged, all is decoded once more, up to the earliest fault (damage.go).
//
// A thread's decoder is made of parts, each of which uses only those below it:
//
//	decoder        reads the events, and hands each to a part
//	sampler        divides the time between events among the call paths that were sampled
//	napTracker     notes the sleeps in which a thread may be polling for others
//	taskEvents     turns the starts and ends of OpenMP's tasks into calls
//	threadEvents   turns forks, joins and locks into calls
//	regionTracker  follows Enter and Leave
//	callTracker    follows the call of MPI or of threads that is under way, and decides whether it ends a task
//	gpuTracker     notes what a call to a GPU's runtime refers to
//	choiceTracker  finds the receives that took whichever message came first
//	pollTracker    joins failed polls to the success that ends them
//	taskBuilder    adds up the time of the task in hand, by call path
//	serviceTracker learns what serving a message takes, to part that from the code after the last
//	callStack      has the open regions, and numbers the call paths
//	communication  notes messages and collectives, with the calls that they belong to
package decode
