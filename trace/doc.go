// Package trace reads the record of a run, an OTF2 archive, a workflow engine's files or a graph file, into a task graph.
//
// [Read] tells the format from the content, and returns a [Run], whose Graph the advisor takes. An input that can be used
// despite a fault gives a Run with Warnings; after one with the code [Unreliable], no prediction should be trusted.
// [Run.WriteJSON] writes any run as a graph file.
package trace
