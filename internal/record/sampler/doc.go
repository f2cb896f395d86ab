// Package sampler samples the threads of a recorded program with perf_event_open, from outside.
//
// That way the program gets no signal, no further thread and no open file, and its samples outlive it. Each thread asks for
// samples with a datagram; see pmpi/sampling.c. The Collector then opens an event for it, and a goroutine drains the
// kernel's ring buffer into the spool. Where the kernel refuses, the threads sample themselves with a timer.
package sampler
