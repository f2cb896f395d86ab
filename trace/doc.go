// Package trace reads the record of a run, an OTF2 archive, a workflow engine's files or a graph file, into a task graph.
//
// [Read] tells the format from the content, and returns a [Run], whose Graph the advisor takes. An input that can be used
// despite a fault gives a Run with Warnings; after one with the code [Unreliable], no prediction should be trusted.
// [Run.WriteJSON] writes any run as a graph file.
//
// # Inside
//
// Read takes four steps:
//
//  1. If the input is a folder, it finds the file to read there (folder.go).
//  2. It picks a row of the table of formats (formats.go), by how the file begins (detect.go).
//  3. That row's reader, in a package under internal, hands back the graph and what it knows of the run.
//  4. The result becomes a Run (convert.go). If its tasks wait in queues, the graph gets their order (queues.go).
package trace
