// Package streams is the one model of a GPU's streams, which the readers of OTF2 and of PyTorch's traces share.
//
// A reader gives each rank its calls to the GPU, and the operations of each stream. Add makes a thread of each stream, whose
// tasks are the operations, and whose calls are the waits between them. So waiting for a GPU follows the same rule as for MPI:
//
//	host:    | code | launch | code | synchronise ............ | code |
//	                 \                                       /
//	stream:  | ....... | gap, kernel | .. | gap, next kernel |
//
// For each rank:
//
//  1. Each operation gets its launch (pairing.go).
//  2. Operations are moved so that none overlaps the one before it, starts before its launch or outlasts a wait for it (times.go).
//  3. The calls are gone through in order, to find what each waits for (host_waits.go, full_queue.go), and what a stream
//     waits for besides its launches (stream_waits.go).
//  4. The streams' steps are written, with each gap split into the launch's latency and the rest (steps.go).
//
// A call that does not name what it waits for gets an edge to all that it may have waited for. That is of the kind
// graph.PossibleEdge, unless the call was seen to wait for it.
package streams
