// Package otf2 reads and writes Open Trace Format 2 archives, versions 1.1 to 3.1, in either byte order.
//
// An archive NAME has an anchor NAME.otf2, global definitions in NAME.def, and for each location (a thread or a GPU stream)
// an event file NAME/ID.evt with its local definitions in NAME/ID.def. All but the anchor are sequences of fixed-size
// chunks, which hold records: a type byte, usually a length, and fields. An event has no time of its own: a timestamp
// record gives the time of all events up to the next one.
//
// To read, Open takes the anchor and the global definitions. Archive.Events then streams one location, with its mapping
// tables and clock offsets applied. Different locations may be read at the same time. There are two decoders: reader.go has
// the one that takes any record, and fastpath.go a quicker one for the few kinds that most of a trace is made of.
//
// To write, Create starts an archive, Writer.Location takes the events of each location, and Writer.Finish the definitions.
package otf2
