// Package naming gives code the names that its programmer knows, and finds the code that a user means by a name.
//
// Short names one function by itself: "miniFE::dot", without return type, template arguments, parameters or what a
// compiler adds. Names does so for a whole run, and adds the least that tells two functions apart.
//
// A Pattern says whether a name or a glob fits one function. A Finder looks one up in a run. Rules takes a table of
// names and globs, and picks the most specific row for each type. Both suggest the nearest name where none fits.
package naming
