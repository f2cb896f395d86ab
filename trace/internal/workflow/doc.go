// Package workflow reads what workflow engines write: Nextflow, Snakemake, Cromwell, Slurm, the go command, WfCommons, Pegasus,
// and a plain table of tasks. docs/workflows.md gives users the same rules.
//
// Every format takes the same three steps, and only the first is its own:
//
//  1. Its reader fills a record (record.go) with one task for each attempt at a job, the edges between them, and the machines.
//     Edges that the format lacks are inferred, from files (links.go) or from Nextflow's DAG (nextflow_edges.go).
//  2. The record becomes a workload (build.go). Each task's time is split into code, which can be tuned, and overhead.
//  3. The tasks are placed on cores (place.go): as recorded where their times fit the edges, and otherwise by simulation.
//     A recorded order takes the times (timetable.go), finds the limits that they show (quotas.go), and fits rules under
//     which the simulator repeats the run (recorded_order.go).
//
// Snakemake keeps two records. Its reader parses the log (snakemake_log.go), pairs that with the metadata (snakemake_runs.go),
// and takes each time from the metadata only where the log agrees (snakemake_times.go).
//
// To add a format, write one file with a function that recognises it and one that reads it, as dax.go does,
// and give it a row in trace/formats.go.
package workflow
