// Package paged has a list for the millions of records of a trace.
//
// A slice that grows holds its old and its new array at once, and leaves the old ones behind. This list adds a page
// instead, so its peak memory is its size. Only the first page grows as a slice does, since most lists of a trace with
// many ranks stay short.
package paged
