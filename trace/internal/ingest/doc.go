// Package ingest holds what every format's reader hands to package trace, and what several readers share.
//
// A reader fills a Result, and adds its doubts with Warn. Package trace imports the readers, so they cannot use its
// types, and the types here repeat them field by field. FlatCalls builds the call tree of a format without call paths.
package ingest
