// Package layers schedules moldable tasks on unequal servers whose load changes.
//
// The algorithm is from Rauber and Rünger, "Anticipated Distributed Task Scheduling for Grid Environments", as Ericsson
// summarises it. All tasks belong to the first server, the local one. Moving a task elsewhere costs nothing if its inputs
// can be sent while earlier tasks still run, so that is planned one layer ahead:
//
//  1. Cut the graph into layers of independent tasks, which run one after another (anticipated.go).
//  2. Try a layer's tasks, the longest first. One may migrate if the run of the layer before hides the transfer of its
//     inputs, and does so if another server would end with it before the local one does (migrate.go).
//  3. Each server runs its tasks in sequence or in equal groups side by side, whichever ends first (groups.go).
//  4. Where the proof holds, note how far from its optimum the layer can be (bound.go).
//
// docs/moldable.md lists the readings that were chosen where the summary is silent.
package layers
