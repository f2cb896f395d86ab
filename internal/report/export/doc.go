// Package export writes a run for other tools: Graphviz, Perfetto, pprof and Score-P.
//
// Each format has one function, in a file of its name. It replays the unchanged run once, and writes the tasks with their
// times and the critical path marked. Names from the input are escaped as that format needs.
// What a format cannot hold, such as a graph's own unit of time, comes back as a warning.
//
// It also writes the settings that package requests advises, as Nextflow and Snakemake read them.
package export
