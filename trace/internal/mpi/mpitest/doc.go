// Package mpitest writes small OTF2 traces for the tests of the MPI reader, and checks what is read from them.
//
// Script and Sampled turn a line of text for each rank into an archive. A Rule pairs such a run with makespans that were
// worked out by hand. The package imports the whole reader, so only an external test package (package x_test) can use it.
package mpitest
