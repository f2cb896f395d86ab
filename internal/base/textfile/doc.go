// Package textfile reads text and tables as people save them: gzipped or not, in UTF-8 or UTF-16, with any line ending.
//
// A table is read in three steps:
//
//  1. FindHeader looks for the line that names the columns, and learns the separator from it.
//  2. Table.ReadRows splits the lines below it into cells.
//  3. Numbers and Moments read the cells. They look at whole columns first, since 1,234 or 01/02/2024 alone can mean
//     two things. Where the table does not settle it, that is an error, never a guess.
//
// The package also has the limits on size and nesting that keep a damaged file from exhausting memory or the stack.
package textfile
