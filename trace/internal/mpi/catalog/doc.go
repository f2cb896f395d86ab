// Package catalog says what the definitions of an OTF2 archive mean: its ranks, communicators, functions and call paths.
//
// It is the only part of the reader that looks at names. For each region it decides, once:
//
//  1. the function that the region stands for, since a tracer may define one function many times;
//  2. whether its time is code, MPI or overhead, and with which role (regions.go);
//  3. its class, which tells how a call of it waits where its records do not (classes.go).
package catalog
