// Package cxx takes apart the text of a demangled C++ name, since traces and graph files no longer have the mangled one.
//
// Parse reads a name from the left into its scopes, and drops the return type. It skips what is in brackets as a whole, so
// it needs no grammar of types.
package cxx
