// Package outfile writes the files that a command is asked for, and knows which format a file's name promises.
//
// A run can take hours to record, and a result minutes to work out, so a fault or a Ctrl-C must not cost the user a file.
// Write and WriteFolder therefore write under a hidden name, and rename only what is complete.
//
// FormatByName and Mismatch look at the ending of a name, so that "-o x.dot" gives a drawing, and "-o x.csv" never
// gives JSON unnoticed.
package outfile
