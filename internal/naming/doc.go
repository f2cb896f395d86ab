// Package naming finds the code that a user means by a name.
//
// FindType takes one name, which for a C++ function may lack its parameters and return type. Rules takes a table of
// names and globs, and picks the most specific row for each type. Both suggest the nearest name where none fits.
package naming
