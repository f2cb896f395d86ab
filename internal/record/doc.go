// Package record runs a program with the library in pmpi preloaded, and turns what that writes into an OTF2 archive.
//
//  1. Run examines the command (programs.go), has the user's compiler build the library (library.go), and starts the
//     command (command.go).
//  2. Each thread of each process writes its records and samples into a file of the spool.
//     Without call paths, package sampler takes the samples from outside.
//  3. Finish has package spool sort the processes into jobs, and package convert write an archive for each.
//
// The spool survives a crash of the program or of pathtune, so Finish can also be called later, and on another machine.
package record
