// Package timemodel holds a moldable task's time model as users write it, in a graph file or a table.
//
// Users leave out what they can: an alpha alone means Amdahl's law, and measured times alone mean a table. A [Spec] keeps
// just what was written, [Spec.Scaling] completes and checks it, and [Of] goes back for writing a file.
package timemodel
