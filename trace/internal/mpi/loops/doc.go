// Package loops deals OpenMP's dynamic and guided loops, sections and single blocks anew.
//
// Each of those is a round in which the threads of a team ask for work until none is left, and pathtune's recorder notes the
// asks. For each rank, Find
//
//  1. gathers the asks into rounds (rounds.go),
//  2. tells from when each round's jobs are there to be taken (opening.go),
//  3. puts the jobs in the order in which the runtime serves them (order.go), and
//  4. frees or ties what else the threads' own order has held in place: nested teams, and ordered sections (inner.go).
package loops
