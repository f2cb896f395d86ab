// Package spool reads the files that the recorder's library leaves while a program runs.
//
// A spool is a folder. Each process has a file of records for each thread that it runs at once, a file of names that says
// which code lay at which addresses, and files of samples. docs/formats.md lists them, and pmpi/spool.h has the layout.
//
//  1. Read lists the processes, from the headers of their first threads.
//  2. FindJobs links them to their parents, and groups them into MPI jobs.
//  3. Process.OpenThread streams the records and the samples of one file.
//
// A program may be killed, or a node fail, at any moment. So a file that ends early or in damage is read as far as it goes.
package spool
