// Package graphfile reads and writes pathtune's own JSON graph file, which docs/formats.md specifies.
//
// schema.go has a type for each object of the file. Reading takes three steps:
//
//  1. parse.go decodes the text into those types. It notes where each item stands, so that an error can name its line.
//  2. read.go runs a list of stages, each of which checks some keys and adds them to the result.
//  3. One of the stages brings a file of version 1 up to date (version1.go).
//
// write.go writes the newest version. What one group of keys needs in both directions is in one file: calls.go, tasks.go,
// edges.go, processors.go, engine.go and resources.go.
//
// To add a key, give it a field in schema.go, read and write it in the file of its group, and add it to docs/formats.md
// and to testdata/graph-v2.json. Files of every version must keep opening.
package graphfile
