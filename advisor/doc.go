// Package advisor says which code to speed up, by how much, and what the run will gain.
//
// [Advise] finds the best plan, [WhatIf] replays a given one, and [FindCriticalPath] shows where the time goes now.
//
// With the share x[k] taken off each type k, every path through the graph has a length that is linear in x,
// and the run takes as long as the longest. The advisor optimises over a small pool of paths, sweeps the graph at
// that optimum, adds the longest path found, and stops when the sweep agrees with the pool.
// No plan can do better on all paths than it does on some of them, so the pool is the proof.
package advisor
