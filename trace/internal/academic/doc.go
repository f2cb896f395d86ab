// Package academic reads the task-graph formats of the scheduling literature: weighted DOT, Sinnen's DOT and GXL,
// the Standard Task Graph set (STG), and the two formats of the generator DAGGEN. docs/formats.md gives users the rules.
//
// Every format takes the same two steps, and only the first is its own:
//
//  1. Its reader (dot.go, gxl.go, stg.go, daggen.go) adds nodes and edges to a draft, in whatever order the file has
//     them. What the file says of each goes through attributes.set, which knows the names that the formats use.
//  2. The draft becomes a workload (draft.go), and the schedule that it may hold becomes a placement (schedule.go).
//
// Each reader takes the file's path only to name it in messages.
package academic
