// Package lp solves linear programs that grow by rows.
//
// A program minimises the sum of Cost * x over its columns, with each x from 0 to Upper,
// subject to rows of the form "sum of terms <= Limit". Keep coefficients near 1: solvers' tolerances are absolute.
package lp
