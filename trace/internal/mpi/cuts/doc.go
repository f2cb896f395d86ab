// Package cuts divides a trace into stretches of time, one for each of several processes.
//
// No rank leaves a barrier, or a collective that gives all the data of all, before the last has entered it. So every path passes
// through that moment, and the run's length is the sum of those of the stretches between such cuts, whatever is tuned.
//
//  1. Each process skims one rank for such collectives. The first chooses those that divide the bytes evenly (choose.go).
//  2. Each skims its share of all ranks, and notes at each cut what it takes to start reading there (skim.go, threads.go).
//  3. They exchange the notes, and work out which messages are under way at the cuts (crossing.go).
//  4. Package decode reads a Stretch as it does a whole trace. A message that is under way is sent again as the stretch begins.
//  5. Once the graphs are built, all take on one call tree, so that their times can be added up (calls.go).
//
// A stretch ends where its ranks enter the collective, and the next begins with that call.
package cuts
