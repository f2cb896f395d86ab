// Package lp solves linear programs that grow by rows.
//
// A program minimises the sum of Cost * x over its columns, with each x from 0 to Upper,
// subject to rows of the form "sum of terms <= Limit". Keep coefficients near 1: solvers' tolerances are absolute.
//
// To use it:
//
//  1. Pick a [Solver]. [Gonum] is built in and suits small programs, [CLP] is loaded at run time, and [Auto] takes the
//     better of the two that is there.
//  2. Start a [Program] with its columns.
//  3. Add rows and solve, as often as needed. CLP goes on from its last solution, so a few more rows cost little.
//
// [WriteMPS] writes a program for any other solver.
package lp
