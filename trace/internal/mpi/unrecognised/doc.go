// Package unrecognised finds threads that seem to deal their work anew, in a way that no pattern explains.
//
// It looks at the finished graph, so it serves any tracer's archive. Its signs are a runtime that is known to steal work,
// and threads of one function that end together although their mixes of functions differ, as those do that take jobs
// from an atomic counter.
package unrecognised
